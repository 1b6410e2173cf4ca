"""The averages and spreads of Python's `statistics`."""

from typing import Any

from opl_export.stdlib.modules.collections import Counter as _Counter
from opl_export.stdlib.modules.math import fsum as _fsum
from opl_export.stdlib.modules.math import sqrt as _sqrt


class StatisticsError(ValueError): ...


def _as_given(result: float, values: list[Any]) -> Any:
    """Python keeps to ints where it can."""
    if all(isinstance(value, int) for value in values) and result.is_integer():
        return int(result)
    return result


def mean(data: Any) -> Any:
    values = list(data)
    if not values:
        raise StatisticsError("mean requires at least one data point")
    return _as_given(_fsum(values) / len(values), values)


def fmean(data: Any) -> float:
    values = list(data)
    if not values:
        raise StatisticsError("fmean requires at least one data point")
    return _fsum(values) / len(values)


def median(data: Any) -> Any:
    values = sorted(data)
    if not values:
        raise StatisticsError("no median for empty data")
    middle = len(values) // 2
    return values[middle] if len(values) % 2 else (values[middle - 1] + values[middle]) / 2


def mode(data: Any) -> Any:
    for value, _ in _Counter(iter(data)).most_common(1):
        return value
    raise StatisticsError("no mode for empty data")


def _variance(values: list[Any], is_sample: bool, name: str) -> float:
    count = len(values)
    if count <= is_sample:
        least = "two data points" if is_sample else "one data point"
        raise StatisticsError(f"{name} requires at least {least}")
    total = _fsum(values)
    # Scaled by the count, so that ints give an exact sum.
    squares = _fsum([(float(value) * count - total) ** 2 for value in values])
    return squares / (float(count) * count * (count - is_sample))


def variance(data: Any) -> Any:
    values = list(data)
    return _as_given(_variance(values, True, "variance"), values)


def pvariance(data: Any) -> Any:
    values = list(data)
    return _as_given(_variance(values, False, "pvariance"), values)


def stdev(data: Any) -> float:
    return _sqrt(_variance(list(data), True, "stdev"))


def pstdev(data: Any) -> float:
    return _sqrt(_variance(list(data), False, "pstdev"))
