"""Types, and the cells that hold them while they grow.

A type is a union of atoms, one for each class. The types of an object's fields are in its
atom's record. When two records of one class meet in a variable they become one, so
`a = [1]; b = ["x"]; c = a if t else b` makes both lists hold `int | str`. That keeps types small,
and lets a class alone decide a value's layout at run time.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from itertools import count, pairwise
from typing import NamedTuple, TypeAlias

from opl_export.exporter.scripts.entities import Class, Storage

UNKNOWN = Class("unknown", Storage.NONE)
"""Of what was refused. It spreads silently, so that the rest of the script is still checked."""


@dataclass(eq=False)
class Record:
    number: int
    cells: dict[str, Cell] = field(default_factory=dict)
    readers: dict[Hashable, None] = field(default_factory=dict)
    listers: dict[Hashable, None] = field(default_factory=dict)
    """Those that have gone through all its fields, and so must hear of a new one."""
    merged: Record | None = None

    def root(self) -> Record:
        record = self
        while record.merged:
            record = record.merged
        return record

    def cell(self, name: str) -> Cell:
        record = self.root()
        if name not in record.cells:
            record.cells[name] = Cell(name, record=record)
        return record.cells[name]


class Atom(NamedTuple):
    number: int
    """Of its class, in the order of their first use, so that every export is the same."""
    cls: Class
    record: Record | None = None


Type: TypeAlias = tuple[Atom, ...]
"""Empty for what no value reaches."""


@dataclass(eq=False)
class Cell:
    """A variable, a field, a parameter or a result."""

    name: str = ""
    type: Type = ()
    record: Record | None = None
    may_be_unset: bool = False
    is_short: bool = False
    """Whether the library promises that its ints need only 16 bits. A field's are not negative."""
    readers: dict[Hashable, None] = field(default_factory=dict)
    merged: Cell | None = None

    def root(self) -> Cell:
        cell = self
        while cell.merged:
            cell = cell.merged
        return cell


class Lattice:
    """`changed` hears of each reader whose cell or record is no longer what it read."""

    def __init__(self, texts: Sequence[Class], changed: Callable[[Hashable], None]) -> None:
        """Each of the `texts` covers those before it, and the first cannot be in a union."""
        self._texts, self._changed = texts, changed
        self._numbers: dict[Class, int] = {}
        self._records = count(1)

    def atom(self, cls: Class, record: Record | None = None) -> Atom:
        return Atom(self._numbers.setdefault(cls, len(self._numbers)), cls, record)

    def record(self) -> Record:
        return Record(next(self._records))

    def join(self, one: Type, other: Type) -> Type:
        """`one` itself, if that covers `other`."""
        if one is other or not other or not one:
            return one or other
        atoms = {atom.cls: atom for atom in one}
        for atom in other:
            mine = atoms.setdefault(atom.cls, atom)
            if mine.record and atom.record:
                self.merge_records(mine.record, atom.record)
        for narrow, wider in pairwise(self._texts):
            is_covered = len(atoms) > 1 if narrow is self._texts[0] else wider in atoms
            if narrow in atoms and is_covered:
                del atoms[narrow]
                atoms.setdefault(wider, self.atom(wider))
        joined = tuple(sorted(atoms.values()))
        return one if joined == one else joined

    def add(self, cell: Cell, more: Type) -> None:
        while True:
            old = cell.root().type
            new = self.join(old, more)
            if cell.root().type is old:  # joining may merge records, and so change the cell
                break
        if new is not old:
            cell.root().type = new
            self._tell(cell.root().readers)
            if cell.record and not old:
                self._tell(cell.record.root().listers)

    def merge_cells(self, kept: Cell, gone: Cell) -> None:
        kept, gone = kept.root(), gone.root()
        if kept is not gone:
            gone.merged = kept
            kept.may_be_unset |= gone.may_be_unset
            kept.is_short |= gone.is_short
            self._tell(gone.readers)
            self.add(kept, gone.type)

    def merge_records(self, one: Record, other: Record) -> None:
        one, other = one.root(), other.root()
        if one is not other:
            kept, gone = (one, other) if one.number < other.number else (other, one)
            gone.merged = kept
            self._tell(gone.readers)
            self._tell(gone.listers)
            for name, cell in gone.cells.items():
                self.merge_cells(kept.cell(name), cell)

    def _tell(self, readers: dict[Hashable, None]) -> None:
        for reader in readers:
            self._changed(reader)
        readers.clear()
