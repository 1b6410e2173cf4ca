"""The loaded modules, and the procedures that calls find in them.

A call goes through a variable of the compiled code's module. It starts as a stub, which finds and
compiles the procedure on first use and then puts it in its own place.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from types import FrameType, TracebackType
from typing import Any, Protocol

from opl_export.language.errors import Error
from opl_export.language.instructions import BadQCode
from opl_export.language.keywords import SUFFIXES, Type
from opl_export.language.opo import Module, Procedure
from opl_export.portable.errors import PsionError
from s3a.qcode.compiler.procedures import Compiled, compile_procedure
from s3a.qcode.compiler.statements import Signature, type_of
from s3a.qcode.compiler.variables import global_name
from s3a.qcode.errors import RunError, printable
from s3a.qcode.memory import STACK_SIZE


class NamedError(PsionError):
    """An error that can say what it is about."""

    def __init__(self, code: int, subject: str) -> None:
        super().__init__(code)
        self.subject = printable(subject)


@dataclass
class Loaded:
    path: str
    module: Module
    cell: int  # its table of procedures, on the heap

    def __post_init__(self) -> None:
        self.procedures = {each.name: each for each in reversed(self.module.procedures)}


class Timing(Protocol):
    """What a linker needs in order to make timed code."""

    measured: frozenset[str]

    def routine(
        self, path: str, compiled: Compiled, modules: Sequence[tuple[str, Module]]
    ) -> object: ...

    def caller(self) -> tuple[object, object]: ...


class Linker:
    def __init__(self, names: dict[str, Any], like_mame: bool) -> None:
        self._like_mame = like_mame
        self.modules: list[Loaded] = []
        self.on_link: Callable[[Procedure], None] | None = None
        self.spies: dict[str, Callable[..., None]] = {}  # get the arguments of a first call
        self.timing: Timing | None = None
        self._names = names
        self._signatures: set[Signature] = set()
        names.update(call_by_name=self._call_by_name, undefined=self._undefined, caching=False)

    def set_caching(self, is_on: bool) -> None:
        self._names["caching"] = is_on

    def current_call(self) -> FrameType | None:
        """Python's frame for the innermost procedure that is running."""
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_globals is not self._names:
            frame = frame.f_back
        return frame

    def forget_links(self) -> None:
        for signature in self._signatures:
            self._names[signature.python_name] = partial(self._link_and_call, signature)

    def run(self, path: str, procedure: Procedure, hidden: int = 0) -> Any:
        """Call a procedure that has no parameters, on an empty stack."""
        caller = self.timing.caller() if self.timing else ()
        return self.function(path, procedure)(STACK_SIZE, hidden, *caller)

    def function(self, path: str, procedure: Procedure) -> Callable[..., Any]:
        measured = self.timing.measured if self.timing else None
        is_stepped = "arrive" in self._names
        try:
            compiled = compile_procedure(procedure, self._like_mame, measured, is_stepped)
        except BadQCode as error:
            raise RunError(str(error), None, path, procedure.name, error.offset) from None
        for external in procedure.externals:
            self._names.setdefault(global_name(external), None)
        for signature in compiled.calls:
            self._declare(signature)
        scope: dict[str, Any] = {"origin": (path, compiled)}
        if self.timing:
            modules = [(each.path, each.module) for each in self.modules]
            scope["routine"] = self.timing.routine(path, compiled, modules)
        exec(compiled.code, self._names, scope)
        function: Callable[..., Any] = scope["run"]
        return function

    def is_compiled(self, traceback: TracebackType) -> bool:
        return traceback.tb_frame.f_globals is self._names

    def _declare(self, signature: Signature) -> str:
        name = signature.python_name
        if signature not in self._signatures:
            self._signatures.add(signature)
            self._names[name] = partial(self._link_and_call, signature)
        return name

    def _link_and_call(self, signature: Signature, *arguments: Any) -> Any:
        loaded = next((each for each in self.modules if signature.name in each.procedures), None)
        if loaded is None:
            raise NamedError(Error.NO_SUCH_PROCEDURE, signature.name)
        procedure = loaded.procedures[signature.name]
        if len(procedure.parameters) != len(signature.arguments):
            raise NamedError(Error.ARGUMENT_COUNT, signature.name)
        if procedure.parameters != signature.arguments:
            raise NamedError(Error.TYPE_VIOLATION, signature.name)
        if self.on_link:
            self.on_link(procedure)
        if spy := self.spies.get(signature.name):
            spy(*arguments[len(arguments) - len(signature.arguments) :])
        function = self._names[signature.python_name] = self.function(loaded.path, procedure)
        return function(*arguments)

    def _call_by_name(self, stem: bytes, types: bytes, *arguments: Any) -> Any:
        name = stem.upper().decode("cp850") + SUFFIXES[Type(types[0])]
        if type_of(name) != types[0] or not any(name in each.procedures for each in self.modules):
            raise NamedError(Error.NO_SUCH_PROCEDURE, name)
        return self._names[self._declare(Signature(name, tuple(map(Type, types[1:]))))](*arguments)

    def _undefined(self, compiled: Compiled) -> None:
        procedure = compiled.procedure
        missing = [
            external.name + "()" * external.is_array
            for external in procedure.externals
            if self._names[global_name(external)] is None
        ]
        raise NamedError(Error.UNDEFINED_EXTERNALS, f"{', '.join(missing)} in {procedure.name}")
