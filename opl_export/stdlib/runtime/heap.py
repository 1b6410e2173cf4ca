"""Objects in OPL's heap, and the collector that frees them: mark, then sweep."""

from opl_export.portable import opl
from opl_export.stdlib.primitives import count, inline, raise_code
from opl_export.stdlib.runtime.codes import NO_MEMORY
from opl_export.stdlib.runtime.layout import (
    ARRAY,
    FIELDS,
    FLOAT,
    INT,
    ITEMS,
    LARGEST,
    LOWEST_ADDRESS,
    SMALL_INTS,
    STR,
    TAG,
    TRACED,
)

_STACK_SIZE = 256
_MOST_GARBAGE = 24000

newest = 0
budget = 6000
"""The bytes that may still be allocated before a collection is due."""
roots = opl.UADD(0, 0)  # a plain 0 would be a constant, as only the compiler's code changes it
"""The newest array of roots. Its first item is the address of the one before."""
_is_incomplete = False


def _cell(size: int) -> int:
    cell = opl.ALLOC(size)
    if cell == 0:
        raise_code(NO_MEMORY)
    return cell


def _empty_array() -> int:
    """Marked for good, and never swept."""
    cell = _cell(ITEMS)
    opl.POKEL(cell, 1)
    opl.POKEW(opl.UADD(cell, FIELDS), 0)
    return cell


@inline
def made(size: int, header: int) -> int:
    global newest, budget
    cell = opl.ALLOC(size)
    if cell == 0:
        raise_code(NO_MEMORY)
    budget -= size
    opl.POKEW(cell, newest)
    opl.POKEW(opl.UADD(cell, TAG), header)
    newest = cell
    return cell


def allocate(size: int, header: int) -> int:
    return made(size, header)


def cleared(size: int, header: int) -> int:
    """With zeros in its fields, of which it has at most 255 bytes that may be addresses."""
    cell = made(size, header)
    opl.POKE_S(opl.UADD(cell, TRACED), opl.REPT_S(opl.CHR_S(0), min(size - FIELDS, 255)))
    opl.POKEW(opl.UADD(cell, TAG), header)
    return cell


def new_array(items: int, item_size: int, header: int) -> int:
    if items > LARGEST or count(items) * item_size > LARGEST:
        raise_code(NO_MEMORY)
    size = count(items * item_size)
    cell = made(size + ITEMS, header)
    if header:
        # From the end, since each string's length byte falls just before its zeros.
        while size > 255:
            size -= 255
            opl.POKE_S(opl.UADD(cell, size + ITEMS - 1), opl.REPT_S(opl.CHR_S(0), 255))
        opl.POKE_S(opl.UADD(cell, ITEMS - 1), opl.REPT_S(opl.CHR_S(0), size))
    opl.POKEW(opl.UADD(cell, FIELDS), items)
    return cell


def new_text(size: int) -> int:
    if size > LARGEST:
        raise_code(NO_MEMORY)
    cell = made(count(size) + ITEMS + 1, STR)
    opl.POKEW(opl.UADD(cell, FIELDS), size)
    opl.POKEB(opl.UADD(cell, ITEMS), size if size < 255 else 255)
    return cell


def size_of(cell: int) -> int:
    return opl.PEEKW(opl.UADD(cell, FIELDS))


def forget(at: int, items: int) -> None:
    while items:
        items -= 1
        opl.POKEW(opl.UADD(at, count(items + items)), 0)


def boxed_int(number: int, tag: int) -> int:
    cell = allocate(FIELDS + 4, tag)
    opl.POKEL(opl.UADD(cell, FIELDS), number)
    return cell


def from_int(number: int) -> int:
    if -SMALL_INTS < number < SMALL_INTS:
        return number + number + 1
    return boxed_int(number, INT)


def to_int(word: int) -> int:
    if word & 1:
        return word >> 1
    return opl.PEEKL(opl.UADD(word, FIELDS))


def from_float(number: float) -> int:
    cell = made(FIELDS + 8, FLOAT)
    opl.POKEF(opl.UADD(cell, FIELDS), number)
    return cell


def tag_of(word: int) -> int:
    """0 for None and the other values that are no objects."""
    if word & 1:
        return INT
    if word & -LOWEST_ADDRESS:
        return opl.PEEKB(opl.UADD(word, TAG))
    return 0


def _mark(at: int, left: int) -> None:
    """All that these words lead to, depth first. What the stack cannot hold is found later."""
    global _is_incomplete
    depth = 0
    while True:
        while left:
            cell = opl.PEEKW(at)
            at = opl.UADD(at, 2)
            left = count(left - 1)
            if cell & -LOWEST_ADDRESS and (cell | opl.PEEKW(cell)) & 1 == 0:
                opl.POKEW(cell, opl.PEEKW(cell) | 1)
                inner = opl.PEEKB(opl.UADD(cell, TRACED))
                if inner:
                    if left and depth == _STACK_SIZE:
                        _is_incomplete = True
                    elif left:
                        opl.POKEW(opl.UADD(_STACK, depth), at)
                        opl.POKEW(opl.UADD(_STACK, depth + 2), left)
                        depth = count(depth + 4)
                    at = opl.UADD(cell, ITEMS if inner == ARRAY else FIELDS)
                    left = size_of(cell) if inner == ARRAY else inner
        if depth == 0:
            return
        depth = count(depth - 4)
        at = opl.PEEKW(opl.UADD(_STACK, depth))
        left = opl.PEEKW(opl.UADD(_STACK, depth + 2))


def _mark_again() -> None:
    cell = newest
    while cell:
        inner = opl.PEEKB(opl.UADD(cell, TRACED))
        if opl.PEEKW(cell) & 1:
            at = opl.UADD(cell, ITEMS if inner == ARRAY else FIELDS)
            _mark(at, size_of(cell) if inner == ARRAY else inner)
        cell = opl.PEEKW(cell) & -2


def _sweep() -> None:
    global newest
    cell = newest
    kept = 0
    while cell:
        older = opl.PEEKW(cell)
        if older & 1:
            older &= -2
            opl.POKEW(cell, older)
            kept = cell
        else:
            opl.FREEALLOC(cell)
            if kept:
                opl.POKEW(kept, older)
            else:
                newest = older
        cell = older


def collect() -> None:
    global budget, _is_incomplete
    array = roots
    while array:
        _mark(opl.UADD(array, 2), count(opl.PEEKW(opl.USUB(array, 2)) - 1))
        array = opl.PEEKW(array)
    while _is_incomplete:
        _is_incomplete = False
        _mark_again()
    _sweep()
    # A third of the largest gap, so that calls and large objects still find room.
    size = _MOST_GARBAGE
    gap = opl.ALLOC(size)
    while gap == 0 and size > 200:
        size -= size >> 2
        gap = opl.ALLOC(size)
    if gap:
        opl.FREEALLOC(gap)
    budget = size // 3


_STACK = _cell(_STACK_SIZE)
EMPTY_ARRAY = _empty_array()
