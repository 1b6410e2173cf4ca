"""Runs an app's Python on the simulated device.

The methods of `Psion` are the Python that is exported, and each keyword of `opl` is carried out by
the code that QCode uses for it.
"""

import sys
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from types import FrameType
from typing import Any

from opl_export.language.errors import Error
from opl_export.language.keywords import SUFFIXES
from opl_export.language.opo import App, Module
from opl_export.portable import Psion, app, keywords
from opl_export.portable.errors import PsionError
from opl_export.portable.host import INLINE, bound
from opl_export.support import AppFacts
from opl_export.translator import translate
from s3a.device.machine import Machine
from s3a.qcode.compiler.procedures import compile_procedure
from s3a.qcode.errors import Stop, require
from s3a.qcode.keywords.binding import BINDINGS
from s3a.qcode.linker import Loaded
from s3a.qcode.memory import STACK_SIZE
from s3a.qcode.process import Process, unsupported
from s3a.qcode.stack import Call
from s3a.stacks.frames import Frame

_OWN_MODULE = "OWN"
_PARAMETERS = {"i": "%", "a": "%", "l": "&", "f": "", "s": "$"}


def run_reference(main: Callable[[Psion], None], facts: AppFacts, machine: Machine) -> None:
    with closing(ReferenceHost(machine, facts)) as host, bound(host), suppress(Stopped):
        app.begin()
        main(Psion())
        app.finish()


class Stopped(BaseException):
    """STOP has ended the app, whatever the app catches."""


class ReferenceHost:
    """The process of an application on drive A that has no code of its own."""

    def __init__(self, machine: Machine, facts: AppFacts) -> None:
        icon = machine.drives.read(facts.icon) if facts.icon else b""
        folder = f"\\{facts.extension or 'OPD'}\\"
        module = Module("", (), App(facts.name, facts.extension or "ODB", folder, facts.type, icon))
        self._process = Process(machine, f"A:\\APP\\{facts.name.upper()}.OPA", False, module)
        self._context = self._process.context
        self._context.current_call = _current_call
        self.machine, self.facts, self.memory = machine, facts, self._context.memory.cells
        self.addresses: dict[object, int] = {}
        self._released: deque[int] = deque()
        self._functions: dict[str, Callable[..., Any]] = {}
        self._menus_call: FrameType | None = None
        self._has_stopped = False

    def call(self, keyword: str, arguments: Sequence[Any]) -> Any:
        if self._has_stopped:  # nor may a `finally` act, as it would not on the device
            raise Stopped
        if keyword == "mINIT":
            self._menus_call = _current_call()
        elif keyword in ("mCARD", "MENU"):
            require(self._menus_call is _current_call(), Error.STRUCTURE_FAULT)
        if keyword not in self._functions:
            self._functions[keyword] = self._function(keyword)
        try:
            return self._functions[keyword](*arguments)
        except Stop:
            self._has_stopped = True
            raise Stopped from None

    def allocate(self, size: int) -> int:
        while self._released:
            self._context.heap.free(self._released.pop())
        return self._context.heap.claim(size)

    def release(self, address: int) -> None:
        self._released.append(address)

    def close(self) -> None:
        self._process.keywords.close()

    def _function(self, keyword: str) -> Callable[..., Any]:
        """What QCode's compiler writes in place, such as LEN, becomes a procedure of its own."""
        if keyword == "procedure":
            return self._own_opl()
        if keyword in BINDINGS:
            return self._process.keywords[keyword]
        form = keywords.KEYWORDS[keyword.replace("$", "_S")]
        if form.result is None or not _PARAMETERS.keys() >= set(form.letters):
            unsupported(keyword.encode())
        names = ",".join(f"p{at}{_PARAMETERS[letter]}" for at, letter in enumerate(form.letters))
        source = f"PROC run{SUFFIXES[form.result]}:({names})\nRETURN {keyword}({names})\nENDP"
        (procedure,) = translate(source, file="").module.procedures
        return partial(self._process.linker.function("", procedure), STACK_SIZE, 0)

    def _own_opl(self) -> Callable[..., Any]:
        """Load the app's own OPL, give it its globals, and give what calls a procedure of it."""
        process, own = self._process, self.facts.opl
        head = [f"PROC {own.spare_name(0)}:", *(f"GLOBAL {each}" for each in own.globals), "ENDP"]
        places = [line for procedure in own.procedures for line in procedure.lines]
        translation = translate("\n".join([*head, *(place.text for place in places)]), file="")
        loaded = Loaded(_OWN_MODULE, translation.module, 0)
        process.linker.modules.append(loaded)
        process.names["enter"](compile_procedure(loaded.module.procedures[0], False), 0)

        def frame(call: Call) -> Frame:
            line, _ = translation.position_of(call.procedure, call.offset)
            return Frame(places[line - 1 - len(head)], f"{call.procedure.lower()}:")

        def call(name: str, *arguments: Any) -> Any:
            function = process.linker.function(_OWN_MODULE, loaded.procedures[name])
            try:
                return function(STACK_SIZE, 0, *arguments)
            except Exception as error:
                if not process.caught(error):
                    raise
                failure = PsionError(min(self._context.error, -1))
                calls = [
                    each for each in process.stacks.of(error).calls if each.module == _OWN_MODULE
                ]
                vars(failure)["opl_frames"] = [*map(frame, reversed(calls))]
                raise failure from None

        return call


def _current_call() -> FrameType | None:
    """The innermost call that is a procedure of its own on the device."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals is not vars(keywords):
        frame = frame.f_back
    while frame and (frame.f_globals is vars(keywords) or frame.f_code in INLINE):
        frame = frame.f_back
    return frame
