"""Marks the objects that are in use. `chunks` reuses the cells of the others."""

from opl_export.portable import opl
from opl_export.stdlib.primitives import count
from opl_export.stdlib.runtime import chunks
from opl_export.stdlib.runtime.layout import ARRAY, FIELDS, ITEMS, LOWEST_ADDRESS, MARK, TRACED

_STACK_SIZE = 256
_LEAST_GARBAGE = 7000
_SOON = 1500
_LEAST_HOLE = 400  # a smaller one serves few procedures
_FOR_CALLS = 5000  # bytes of OPL's heap that garbage should leave to procedures

roots = opl.UADD(0, 0)  # a plain 0 would be a constant, as only the compiler's code changes it
"""The newest array of roots. Its first item is the address of the one before."""
_is_incomplete = False
_live = 0
"""The bytes that have been marked in the chunks."""


def _mark(at: int, end: int) -> None:
    """All that these words lead to, depth first. What the stack cannot hold is found later."""
    global _is_incomplete, _live
    depth = 0
    while True:
        while at != end:
            cell = opl.PEEKW(at)
            at = opl.UADD(at, 2)
            if cell & -LOWEST_ADDRESS and (cell | (size := opl.PEEKW(cell))) & MARK == 0:
                opl.POKEW(cell, size | MARK)
                _live += size
                inner = opl.PEEKB(opl.UADD(cell, TRACED))
                if inner:
                    if at == end:
                        pass
                    elif depth == _STACK_SIZE:
                        _is_incomplete = True
                    else:
                        opl.POKEW(opl.UADD(_STACK, depth), at)
                        opl.POKEW(opl.UADD(_STACK, depth + 2), end)
                        depth = count(depth + 4)
                    at = opl.UADD(cell, FIELDS)
                    if inner == ARRAY:
                        inner = count(opl.PEEKW(at))
                        at = opl.UADD(cell, ITEMS)
                    end = opl.UADD(at, count(inner + inner))
        if depth == 0:
            return
        depth = count(depth - 4)
        at = opl.PEEKW(opl.UADD(_STACK, depth))
        end = opl.PEEKW(opl.UADD(_STACK, depth + 2))


def _mark_inside(cell: int) -> None:
    if opl.PEEKW(cell) & MARK:
        at, inner = opl.UADD(cell, FIELDS), opl.PEEKB(opl.UADD(cell, TRACED))
        if inner == ARRAY:
            at, inner = opl.UADD(cell, ITEMS), opl.PEEKW(at)
        _mark(at, opl.UADD(at, count(inner + inner)))


def _mark_again() -> None:
    chunk = chunks.first
    while chunk:
        cell = opl.UADD(chunk, 2)
        while opl.PEEKW(cell) != chunks.END:
            _mark_inside(cell)
            cell = opl.UADD(cell, opl.PEEKW(cell) & ~MARK)
        chunk = opl.PEEKW(chunk)
    outer = chunks.large
    while outer:
        _mark_inside(opl.UADD(outer, 2))
        outer = opl.PEEKW(outer)


def _mark_roots() -> None:
    array = roots
    while array:
        _mark(opl.UADD(array, 2), opl.UADD(array, 2 * opl.PEEKW(opl.USUB(array, 2))))
        array = opl.PEEKW(array)


def _room_for(size: int) -> int:
    """As much of it as OPL's heap could give. The pieces are chained while they are counted."""
    missing, piece, held = size, size, 0
    while piece >= _LEAST_HOLE:
        if gap := opl.ALLOC(piece):
            opl.POKEW(gap, held)
            held, missing = gap, count(missing - piece)
            piece = min(piece, missing)
        else:
            piece >>= 1
    while held:
        gap, held = held, opl.PEEKW(held)
        opl.FREEALLOC(gap)
    return size - missing


def collect() -> None:
    """It is next due after as much garbage as there is in use, if there is room for that."""
    global _is_incomplete, _live
    chunks.finish_sweep()
    _live = 0
    _mark_roots()
    while _is_incomplete:
        _is_incomplete = False
        _mark_roots()
        _mark_again()
    chunks.sweep_large()
    free = chunks.total - _live
    wanted = min(_live + _LEAST_GARBAGE, 24000)
    spare = _room_for(wanted + _FOR_CALLS) - _FOR_CALLS  # large objects cannot use what is free
    more = min(max(wanted - free, 0), spare)
    chunks.allow(max(free - 1000 + more, free >> 2), max(spare, _SOON))


def idle() -> None:
    """Before a wait for a key, when nobody notices the pause."""
    if chunks.budget < _SOON:
        opl.gUPDATE()
        collect()


_STACK = chunks.claim(_STACK_SIZE)
