"""Makes the procedure that fills the constant tables when the app starts.

OPL has no constant data. Assignments are the quickest way, and the longest. So a large table is
read from the data file if the app has one, or else parsed from a string.
"""

from collections.abc import Iterator, Sequence

from opl_export.exporter.backend.select import select
from opl_export.exporter.ir.nodes import (
    Assign,
    Call,
    Const,
    Do,
    Item,
    Label,
    Native,
    NativeCall,
    Plain,
    Proc,
    Scope,
    Stmt,
    Var,
)
from opl_export.exporter.memory.datafile import DataFile
from opl_export.exporter.memory.packing import globals_of
from opl_export.exporter.optimise.ranges import Ranges
from opl_export.language.keywords import INT, LONG, STRING
from opl_export.problems import Place

_FILL = Native("table:(ADDR({}),{},{})", (INT, INT, STRING))
_LOAD = Native("fetch:(ADDR({}),{},{})", (INT, LONG, INT))
_MOST_ASSIGNED = 12
_LONGEST_TEXT = 90


def table_filler(procs: Sequence[Proc], data: DataFile) -> list[Proc]:
    """Has the top procedure call it first, if there is any need."""
    top = procs[0]
    filler = Proc("tables", top.place, title="The constant tables")
    # An array that lies within another shares its statements.
    tables: dict[Var, dict[int, Plain]] = {}
    for array in globals_of(procs):
        tables.setdefault(array.within or array, {}).update(array.initial)
    blocks = [list(_filling(array, values, top.place, data)) for array, values in tables.items()]
    filler.body = [Scope(top.place, block, Label()) for block in blocks if block]  # a line each
    if not filler.body:
        return []
    select(filler, Ranges([filler]))
    top.body = [Do(top.place, Call(filler)), *top.body]
    return [filler]


def _filling(array: Var, values: dict[int, Plain], place: Place, data: DataFile) -> Iterator[Stmt]:
    wanted = {cell: value for cell, value in sorted(values.items()) if value}
    is_large = array.kind == INT and len(wanted) > _MOST_ASSIGNED
    if is_large and data:
        row = [int(values.get(cell, 0)) for cell in range(min(wanted), max(wanted) + 1)]
        start = Item(array, Const(min(wanted)))
        offset, size = Const(data.add_array(row)), Const(2 * len(row))
        yield Do(place, NativeCall(_LOAD, start, offset, size))
    elif is_large:
        yield from _from_texts(array, wanted, place)
    else:
        for cell, value in wanted.items():
            yield Assign(place, Item(array, Const(cell)), Const(value))


def _from_texts(array: Var, values: dict[int, Plain], place: Place) -> Iterator[Stmt]:
    """OPL has no data statement, so numbers of one width are listed in a string."""
    width = max(len(str(value)) for value in values.values())
    step = _LONGEST_TEXT // (width + 1)
    last = max(values)
    for first in range(min(values), last + 1, step):
        row = (values.get(cell, 0) for cell in range(first, min(first + step, last + 1)))
        text = Const(" ".join(f"{value:0{width}}" for value in row))
        start = Item(array, Const(first))
        yield Do(place, NativeCall(_FILL, start, Const(width), text))
