"""Python's `copy`. Numbers, texts, functions and the members of an enum are their own copies."""

from typing import Any

from opl_export.stdlib.primitives import blank, copy_fields, is_record, like, refuse, word
from opl_export.stdlib.runtime.files import TextFile
from opl_export.stdlib.runtime.iterators import Generator


def _blank(old: Any) -> Any:
    if isinstance(old, (Generator, TextFile)):
        refuse("a generator or a file cannot be copied", "make a list of it")
    return blank(old)


def _fill(old: Any, new: Any, copy_of: Any) -> Any:
    """A container's arrays are part of it, so it has them copied too."""
    copy_fields(old, new, copy_of)
    if hasattr(new, "_copy_items"):
        new._copy_items(copy_of)
    return new


def _same(value: Any) -> Any:
    return value


def copy(x: Any) -> Any:
    if isinstance(x, (tuple, frozenset)) and type(x) in (tuple, frozenset):
        return x
    return _fill(x, _blank(x), _same) if is_record(x) else x


class _Memo:
    """What has been copied, by its address, so that what was shared is shared in the copy."""

    def __init__(self) -> None:
        self._copies: dict[int, int] = {}

    def __call__(self, old: Any) -> Any:
        if not is_record(old):
            return old
        known = self._copies.get(word(old), 0)
        if known:
            return like(old, known)
        new = _blank(old)
        self._copies[word(old)] = word(new)
        return _fill(old, new, self)


def deepcopy(x: Any) -> Any:
    return _Memo()(x)
