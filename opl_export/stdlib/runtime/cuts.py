"""The steps of `a, b = text.split(",")`, which the compiler writes out with no list."""

from typing import NoReturn

from opl_export.portable import opl
from opl_export.stdlib.primitives import cold, inline


@inline
def before(text: str, at: int) -> str:
    return opl.LEFT_S(text, at - 1)


@inline
def after(text: str, at: int, size: int) -> str:
    return opl.MID_S(text, at + size, 255)


@cold
def too_few(wanted: int, found: int) -> NoReturn:
    raise ValueError(f"not enough values to unpack (expected {wanted}, got {found})")


@cold
def too_many(wanted: int) -> NoReturn:
    raise ValueError(f"too many values to unpack (expected {wanted})")
