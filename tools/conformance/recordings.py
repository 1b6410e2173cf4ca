"""What the ROM made of a suite: the hash of its translation, and each case's log and screens."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path

from PIL import Image

from opl_export.problems import Problem
from opl_export.translator import translate
from s3a.backends.mame.emulator import MameEmulator
from s3a.backends.mame.translate import translate_on_rom
from s3a.formats.pic import write_pic
from s3a.output import write_atomically
from tools.conformance.suite import FOLDER, Results, Suite, digest, start_embedded

VERSION = 1
UNRUN = FOLDER / "unrun.opl"
_ICON = write_pic([Image.new("1", (24, 24))])


@dataclass(frozen=True)
class Recording:
    version: int
    source: str
    translation: str
    results: Results


def _path(name: str) -> Path:
    return FOLDER / "recorded" / f"{name}.json"


def _record(name: str, text: str, results: Results, roms: Path) -> None:
    source, stem = text.encode("cp850"), name[:8]
    program = translate_on_rom({stem: source}, {"ICON.PIC": _ICON}, roms=roms)[stem]
    if not isinstance(program, bytes):
        raise Problem(f"the ROM refuses {name}: {program}")
    recording = Recording(VERSION, digest(source), digest(program), results)
    page = json.dumps(asdict(recording), indent=1, ensure_ascii=False) + "\n"
    write_atomically(_path(name), page.encode())


def _recorded(name: str, text: str) -> Recording:
    recording = Recording(**json.loads(_path(name).read_text("utf-8")))
    if (recording.version, recording.source) != (VERSION, digest(text.encode("cp850"))):
        raise Problem(f"{name} has changed: python -m tools.conformance record")
    return recording


def record(suite: Suite, roms: Path) -> None:
    _record(suite.name, suite.source, suite.run(MameEmulator, roms), roms)


def recorded(suite: Suite) -> Recording:
    return _recorded(suite.name, suite.source)


def record_unrun(roms: Path) -> None:
    _record(UNRUN.stem, UNRUN.read_text("utf-8"), {}, roms)


def unrun_translates_alike() -> bool:
    text = UNRUN.read_text("utf-8")
    ours = translate(text, file=UNRUN.name, read_icon=lambda _: _ICON).data
    return digest(ours) == _recorded(UNRUN.stem, text).translation


def differences(suite: Suite, roms: Path | None = None) -> list[str]:
    """Where our translator or emulator and the recording disagree."""
    recording, ours = recorded(suite), suite.run(start_embedded, roms)
    found = [] if recording.translation == digest(suite.program) else ["the translation differs"]
    for case in suite.cases:
        theirs = recording.results[case.line]
        if suite.draws_text and not roms:
            theirs = re.sub(r"\n?screen \w+", "", theirs)
        if theirs != ours[case.line]:
            found.append(f"{case.line}\n    ROM:  {theirs!r}\n    ours: {ours[case.line]!r}")
    return found
