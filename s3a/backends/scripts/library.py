"""What a script on the reference has in place of CPython's chance, clock, streams and files."""

import datetime
import os
import pathlib
import posixpath
import sys
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import ModuleType
from typing import IO, Any, NoReturn, Self

from opl_export.stdlib.modules import os as our_os
from opl_export.stdlib.modules import sys as our_sys
from opl_export.stdlib.runtime import console
from s3a.backends.local import Halt
from s3a.backends.reference import Stopped
from s3a.backends.scripts.modules import Modules, altered
from s3a.backends.scripts.streams import ConsoleInput, ConsoleOutput, DeviceLimit, Folder
from s3a.device.storage.drives import Drives


def script_modules(script: Path, drives: Drives) -> Modules:
    folder = Folder(drives)
    system = altered(
        sys,
        stdin=ConsoleInput(),
        stdout=ConsoleOutput(console.write),
        stderr=ConsoleOutput(console.write_error),
        argv=list(our_sys.argv),
        maxsize=our_sys.maxsize,
        platform=our_sys.platform,
    )

    def our_print(*values: object, file: Any = None, **options: Any) -> None:
        print(*values, file=system.stdout if file is None else file, **options)

    def our_input(prompt: object = "", /) -> str:
        system.stdout.write(str(prompt))
        return console.input()

    library: dict[str, Callable[[], ModuleType]] = {
        "sys": lambda: system,
        "random": partial(_ours, "random"),
        "time": partial(_ours, "time"),
        "datetime": lambda: datetime_on(modules.standard("time").time),
        "os": partial(_os, folder),
        "pathlib": partial(_pathlib, folder),
    }
    given = {"print": our_print, "input": our_input, "open": folder.open}
    given |= {"exit": sys.exit, "quit": sys.exit}  # Python's own would close our standard input
    modules = Modules(script.parent, library, given, (Halt, Stopped, DeviceLimit))
    return modules


def _ours(name: str) -> ModuleType:
    """A new copy, so that each run has its own state."""

    def missing(attribute: str) -> NoReturn:
        raise AttributeError(f"the Psion's module {name!r} has no {attribute!r}")

    spec = find_spec(f"opl_export.stdlib.modules.{name}")
    assert spec and spec.loader
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return altered(module, __getattr__=missing)


def _os(folder: Folder) -> ModuleType:
    return altered(
        os,
        name=our_os.name,
        sep=our_os.sep,
        linesep=our_os.linesep,
        path=altered(
            posixpath,
            exists=folder.exists,
            isfile=folder.exists,
            abspath=os.fspath,
            realpath=os.fspath,
        ),
        remove=folder.remove,
        unlink=folder.remove,
        rename=folder.replace,
        replace=folder.replace,
        system=_system,
    )


def _pathlib(folder: Folder) -> ModuleType:
    class PosixPath(pathlib.PurePosixPath):
        def resolve(self) -> Self:
            return self

        def exists(self) -> bool:
            return folder.exists(self)

        is_file = exists

        def open(self, mode: str = "r", **options: Any) -> IO[str]:
            return folder.open(self, mode, **options)

        def read_text(self, encoding: str | None = None) -> str:
            return self.open().read()

        def write_text(self, data: str, encoding: str | None = None) -> int:
            return self.open("w").write(data)

        def unlink(self, missing_ok: bool = False) -> None:
            if self.exists() or not missing_ok:
                folder.remove(self)

    return altered(pathlib, Path=PosixPath)


def _system(command: str) -> int:
    if command.strip() not in ("cls", "clear"):
        raise DeviceLimit(f"the Psion has no shell to run {command!r}")
    console.write("\x1b[H\x1b[2J")
    return 0


class _Alias(type):
    """A subclass that passes for its base, whose methods still make objects of the base."""

    def __instancecheck__(cls, value: object) -> bool:
        return super().__instancecheck__(value) or (
            cls.__module__ == "datetime" and isinstance(value, cls.__mro__[1])
        )


def datetime_on(clock: Callable[[], float]) -> ModuleType:
    def now(cls: type[datetime.datetime], tz: datetime.tzinfo | None = None) -> datetime.datetime:
        moment = cls.fromtimestamp(clock(), tz or datetime.UTC)
        return moment if tz else moment.replace(tzinfo=None)

    def today(cls: type[datetime.date]) -> datetime.date:
        return cls.fromordinal(now(datetime.datetime).toordinal())

    def alias(base: type, **methods: Any) -> type:
        members: dict[str, Any] = {name: classmethod(method) for name, method in methods.items()}
        return _Alias(f"datetime.{base.__name__}", (base,), {**members, "__module__": "datetime"})

    return altered(
        datetime,
        date=alias(datetime.date, today=today),
        datetime=alias(datetime.datetime, now=now, today=now, utcnow=now),
    )
