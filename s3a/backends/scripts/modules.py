"""The modules of one run of a script on CPython. Nothing of them stays in `sys.modules`."""

import ast
import builtins
import dataclasses
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.machinery import PathFinder
from importlib.util import resolve_name
from pathlib import Path
from threading import RLock
from types import ModuleType
from typing import Any

from s3a.build.scripts import parse

_UNCAUGHT = "__uncaught__"
_LENDING = RLock()


class Modules:
    """`library` makes the modules that stand in for Python's, and `given` replaces built-ins.

    No `except` of the script catches the exceptions in `uncaught`.
    """

    def __init__(
        self,
        folder: Path,
        library: Mapping[str, Callable[[], ModuleType]],
        given: Mapping[str, object],
        uncaught: tuple[type[BaseException], ...],
    ) -> None:
        self._folder = folder
        self._library = {"dataclasses": self._dataclasses, **library}
        self._builtins = {**vars(builtins), **given, "__import__": self._import}
        self._builtins[_UNCAUGHT] = uncaught
        self._own: dict[str, ModuleType] = {}
        self._made: dict[str, ModuleType] = {}

    def run(self, name: str, path: Path | None, search: Sequence[str] | None = None) -> ModuleType:
        """`search` is where a package has its modules."""
        module = self._own[name] = ModuleType(name)
        vars(module).update(__builtins__=self._builtins, __package__=name.rpartition(".")[0])
        if search is not None:
            vars(module).update(__path__=search, __package__=name)
        if path:
            module.__file__ = path.relative_to(self._folder).as_posix()
            try:
                exec(compile(_guarded(parse(path)), path, "exec", dont_inherit=True), vars(module))
            except BaseException:
                del self._own[name]
                raise
        return module

    def standard(self, name: str) -> ModuleType:
        if name not in self._made:
            self._made[name] = self._library[name]()
        return self._made[name]

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        name = resolve_name("." * level + name, (globals or {}).get("__package__"))
        top, *inner = name.split(".")
        if top not in sys.builtin_module_names and self._beside(top, [str(self._folder)]):
            module = self._own[top]
            for part in inner:
                if not self._submodule(module, part):
                    raise ModuleNotFoundError(f"No module named {name!r}")
                module = self._own[f"{module.__name__}.{part}"]
            for part in fromlist or ():
                if not hasattr(module, part):
                    self._submodule(module, part)
            return module if fromlist else self._own[top]
        if top in self._library:
            module = self.standard(top)
            for part in inner if fromlist else ():
                module = getattr(module, part)
            return module
        if top not in (*sys.stdlib_module_names, "s3a", "opl_export"):
            raise ModuleNotFoundError(f"No module named {top!r}")  # as on the device
        return __import__(name, fromlist=fromlist or ())

    def _submodule(self, package: ModuleType, part: str) -> bool:
        name = f"{package.__name__}.{part}"
        if found := self._beside(name, getattr(package, "__path__", [])):
            setattr(package, part, self._own[name])
        return found

    def _beside(self, name: str, search: Sequence[str]) -> bool:
        """Run the module, if it is the script's own and has not run yet."""
        if name not in self._own:
            spec = PathFinder.find_spec(name.rpartition(".")[2], search)
            if spec and spec.origin and spec.origin.endswith(".py"):
                self.run(name, Path(spec.origin), spec.submodule_search_locations)
            elif spec and not spec.origin and name not in {*sys.stdlib_module_names, *sys.modules}:
                self.run(name, None, [str(Path(search[0], spec.name))])
        return name in self._own

    def _dataclasses(self) -> ModuleType:
        """`dataclass` looks annotations up in `sys.modules`, so it is lent the class's module."""

        def dataclass(cls: type | None = None, /, **options: bool) -> Any:
            if cls is None:
                return lambda cls: dataclass(cls, **options)
            with _lent(self._own.get(cls.__module__)):
                return dataclasses.dataclass(**options)(cls)

        return altered(dataclasses, dataclass=dataclass)


@contextmanager
def _lent(module: ModuleType | None) -> Iterator[None]:
    if module is None:
        yield
        return
    with _LENDING:
        name, hidden = module.__name__, sys.modules.get(module.__name__)
        sys.modules[name] = module
        try:
            yield
        finally:
            if hidden:
                sys.modules[name] = hidden
            else:
                del sys.modules[name]


def altered(module: ModuleType, **changes: object) -> ModuleType:
    copy = ModuleType(module.__name__)
    vars(copy).update(vars(module), **changes)
    return copy


def _guarded(tree: ast.Module) -> ast.Module:
    for node in ast.walk(tree):
        if isinstance(node, ast.Try) and node.handlers:
            guard = ast.ExceptHandler(ast.Name(_UNCAUGHT, ast.Load()), None, [ast.Raise()])
            node.handlers.insert(0, ast.copy_location(guard, node.handlers[0]))
    return ast.fix_missing_locations(tree)
