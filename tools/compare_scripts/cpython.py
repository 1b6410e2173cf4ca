"""Runs a script on CPython, with only its chance and its clock replaced by ours."""

import ast
import builtins
import io
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import cache
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import CodeType, FrameType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

from opl_export.portable.clock import DEFAULT_START
from s3a.backends.scripts.library import datetime_on

MOST_STEPS = 150_000  # lines run; a Psion would take minutes
MOST_OUTPUT = 40_000
Answerer = Callable[[tuple[int, ...]], str | None]
"""Gives the answer to an `input` that these lines led to, or None for the end of the input."""


class Outcome(NamedTuple):
    output: str
    status: int
    error: str
    """The class of an uncaught exception."""


class TooLong(BaseException):
    pass


class Run:
    def __init__(self, script: Path, seed: int, answer: Answerer) -> None:
        self._script, self._seed, self._answer = script, seed, answer
        self._steps, self._output = 0, io.StringIO()
        self.lines: set[int] = set()

    def _trace(self, frame: FrameType, event: str, _: object) -> Any:
        if frame.f_code.co_filename != str(self._script):
            return None
        self.lines.add(frame.f_lineno)
        self._steps += 1
        if self._steps > MOST_STEPS or self._output.tell() > MOST_OUTPUT:
            self._steps = MOST_STEPS + 1
            raise TooLong
        return self._trace

    def _input(self, prompt: object = "") -> str:
        print(prompt, end="")
        if self._steps > MOST_STEPS:
            os._exit(1)  # a bare `except` has swallowed TooLong, and ended the tracing
        callers = (sys._getframe(1), sys._getframe(2))
        if (answer := self._answer(tuple(frame.f_lineno for frame in callers))) is None:
            raise EOFError("EOF when reading a line")
        return answer

    def _ours(self, name: str) -> ModuleType:
        spec = find_spec(f"opl_export.stdlib.modules.{name}")
        assert spec and spec.loader
        module = module_from_spec(spec)
        spec.loader.exec_module(module)
        clock = SimpleNamespace(virtual_start=lambda _: DEFAULT_START, sleep=lambda *_: None)
        vars(module).update(clock=clock)
        return module

    def _importer(self) -> Callable[..., ModuleType]:
        machine = SimpleNamespace(seed=lambda: self._seed)
        sys.modules["opl_export.stdlib.machine"] = SimpleNamespace(machine=lambda: machine)  # type: ignore[assignment]
        ours = {name: self._ours(name) for name in ("random", "time")}
        del sys.modules["opl_export.stdlib.machine"]
        ours["datetime"] = datetime_on(ours["time"].time)
        return lambda name, *more: ours.get(name) or __import__(name, *more)

    def outcome(self) -> Outcome:
        given = {**vars(builtins), "input": self._input, "__import__": self._importer()}
        given |= {"exit": sys.exit, "quit": sys.exit}
        main = ModuleType("__main__")
        vars(main).update(__builtins__=given, __file__=str(self._script))
        status, error, old_main = 0, "", sys.modules["__main__"]
        with redirect_stdout(self._output), redirect_stderr(io.StringIO()):
            sys.modules["__main__"] = main
            sys.path.insert(0, str(self._script.parent))
            sys.settrace(self._trace)
            try:
                with chdir(self._script.parent):
                    exec(_code(self._script), vars(main))
            except SystemExit as leaving:
                code = leaving.code
                status = code & 255 if isinstance(code, int) else int(code is not None)
            except Exception as failure:
                status, error = 1, type(failure).__name__
            finally:
                sys.settrace(None)
                sys.modules["__main__"] = old_main
                del sys.path[0]
        return Outcome(self._output.getvalue(), status, error)


@cache
def _code(script: Path) -> CodeType:
    with warnings.catch_warnings(action="ignore"):
        return compile(script.read_bytes(), str(script), "exec", dont_inherit=True)


def nodes_of(script: Path) -> Iterator[ast.AST]:
    with warnings.catch_warnings(action="ignore"):
        return ast.walk(ast.parse(script.read_bytes()))


def statement_lines(script: Path) -> set[int]:
    """Those that can run: no docstrings or declarations."""
    idle = (ast.Global, ast.Nonlocal)
    return {
        node.lineno
        for node in nodes_of(script)
        if isinstance(node, ast.stmt)
        and not isinstance(node, idle)
        and not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
    }
