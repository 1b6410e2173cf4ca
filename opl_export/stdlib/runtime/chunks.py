"""Hands out the cells of objects, from chunks of OPL's heap.

Every call of a procedure walks the holes in OPL's heap, so only large objects get a cell of it
each. A chunk has the address of the next one, cells without gaps, and END. Sweeping is lazy: when
a run of dead cells is used up, `_refill` finds the next, and takes the marks off what it passes.
"""

from opl_export.portable import opl
from opl_export.stdlib.primitives import cold, count, inline, raise_code
from opl_export.stdlib.runtime.codes import NO_MEMORY
from opl_export.stdlib.runtime.layout import MARK, SMALL, TAG

END = MARK
"""As if a marked cell had no size."""
_CHUNK, _LEAST_CHUNK = 6000, 1000
_RUN = 400  # a longer one would make a pause, and be late to ask for a collection

budget = 11000
"""The bytes that may still be handed out before a collection is due."""
_spare = 17000
"""Likewise, the bytes that may be taken from OPL's heap, where procedures need room too."""
total = 0
large = 0
"""The newest large object's cell, which starts with the address of the one before."""
_base = 0
_room = 0
"""The run in hand starts at `_base`, and is filled from its end."""


def claim(size: int) -> int:
    cell = opl.ALLOC(size)
    if cell == 0:
        raise_code(NO_MEMORY)
    return cell


@inline
def _spend(size: int) -> None:
    global _spare, budget
    _spare -= size
    if _spare < 0:
        budget = -1


def _new_chunk() -> int:
    global total
    size = count(max(min(_spare, _CHUNK), _LEAST_CHUNK)) & -2
    while (chunk := opl.ALLOC(size + 4)) == 0:
        size = count(size >> 1) & -2
        if size < SMALL:
            raise_code(NO_MEMORY)
    opl.POKEW(chunk, 0)
    opl.POKEW(opl.UADD(chunk, 2), size)
    opl.POKEW(opl.UADD(chunk, size + 2), END)
    total += size
    _spend(size)
    return chunk


@cold
def _refill(size: int) -> None:
    global _base, _room, _chunk, _cursor, budget
    if _room + size:
        opl.POKEW(_base, _room + size)
    while True:
        at = _cursor
        word = opl.PEEKW(at)
        while word & MARK and word != END:
            opl.POKEW(at, word & ~MARK)
            at = opl.UADD(at, word & ~MARK)
            word = opl.PEEKW(at)
        run = 0
        while word & MARK == 0 and run < _RUN:
            run = count(run + count(word))
            word = opl.PEEKW(opl.UADD(at, run))
        if run > 2 * _RUN:
            opl.POKEW(opl.UADD(at, _RUN), run - _RUN)
            run = _RUN
        _cursor = opl.UADD(at, run)
        budget -= run
        if run >= size:
            _base, _room = at, count(run - size)
            return
        if run:
            opl.POKEW(at, run)
        else:
            if opl.PEEKW(_chunk) == 0:
                opl.POKEW(_chunk, _new_chunk())
            _chunk = opl.PEEKW(_chunk)
            _cursor = opl.UADD(_chunk, 2)


@inline
def small_cell(size: int, header: int) -> int:
    """The size is even, and at most SMALL."""
    global _room
    _room = count(_room) - count(size)
    if _room < 0:
        _refill(size)
    cell = opl.UADD(_base, _room)
    opl.POKEW(cell, size)
    opl.POKEW(opl.UADD(cell, TAG), header)
    return cell


@cold
def large_cell(size: int, header: int) -> int:
    global large, budget
    outer = claim(count(size) + 2)
    opl.POKEW(outer, large)
    large = outer
    budget -= size
    _spend(size)
    opl.POKEW(opl.UADD(outer, 2), 0)
    opl.POKEW(opl.UADD(outer, 2 + TAG), header)
    return opl.UADD(outer, 2)


@inline
def any_cell(size: int, header: int) -> int:
    return large_cell(size, header) if size > SMALL else small_cell((size + 1) & -2, header)


def finish_sweep() -> None:
    """Leaves every cell with its size and no mark, and the next sweep at its start."""
    global _room, _chunk, _cursor
    if _room:
        opl.POKEW(_base, _room)
    at, chunk = _cursor, _chunk
    while chunk:
        while (word := opl.PEEKW(at)) != END:
            opl.POKEW(at, word & ~MARK)
            at = opl.UADD(at, word & ~MARK)
        chunk = opl.PEEKW(chunk)
        at = opl.UADD(chunk, 2)
    _room, _chunk, _cursor = 0, first, opl.UADD(first, 2)


def sweep_large() -> None:
    global large
    outer, kept = large, 0
    while outer:
        older = opl.PEEKW(outer)
        if opl.PEEKW(opl.UADD(outer, 2)):
            opl.POKEW(opl.UADD(outer, 2), 0)
            kept = outer
        else:
            opl.FREEALLOC(outer)
            if kept:
                opl.POKEW(kept, older)
            else:
                large = older
        outer = older


def allow(size: int, from_opl: int) -> None:
    global budget, _spare
    budget, _spare = size, from_opl


def _first_chunk() -> int:
    """The system takes 70 ms each time that the process grows, so it is made to grow at once."""
    if room := opl.ALLOC(3 * _CHUNK):
        opl.FREEALLOC(room)
    return _new_chunk()


first = _first_chunk()
_chunk = first
_cursor = opl.UADD(first, 2)
