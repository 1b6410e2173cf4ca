"""How values and objects lie in memory. `opl_export.stdlib.runtime.heap` is the device's side.

A cell with one scalar class holds the bare value. Any other holds one word:

    0 unset    2 None    4 False    6 True    other even numbers below 4096: enum members,
    odd: a small int     above that: the address of an object     functions and classes
"""

from opl_export.exporter.ir.nodes import Var
from opl_export.exporter.scripts.entities import Class, Storage
from opl_export.exporter.scripts.inference.types import Cell, Record, Type
from opl_export.exporter.scripts.reading.classes import Script
from opl_export.language.keywords import FLOAT, INT, LONG, STRING
from opl_export.problems import Problem
from opl_export.stdlib.runtime import layout

KINDS = {
    Storage.BOOL: INT,
    Storage.OBJECT: INT,
    Storage.SHORT: INT,
    Storage.INT: LONG,
    Storage.FLOAT: FLOAT,
    Storage.TEXT: STRING,
}
SIZES = {
    **dict.fromkeys((Storage.BOOL, Storage.OBJECT, Storage.SHORT), 2),
    Storage.NONE: 0,
    Storage.INT: 4,
    Storage.FLOAT: 8,
}
IMMEDIATE = (Storage.NONE, Storage.BOOL, Storage.MEMBER)
"""The classes whose values never need a cell of the heap."""
FALSE = 4


def storage_of(type: Type) -> Storage:
    if len(type) != 1:
        return Storage.OBJECT if type else Storage.NONE
    storage = type[0].cls.storage
    return Storage.OBJECT if storage is Storage.MEMBER else storage


def is_traced(type: Type) -> bool:
    """Whether a word of this type can be an address, which the collector must follow."""
    return storage_of(type) is Storage.OBJECT and any(a.cls.storage not in IMMEDIATE for a in type)


def shared_storage(cell: Cell) -> tuple[Storage, bool]:
    """Of a field, an item or a global, and whether it is traced. Only a word can be unset."""
    cell = cell.root()
    if cell.may_be_unset:
        return Storage.OBJECT, True
    storage = storage_of(cell.type)
    is_short = cell.is_short and storage is Storage.INT
    return Storage.SHORT if is_short else storage, is_traced(cell.type)


def variable(name: str, type: Type) -> Var | None:
    storage = storage_of(type)
    if storage is Storage.NONE:
        return None
    is_bool = storage is Storage.BOOL
    return Var(name, KINDS[storage], may_widen=False, is_bool=is_bool, is_traced=is_traced(type))


class Layout:
    def __init__(self, script: Script) -> None:
        self._tags = {script.int: layout.INT, script.float: layout.FLOAT, script.str: layout.STR}
        self._tags[script.kept_text] = layout.STR
        self._words = {script.none: 2, script.bool: FALSE}
        self._next_word = FALSE + 4
        self._offsets: dict[Cell, int] = {}
        self._shapes: dict[Record, tuple[int, int]] = {}

    def tag(self, cls: Class) -> int:
        if self._tags.setdefault(cls, len(self._tags) + 1) > layout.MOST_TAGS:
            raise Problem(
                f"the script has over {layout.MOST_TAGS} classes, closures and generators"
            )
        return self._tags[cls]

    def given_tag(self, cls: Class) -> int | None:
        return self._tags.get(cls)

    def words(self, cls: Class) -> range:
        """Those that stand for the values of an immediate class."""
        count = 2 if cls.storage is Storage.BOOL else max((cls.enum or {"": 0}).values()) + 1
        if cls not in self._words:
            self._words[cls] = self._next_word
            self._next_word += 2 * count
            if self._next_word > layout.LOWEST_ADDRESS:
                raise Problem("the script has too many enum members and functions as values")
        return range(self._words[cls], self._words[cls] + 2 * count, 2)

    def shape(self, record: Record) -> tuple[int, int]:
        """An object's size, and how many traced fields it has. Those come first."""
        record = record.root()
        if record not in self._shapes:
            cells = [record.cells[name].root() for name in sorted(record.cells)]
            traced = [cell for cell in cells if shared_storage(cell)[1]]
            if len(traced) >= layout.ARRAY:
                raise Problem(f"an object has over {layout.ARRAY - 1} fields: use a list or a dict")
            size = layout.FIELDS
            for cell in dict.fromkeys([*traced, *cells]):
                self._offsets[cell] = size
                size += SIZES[shared_storage(cell)[0]]
            self._shapes[record] = size, len(traced)
        return self._shapes[record]

    def offset(self, cell: Cell) -> int:
        cell = cell.root()
        assert cell.record
        self.shape(cell.record)
        return self._offsets[cell]
