"""Describes how the values of a script lie in its heap."""

from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import NamedTuple

from opl_export.exporter.backend.symbols import LAST_LINE, part_of
from opl_export.exporter.ir.nodes import Expr, Proc, Var
from opl_export.exporter.scripts.entities import Class, Global, Storage
from opl_export.exporter.scripts.inference.solver import Solver
from opl_export.exporter.scripts.inference.types import Atom, Cell, Record, Type
from opl_export.exporter.scripts.lowering.storage import (
    IMMEDIATE,
    KINDS,
    Layout,
    shared_storage,
)
from opl_export.portable import console
from opl_export.problems import Place
from opl_export.stdlib.runtime import layout
from opl_export.symbols import (
    Field,
    Fixed,
    Flagged,
    Instance,
    Plain,
    Scalar,
    Shape,
    Symbols,
    Variable,
    Word,
)

_CONTAINERS = (
    "lists.List", "tuples.Tuple", "dicts.Dict", "sets.SetBase", "ranges.Range",
    "errors.BaseException",
)  # fmt: skip
_FINISH = Path(console.__file__), console.finish.__name__
_COMPARED_DEPTH = 4


def is_finish(proc: Proc) -> bool:
    """Whether a script calls it last. Our emulator reads the exit status from that call."""
    return (Path(proc.place.file), proc.name) == _FINISH


class Held(NamedTuple):
    """The type of a variable, and how it is kept."""

    type: Type
    storage: Storage
    has_flag: bool = False

    def key(self) -> Hashable:
        return _outline(self.type, _COMPARED_DEPTH)


def _outline(type: Type, depth: int) -> Hashable:
    def fields(record: Record | None) -> Hashable:
        cells = record.root().cells.items() if record and depth else ()
        return frozenset((name, _outline(cell.root().type, depth - 1)) for name, cell in cells)

    return tuple((atom.cls, fields(atom.record)) for atom in type)


class Shapes:
    def __init__(
        self,
        solver: Solver,
        layout: Layout,
        homes: Mapping[Cell, Expr],
        names: Mapping[Var | Proc, str],
    ) -> None:
        self._solver, self._script, self._layout = solver, solver.script, layout
        self._homes, self._names = homes, names
        self._instances: dict[tuple[Class, Record], Instance] = {}
        self._kinds = {self._script.runtime(path): path.partition(".")[2] for path in _CONTAINERS}
        self._kinds |= {self._script.box: "cell", self._script.checked_box: "cell"}

    def complete(self, symbols: Symbols) -> None:
        for module in self._script.loader.own_modules():
            assert module.source
            for name, variable in module.globals.items():
                first = module.binders.get(name, [])[:1]
                place = (
                    module.source.place(*first) if first else Place(module.source.file, 0, 0, "")
                )
                if variable and (found := self._global(variable, place)):
                    symbols.globals.append(found)
        symbols.raised = self._global(self._script.runtime("errors.raised"), Place("", 0, 0, ""))
        for proc, name in self._names.items():
            if isinstance(proc, Proc) and is_finish(proc):
                symbols.finish = name.upper()

    def _global(self, variable: Global, place: Place) -> Variable | None:
        cell, lines = self._solver.globals.get(variable), range(place.line + 1, LAST_LINE)
        if variable.constant and isinstance(value := variable.constant.value, int | float | str):
            return Variable(variable.name, place, Fixed(value), (), lines)
        if not cell or not (home := self._homes.get(cell.root())):
            return None
        shape = self.shape(Held(cell.root().type, shared_storage(cell)[0]))
        return Variable(variable.name, place, shape, (part_of(home, self._names),), lines)

    def shape(self, held: Held) -> Shape:
        if held.has_flag:
            return Flagged(self.shape(held._replace(has_flag=False)), is_optional=False)
        if held.storage is Storage.NONE:
            return self._only_value(held.type[0].cls) if held.type else Fixed(label="<unset>")
        if held.storage is not Storage.OBJECT:
            return Scalar(held.storage is Storage.BOOL, _members(held.type[0].cls))
        word = Word()
        for atom in held.type:
            cls = atom.cls
            if cls.storage in IMMEDIATE:
                word.immediates |= self._immediates(cls)
            elif cls is self._script.array:
                word.instances[0] = self._instance(atom)
            elif tag := self._layout.given_tag(cls):
                word.instances[tag] = self._instance(atom)
        return word

    def _only_value(self, cls: Class) -> Fixed:
        if cls is self._script.none:
            return Fixed()
        return Fixed(label=f"<{getattr(cls.only_value, 'name', cls.name)}>")

    def _immediates(self, cls: Class) -> dict[int, Fixed]:
        words = self._layout.words(cls)
        if cls.storage is Storage.MEMBER:
            return {words[int(n)]: Fixed(label=name) for n, name in _members(cls).items()}
        values = (
            [Fixed(False), Fixed(True)] if cls is self._script.bool else [self._only_value(cls)]
        )
        return dict(zip(words, values, strict=False))

    def _instance(self, atom: Atom) -> Instance:
        cls, record = atom.cls, atom.record and atom.record.root()
        if not record:
            return Instance(cls.name, members=_members(cls))
        if (cls, record) not in self._instances:
            kind = next((self._kinds[each] for each in cls.mro if each in self._kinds), "")
            kind = "Array" if cls is self._script.array else kind
            kind = kind or "opaque" * (cls.is_library and "_list" not in record.cells)
            instance = self._instances[cls, record] = Instance(cls.name, kind)
            aliases = {item: alias for alias, item in cls.aliases.items()}
            for name in dict.fromkeys([*(cls.items or cls.fields), *record.cells]):
                if name in record.cells and kind != "opaque":
                    instance.fields[aliases.get(name, name)] = self._field(record, name, kind)
        return self._instances[cls, record]

    def _field(self, record: Record, name: str, kind: str) -> Field:
        cell = record.cells[name].root()
        storage = shared_storage(cell)[0]
        offset = layout.ITEMS if kind == "Array" else self._layout.offset(cell)
        return Field(offset, KINDS.get(storage), self.shape(Held(cell.type, storage)))


def _members(cls: Class) -> dict[Plain, str]:
    return {number: f"{cls.name}.{name}" for name, number in reversed((cls.enum or {}).items())}
