"""Finds and parses modules: the script's own, then our library in place of Python's."""

import ast
import importlib
import importlib.util
import sys
import warnings
from collections import namedtuple
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from opl_export.exporter.frontend.mangling import mangle
from opl_export.exporter.scripts.entities import Module, Source, Unsupported
from opl_export.exporter.scripts.reading.scopes import Scopes, imported_name
from opl_export.exporter.scripts.reading.shown import put_stand_ins
from opl_export.problems import Place, SourceProblem

LIBRARY = "opl_export.stdlib"
READ_AS_SOURCE = (LIBRARY, "opl_export.portable.store", "opl_export.portable.dates")
"""Of our own modules, those that deal in objects. The static front end exports the others."""
MARKER_MODULES = {"typing", "dataclasses", "enum", "abc", "collections.abc", "__future__"}
"""Their names shape definitions, and are gone on the device."""
PRIMITIVE_MODULES = {f"{LIBRARY}.{name}" for name in ("primitives", "machine", "organiser.schema")}
_ACT_WHEN_IMPORTED = {"this", "antigravity"}
_PACKAGES = Path(__file__).parents[4]
_MODULES = _PACKAGES / "opl_export/stdlib/modules"


class Loader:
    def __init__(self, script: Path) -> None:
        self.folder = script.parent
        self._modules: dict[str, Module] = {}
        self.stored_attributes: set[str] = set()
        """What the user's code assigns through a dot, which no constant can be called."""
        self.read_names: set[str] = set()
        """The variables and attributes that the user's code reads, in any module."""
        self.main = self._read("__main__", script, is_library=False)

    def own_modules(self) -> list[Module]:
        return [module for module in self._modules.values() if not module.is_library]

    def module(self, name: str, importer: Module | None = None) -> Module:
        if found := self.find(name, importer):
            return found
        if name.partition(".")[0] in sys.stdlib_module_names:
            ours = ", ".join(sorted(path.stem for path in _MODULES.glob("[a-z]*")))
            raise Unsupported(f"the module {name} is not on the device", f"it has {ours}")
        advice = "only the modules beside the script and a part of Python's own can be exported"
        raise Unsupported(f"there is no module {name} beside the script", advice)

    def find(self, name: str, importer: Module | None = None) -> Module | None:
        if importer and not importer.is_library and (path := _file_of(self.folder, name)):
            return self._modules.get(name) or self._read(name, path, is_library=False)
        is_ours = name.startswith(READ_AS_SOURCE) and name not in PRIMITIVE_MODULES
        key = name if is_ours else f"{LIBRARY}.modules.{name}"
        if key in self._modules:
            return self._modules[key]
        if name not in MARKER_MODULES and (path := _file_of(_PACKAGES, key)):
            return self._read(key, path, is_library=True)
        is_portable = name in ("s3a", "opl_export") or name.startswith("opl_export.")
        if name in MARKER_MODULES or is_portable:
            try:
                real = importlib.import_module(name)
            except ImportError:
                return None
            return self._modules.setdefault(key, Module(name, real=real))
        return None

    def is_idle(self, node: ast.Import | ast.ImportFrom, alias: ast.alias, user: Module) -> bool:
        """Whether it imports, from one of Python's modules that we lack, what nothing uses."""
        name = alias.name if isinstance(node, ast.Import) else absolute_name(node, user)
        top = name.partition(".")[0]
        if user.is_library or imported_name(alias) in {*self.read_names, "*"}:
            return False
        is_quiet = top in sys.stdlib_module_names - _ACT_WHEN_IMPORTED
        return is_quiet and not self.find(top, user) and bool(importlib.util.find_spec(top))

    def _read(self, name: str, path: Path, is_library: bool) -> Module:
        source = _parsed(path)
        module = self._modules[name] = Module(name, source, is_library)
        assert isinstance(source.scopes.top.node, ast.Module)
        if not is_library:
            put_stand_ins(source.scopes.top.node, source.scopes, is_main=name == "__main__")
        for bound, statement in _binders(source.scopes.top.node.body):
            module.binders.setdefault(bound, []).append(statement)
        if not is_library:
            self.stored_attributes |= source.scopes.stored_attributes
            self.read_names |= source.scopes.read_names
            for node in source.scopes.imports:
                for imported in imported_modules(node, module):
                    if _file_of(self.folder, imported):
                        self.find(imported, module)
        return module


def imported_modules(node: ast.Import | ast.ImportFrom, importer: Module) -> Iterator[str]:
    """All that an import may run, packages first. Some of them may be plain names."""
    stem = f"{absolute_name(node, importer)}." if isinstance(node, ast.ImportFrom) else ""
    for alias in node.names:
        parts = (stem + alias.name).lstrip(".").split(".")
        yield from (".".join(parts[: count + 1]) for count in range(len(parts)))


def absolute_name(node: ast.ImportFrom, importer: Module) -> str:
    is_package = bool(importer.source and importer.source.file.endswith("__init__.py"))
    parts = importer.name.split(".")
    package = parts[: len(parts) + is_package - node.level] if node.level else []
    return ".".join(filter(None, [*package, node.module]))


def _file_of(folder: Path, name: str) -> Path | None:
    stem = folder.joinpath(*name.split("."))
    paths = (stem / "__init__.py", stem.parent / f"{stem.name}.py")
    return next((path for path in paths if path.is_file()), None)


def _parsed(path: Path) -> Source:
    try:
        text = importlib.util.decode_source(path.read_bytes())
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, str(path))
            if not path.is_relative_to(_PACKAGES / "opl_export"):
                compile(tree, str(path), "exec")  # finds a `break` outside a loop, and the like
                mangle(tree)
    except SyntaxError as error:
        place = Place(str(path), error.lineno or 1, error.offset or 1, error.text or "")
        raise SourceProblem(place, error.msg) from None
    except ValueError as error:
        raise SourceProblem(Place(str(path), 1, 1, ""), str(error), "save it as UTF-8") from None
    tree.body = [_as_class(statement) for statement in tree.body]
    return Source(str(path), text.split("\n"), Scopes(tree))


def _as_class(node: ast.stmt) -> ast.stmt:
    """`Point = namedtuple("Point", "x y")` as the class that it makes."""
    match node:
        case ast.Assign(
            [ast.Name(name)],
            ast.Call(
                ast.Name("namedtuple") | ast.Attribute(_, "namedtuple") as maker,
                [ast.Constant(title), listed],
                [],
            ),
        ) if name == title:
            with suppress(ValueError, TypeError, SyntaxError):
                names = ast.literal_eval(listed)
                names = names.replace(",", " ").split() if isinstance(names, str) else names
                namedtuple(name, names)
                (made,) = ast.parse(f"class {name}: {'; '.join(f'{n}: 0' for n in names)}").body
                assert isinstance(made, ast.ClassDef)
                made.bases = [maker]
                for part in ast.walk(made):
                    ast.copy_location(part, node)
                return made
    return node


def _binders(body: Sequence[ast.stmt]) -> Iterator[tuple[str, ast.stmt]]:
    for node in body:
        match node:
            case ast.FunctionDef() | ast.ClassDef():
                yield node.name, node
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name), _, ast.expr()):
                yield name, node
            case ast.Assign([ast.Tuple(names)], ast.Tuple(values)) if len(names) == len(values):
                if not any(isinstance(each, ast.Starred) for each in (*names, *values)):
                    pairs = zip(names, values, strict=True)
                    yield from _binders([ast.Assign([name], value) for name, value in pairs])
            case ast.Import() | ast.ImportFrom():
                yield from ((imported_name(alias), node) for alias in node.names)
            case ast.If():
                yield from _binders([*node.body, *node.orelse])
            case ast.Try():
                yield from _binders([*node.body, *node.orelse])
