"""Reads a `.cases` file, and runs it on any emulator.

Up to the first PROC, each line is a case: some statements, run as a procedure of their own, with
any error logged. A statement that starts with `?` is an LPRINT. A case may end with
`REM keys: Enter a`, the keys for its waits. The screen is hashed before each one.

A file whose first line is `REM draws text` has screens that only the ROM's fonts can match.
One whose first line is `REM runs as an application` becomes an OPA.
"""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from opl_export.translator import translate
from s3a.backends.base import Emulator, Launch, Status, perform
from s3a.backends.embedded import run_embedded
from s3a.backends.local import LocalEmulator, new_machine
from s3a.device.models import PSION_3A
from s3a.keyscript import parse_script

FOLDER = Path(__file__).parents[2] / "fixtures" / "conformance"
LIBRARY = FOLDER / "library.opl"  # a second module, for LOADM

_APP = 'APP Cases\nTYPE 3\nEXT "CAS"\nENDA\n'
_DRIVER = """PROC main:
{globals}
LOCAL case%
LOPEN "A:\\LOG.TXT"
WHILE case%<{count}
case%=case%+1 :LPRINT "#";case% :case:(case%)
ENDWH
LCLOSE
ENDP
PROC case:(number%)
ONERR failed
@("c"+NUM$(number%,4)):
RETURN
failed::
LPRINT "error",ERR
ENDP
"""
Results = dict[str, str]  # by the text of the case


@dataclass(frozen=True)
class Case:
    line: str

    @property
    def code(self) -> str:
        return re.sub(r"(^| :)\? ?", r"\1LPRINT ", self.line.partition(" REM ")[0])

    @property
    def keys(self) -> str:
        return self.line.partition(" REM keys: ")[2]


@dataclass(frozen=True)
class Suite:
    name: str
    text: str

    @cached_property
    def _head(self) -> list[str]:
        lines = self.text.partition("\nPROC ")[0].splitlines()
        return [line for line in lines if line and not line.startswith("REM ")]

    @cached_property
    def cases(self) -> list[Case]:
        return [Case(line) for line in self._head if not line.startswith("GLOBAL ")]

    @property
    def draws_text(self) -> bool:
        return self.text.startswith("REM draws text")

    @property
    def is_app(self) -> bool:
        return self.text.startswith("REM runs as an application")

    @cached_property
    def source(self) -> str:
        declared = "\n".join(line for line in self._head if line.startswith("GLOBAL "))
        procedures = [f"PROC c{n}:\n{case.code}\nENDP\n" for n, case in enumerate(self.cases, 1)]
        helpers = "".join(self.text.partition("\nPROC ")[1:])
        driver = _DRIVER.format(globals=declared, count=len(self.cases))
        return "".join([_APP * self.is_app, driver, *procedures, helpers])

    @cached_property
    def program(self) -> bytes:
        return translate(self.source, file=self.name).data

    def launch(self, roms: Path | None) -> Launch:
        library = translate(LIBRARY.read_text("utf-8"), file="library").data
        entry = "APP/CASES.OPA" if self.is_app else "OPO/CASES.OPO"
        files = {entry: self.program, "OPO/LIBRARY.OPO": library}
        return Launch(entry, files, PSION_3A, roms=roms, timeout=600)

    def run(self, start: Callable[[Launch], Emulator], roms: Path | None) -> Results:
        screens = dict.fromkeys(self.cases, "")
        with start(self.launch(roms)) as emulator:
            for case in self.cases:
                for step in parse_script(case.keys):
                    if roms or not self.draws_text:
                        screens[case] += f"\nscreen {digest(emulator.frame().tobytes())}"
                    list(perform(emulator, [step]))
            for _ in range(10):
                if emulator.status is not Status.ENDED:
                    emulator.wait(10)  # a wait with a time limit
            log = emulator.files().get("LOG.TXT", b"").decode("cp850").replace("\r\n", "\n")
        logs = re.split(r"#\d+\n", log)[1:] + ["not reached"] * len(self.cases)
        return {
            case.line: (text.removesuffix("\n") + screens[case]).removeprefix("\n")
            for case, text in zip(self.cases, logs, strict=False)
        }


def suites() -> list[Suite]:
    return [Suite(path.stem, path.read_text("utf-8")) for path in sorted(FOLDER.glob("*.cases"))]


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def start_embedded(launch: Launch, like_mame: bool = False) -> Emulator:
    runner = partial(run_embedded, launch=launch, like_mame=like_mame)
    return LocalEmulator(new_machine(launch), runner, launch.timeout)
