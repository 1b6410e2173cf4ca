"""Makes objects, arrays and texts, and the words that stand for numbers in a union."""

from opl_export.portable import opl
from opl_export.stdlib.primitives import cold, count, hot, inline, raise_code
from opl_export.stdlib.runtime.chunks import any_cell, claim, small_cell
from opl_export.stdlib.runtime.codes import NO_MEMORY
from opl_export.stdlib.runtime.layout import (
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


def _empty_array() -> int:
    """Marked for good, and never swept."""
    cell = claim(ITEMS)
    opl.POKEL(cell, 1)
    opl.POKEW(opl.UADD(cell, FIELDS), 0)
    return cell


@hot
def allocate(size: int, header: int) -> int:
    return any_cell(size, header)


def cleared(size: int, header: int) -> int:
    """With zeros in its fields, of which it has at most 255 bytes that may be addresses."""
    cell = any_cell(size, header)
    opl.POKE_S(opl.UADD(cell, TRACED), opl.REPT_S(opl.CHR_S(0), min(size - FIELDS, 255)))
    opl.POKEW(opl.UADD(cell, TAG), header)
    return cell


@inline
def new_array(items: int, item_size: int, header: int) -> int:
    size = items * item_size
    if size > LARGEST:
        raise_code(NO_MEMORY)
    size = count(size)
    cell = any_cell(size + ITEMS, header)
    if header:
        if size > 255:
            size = _clear_end(cell, size)
        opl.POKE_S(opl.UADD(cell, ITEMS - 1), opl.REPT_S(opl.CHR_S(0), size))
    opl.POKEW(opl.UADD(cell, FIELDS), items)  # which overflows for too many that take no room
    return cell


@cold
def _clear_end(cell: int, size: int) -> int:
    """Backwards, since each string's length byte falls just before its zeros."""
    while size > 255:
        size = count(size - 255)
        opl.POKE_S(opl.UADD(cell, size + ITEMS - 1), opl.REPT_S(opl.CHR_S(0), 255))
    return count(size)


def new_text(size: int) -> int:
    if size > LARGEST:
        raise_code(NO_MEMORY)
    cell = any_cell(count(size) + ITEMS + 1, STR)
    opl.POKEW(opl.UADD(cell, FIELDS), size)
    opl.POKEB(opl.UADD(cell, ITEMS), size if size < 255 else 255)
    return cell


@inline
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
    cell = small_cell(FIELDS + 8, FLOAT)
    opl.POKEF(opl.UADD(cell, FIELDS), number)
    return cell


def tag_of(word: int) -> int:
    """0 for None and the other values that are no objects."""
    if word & 1:
        return INT
    if word & -LOWEST_ADDRESS:
        return opl.PEEKB(opl.UADD(word, TAG))
    return 0


EMPTY_ARRAY = _empty_array()
