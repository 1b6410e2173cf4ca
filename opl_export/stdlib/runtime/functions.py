"""Python's built-in functions."""

from collections.abc import Iterator
from typing import Any

from opl_export.stdlib.primitives import has_arity, inline, type_name
from opl_export.stdlib.runtime.formatting import in_base
from opl_export.stdlib.runtime.indexing import integer
from opl_export.stdlib.runtime.lists import List
from opl_export.stdlib.runtime.missing import MISSING, Missing


@inline
def abs(value: Any, /) -> Any:
    if isinstance(value, (int, float)):
        return -value if value < 0 else value + 0
    if hasattr(value, "__abs__"):
        return value.__abs__()
    raise TypeError("bad operand type for abs(): '" + type_name(value) + "'")


def all(items: Any, /) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def any(items: Any, /) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def _prefixed(number: int, base: int, prefix: str) -> str:
    return ("-" + prefix if number < 0 else prefix) + in_base(number, base)


def bin(number: int, /) -> str:
    return _prefixed(integer(number), 2, "0b")


def oct(number: int, /) -> str:
    return _prefixed(integer(number), 8, "0o")


def hex(number: int, /) -> str:
    return _prefixed(integer(number), 16, "0x")


def divmod(left: Any, right: Any, /) -> Any:
    return left // right, left % right


def enumerate(iterable: Any, start: int = 0) -> Iterator[tuple[int, Any]]:
    number = integer(start) + 0
    for item in iterable:
        yield number, item
        number += 1


def filter(test: Any, items: Any, /) -> Iterator[Any]:
    for item in items:
        if test is None:
            if item:
                yield item
        elif test(item):
            yield item


def format(value: Any, spec: str = "", /) -> Any:
    return value.__format__(spec)


def map(function: Any, items: Any, /, *others: Any) -> Iterator[Any]:
    if has_arity(others, 0):
        for item in items:
            yield function(item)
    else:
        for row in zip(items, *others):
            yield function(*row)


def max(first: Any, /, *others: Any, key: Any = None, default: Any = MISSING) -> Any:
    if has_arity(others, 0):
        return _extreme(first, key, default, True)
    return _extreme((first, *others), key, default, True)


def min(first: Any, /, *others: Any, key: Any = None, default: Any = MISSING) -> Any:
    if has_arity(others, 0):
        return _extreme(first, key, default, False)
    return _extreme((first, *others), key, default, False)


def _extreme(items: Any, key: Any, default: Any, largest: bool) -> Any:
    best: Any
    record: Any
    found = False
    for item in items:
        score = item if key is None else key(item)
        if not found or (score > record if largest else score < record):  # noqa: F821
            best = item
            record = score
            found = True
    if found:
        return best
    if isinstance(default, Missing):
        raise ValueError(("max" if largest else "min") + "() arg is an empty sequence")
    return default


def pow(base: Any, exp: Any, mod: int | None = None) -> Any:
    if mod is None:
        return base**exp
    if not (isinstance(base, int) and isinstance(exp, int) and isinstance(mod, int)):
        raise TypeError("pow() 3rd argument not allowed unless all arguments are integers")
    if mod == 0:
        raise ValueError("pow() 3rd argument cannot be 0")
    size = abs(mod)
    base = base % size if exp >= 0 else _inverse(base % size, size)
    exp = abs(exp)
    power = 1 % size
    while exp:
        if exp & 1:
            power = _product(power, base, size)
        base = _product(base, base, size)
        exp >>= 1
    return power + mod if mod < 0 < power else power


def _product(left: int, right: int, mod: int) -> int:
    """left * right % mod, without leaving 32 bits."""
    if mod <= 46340:
        return left * right % mod
    total = 0
    while right:
        if right & 1:
            total = (total - mod + left) % mod
        left = (left - mod + left) % mod
        right >>= 1
    return total


def _inverse(value: int, mod: int) -> int:
    rest, factor, other = mod, 1, 0
    while rest:
        factor, other = other, factor - value // rest * other
        value, rest = rest, value % rest
    if value != 1:
        raise ValueError("base is not invertible for the given modulus")
    return factor % mod


def reversed(items: Any, /) -> Any:
    if hasattr(items, "__reversed__"):
        return items.__reversed__()
    if hasattr(items, "__getitem__"):
        return _backwards(items, len(items))
    raise TypeError("'" + type_name(items) + "' object is not reversible")


def _backwards(items: Any, at: int) -> Iterator[Any]:
    while at:
        at -= 1
        yield items[at]


def round(number: Any, ndigits: int | None = None) -> Any:
    if not hasattr(number, "__round__"):
        raise TypeError("type " + type_name(number) + " doesn't define __round__ method")
    return number.__round__() if ndigits is None else number.__round__(ndigits)


def sorted(items: Any, /, *, key: Any = None, reverse: Any = None) -> List:
    made = List(items)
    made.sort(key=key, reverse=reverse)
    return made


def sum(items: Any, /, start: Any = 0) -> Any:
    if isinstance(start, str):
        raise TypeError("sum() can't sum strings [use ''.join(seq) instead]")
    total = start
    for item in items:
        total = total + item
    return total


def zip(*columns: Any, strict: Any = None) -> Iterator[Any]:
    """A known number of columns gives tuples that keep the type of each."""
    if has_arity(columns, 2):
        return _pairs(columns[0], iter(columns[1]), strict, 2)
    if has_arity(columns, 3):
        pairs = _pairs(columns[0], iter(columns[1]), strict, 2)
        return ((a, b, c) for (a, b), c in _pairs(pairs, iter(columns[2]), strict, 3))
    if has_arity(columns, 4):
        triples = zip(columns[0], columns[1], columns[2], strict=strict)
        return ((a, b, c, d) for (a, b, c), d in _pairs(triples, iter(columns[3]), strict, 4))
    return _rows([iter(column) for column in columns], strict)


def _pairs(lefts: Any, rights: Iterator[Any], strict: Any, number: int) -> Iterator[Any]:
    for left in lefts:
        for right in rights:
            yield left, right
            break
        else:
            if strict is not None and strict:
                raise _uneven(number, "shorter")
            return
    if strict is not None and strict:
        for _ in rights:
            raise _uneven(number, "longer")


def _rows(columns: list[Iterator[Any]], strict: Any) -> Iterator[Any]:
    while columns:
        row = []
        for column in columns:
            for item in column:
                row.append(item)
                break
            else:
                if strict is not None and strict:
                    _check_ended(columns, len(row))
                return
        yield tuple(row)


def _check_ended(columns: list[Iterator[Any]], ended: int) -> None:
    if ended:
        raise _uneven(ended + 1, "shorter")
    for at in range(1, len(columns)):
        for _ in columns[at]:
            raise _uneven(at + 1, "longer")


def _uneven(number: int, how: str) -> ValueError:
    others = " 1" if number == 2 else f"s 1-{number - 1}"
    return ValueError(f"zip() argument {number} is {how} than argument{others}")


def ascii(value: Any, /) -> str:
    text = ""
    for char in repr(value):
        code = ord(char)
        if code < 128:
            text += char
        elif code < 256:
            text += "\\x" + in_base(code, 16)
        else:
            text += "\\u" + in_base(code, 16).zfill(4)
    return text
