"""How each type of a record's field is kept. A date or a time is its ISO text, which sorts."""

from datetime import date, datetime, time
from typing import Any, NoReturn

from opl_export.stdlib.primitives import fits, head, inline, type_name


def _refuse(value: object, wanted: str) -> NoReturn:
    raise TypeError("this field of a record takes " + wanted + ", not " + type_name(value))


def keep_str(value: Any) -> str:
    if not isinstance(value, str):
        _refuse(value, "str")
    if not fits(value):
        raise ValueError("a field of a record holds 255 characters")
    return head(value)


def keep_int(value: Any) -> int:
    if not isinstance(value, int):
        _refuse(value, "int")
    return value + 0


def keep_float(value: Any) -> float:
    if not isinstance(value, (int, float)):
        _refuse(value, "float")
    return value + 0.0


def keep_bool(value: Any) -> int:
    return 1 if value else 0


def keep_date(value: Any) -> str:
    if not isinstance(value, date) or isinstance(value, datetime):
        _refuse(value, "date")
    return head(value.isoformat())


def keep_time(value: Any) -> str:
    if not isinstance(value, time):
        _refuse(value, "time")
    return head(value.isoformat())


def keep_date_or_none(value: Any) -> str:
    return "" if value is None else keep_date(value)


def keep_time_or_none(value: Any) -> str:
    return "" if value is None else keep_time(value)


def restore_date_or_none(kept: str) -> date | None:
    return date.fromisoformat(kept) if kept else None


def restore_time_or_none(kept: str) -> time | None:
    return time.fromisoformat(kept) if kept else None


@inline
def restore_str(kept: str) -> str:
    return kept


@inline
def restore_int(kept: int) -> int:
    return kept


@inline
def restore_float(kept: float) -> float:
    return kept


@inline
def restore_bool(kept: int) -> bool:
    return kept != 0


@inline
def restore_date(kept: str) -> date:
    return date.fromisoformat(kept)


@inline
def restore_time(kept: str) -> time:
    return time.fromisoformat(kept)
