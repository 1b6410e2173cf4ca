"""A digest of all that an export depends on.

The top level of an app of format 1 has already run, so the digest is of the objects that `main`
can reach. It then does not matter where they came from: a file, the environment or a test's patch.
An installed package counts by the sizes and dates of its files.
"""

import copyreg
import gc
import hashlib
import marshal
import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import Enum
from functools import cache
from pathlib import Path
from types import FunctionType, MappingProxyType, ModuleType

from s3a.build.manifest import BUNDLED

_TOOLKIT = [Path(__file__).resolve().parents[2] / name for name in ("s3a", "opl_export")]
_STANDARD = Path(sysconfig.get_path("stdlib")).resolve()
_SITES = [Path(each).resolve() for each in (*site.getsitepackages(), site.getusersitepackages())]
_PLAIN = (type(None), bool, int, float, complex, str, bytes)
_WRAPPERS = (property, staticmethod, classmethod, MappingProxyType)
_BOOKKEEPING = {  # Python's own, which changes with what else the process has done
    *("__builtins__", "__cached__", "__loader__", "__spec__", "__warningregistry__"),
    *("__slotnames__", "_abc_impl"),
}


def _stamp(package: Path) -> bytes:
    paths = [str(package)] * package.is_file()
    for folder, inner, names in os.walk(package):
        inner[:] = sorted(set(inner) - {"__pycache__"})
        paths += (f"{folder}/{name}" for name in sorted(names))
    digest = hashlib.sha256()
    for path in paths:
        with suppress(OSError):
            status = os.stat(path)  # noqa: PTH116 - there are hundreds, and Path doubles the time
            digest.update(ascii((path, status.st_size, status.st_mtime_ns)).encode())
    return digest.digest()


_TOOLKIT_AT_START = list(map(_stamp, _TOOLKIT))


def is_toolkit_unchanged() -> bool:
    """If not, this process may hold a mixture of old and new code."""
    return list(map(_stamp, _TOOLKIT)) == _TOOLKIT_AT_START


class Fingerprint:
    def __init__(self, folder: Path) -> None:
        """Code in `folder` is the app's own, even if that is installed."""
        self._digest = hashlib.sha256(b"".join([sys.version.encode(), *_TOOLKIT_AT_START]))
        self._own = {folder, BUNDLED.resolve()}
        self._package_of = cache(self._find_package)
        self._packages = {_STANDARD, *_TOOLKIT}
        self._seen: dict[int, tuple[int, object]] = {}  # holds each, or its id could come again
        self.files: dict[Path, bytes | None] = {}

    def __str__(self) -> str:
        return self._digest.hexdigest()

    @property
    def is_current(self) -> bool:
        return all(_contents(path) == data for path, data in self.files.items())

    def add_files(self, paths: Iterable[Path]) -> None:
        for path in paths:
            if path not in self.files:
                self._note((str(path), self.files.setdefault(path, _contents(path))))

    def add(self, *values: object) -> None:
        pending = list(values)
        while pending:
            value = pending.pop()
            if type(value) in _PLAIN:
                self._note(hex(value) if type(value) is int else (value,))
            elif id(value) in self._seen and type(value) is not tuple:
                self._note(self._seen[id(value)][0])
            else:
                if type(value) is not tuple:  # whether equal ones are one is Python's whim
                    self._seen[id(value)] = len(self._seen), value
                parts = list(self._parts(value))
                self._note([type(value).__name__, len(parts)])
                pending += parts

    def _note(self, fact: object) -> None:
        self._digest.update(ascii(fact).encode())

    def _parts(self, value: object) -> Iterable[object]:
        if type(value) is list or type(value) is tuple:
            return value
        if type(value) is dict:
            return (item for item in value.items() if not _is_bookkeeping(item[0]))
        if type(value) is set or type(value) is frozenset:  # texts lie by chance
            return value if all(type(each) is int for each in value) else sorted(value, key=repr)
        if isinstance(value, ModuleType):
            return [value.__name__, vars(value) if self._is_own_module(value) else None]
        if isinstance(value, FunctionType):
            return self._parts_of_function(value)
        if isinstance(value, type):
            return self._parts_of_class(value)
        if isinstance(value, _WRAPPERS):
            return gc.get_referents(value)
        return [type(value), _state(value)]

    def _parts_of_function(self, function: FunctionType) -> Iterator[object]:
        code = function.__code__
        yield from (code.co_filename, function.__qualname__, vars(function))
        yield from (function.__defaults__, function.__kwdefaults__)
        yield from map(gc.get_referents, function.__closure__ or ())
        if self._is_own(code.co_filename):
            yield marshal.dumps(code, 2)  # later versions tell of reference counts
            yield from (function.__globals__, function.__annotations__, function.__doc__)

    def _parts_of_class(self, cls: type) -> Iterator[object]:
        yield from (cls.__module__, cls.__qualname__)
        module = sys.modules.get(cls.__module__)
        is_made_at_import = cls.__module__ == "builtins" or hasattr(module, cls.__name__)
        if not (module and is_made_at_import) or self._is_own_module(module):
            yield from (type(cls), cls.__bases__, vars(cls))

    def _is_own_module(self, module: ModuleType) -> bool:
        file = getattr(module, "__file__", None)
        return self._is_own(file) if file else module.__name__ not in sys.stdlib_module_names

    def _is_own(self, file: str) -> bool:
        """And adds the file, or else its package."""
        if file.startswith("<"):
            return not file.startswith("<frozen")
        package = self._package_of(file)
        if package is None:
            self.add_files([Path(file)])
        elif package not in self._packages:
            self._packages.add(package)
            self._note(_stamp(package))
        return package is None

    def _find_package(self, file: str) -> Path | None:
        path = Path(file).resolve()
        for inner, folder in zip((path, *path.parents), path.parents, strict=False):
            if folder in _SITES:
                return inner
            if folder in (_STANDARD, *_TOOLKIT):
                return folder
            if folder in self._own:
                break
        return None


def _is_bookkeeping(key: object) -> bool:
    return type(key) is str and key in _BOOKKEEPING


def _state(value: object) -> object:
    """What a copy would be made from."""
    try:
        reduce = copyreg.dispatch_table.get(type(value))
        state = reduce(value) if reduce else value.__reduce_ex__(2)
    except Exception:
        return repr(value)  # an open file, say: nothing of it can be exported
    if isinstance(state, str) or isinstance(value, Enum):  # these are copied by name
        return [state, getattr(value, "__dict__", None)]
    return [*state[:3], *(list(items or ()) for items in state[3:5])]


def _contents(path: Path) -> bytes | None:
    try:
        return hashlib.sha256(path.read_bytes()).digest()
    except OSError:
        return None
