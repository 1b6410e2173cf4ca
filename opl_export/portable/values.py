"""What exportable Python says about the size and the home of its values."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, SupportsIndex, TypeAlias, TypeVar

Long: TypeAlias = Annotated[int, "32 bits"]
"""A 32-bit integer; a plain `int` has 16. `Long(n)` widens a value."""


@dataclass(frozen=True)
class Capacity:
    """The most that a string or list may hold: `Annotated[str, Capacity(12)]`."""

    size: int


Item = TypeVar("Item", bound=int | str | bytes)


def at_export(function: Callable[[], Iterable[Item]]) -> tuple[Item, ...]:
    """Makes a function's name stand for its result, which the exporter works out on the host."""
    return tuple(function())


class OnDisk(tuple[Item, ...]):
    """A constant table that stays in the app's data file, and costs no memory on the device.

    Each look-up reads the disk. A string or bytes item holds at most 255 bytes. An index
    counts from the start: it cannot be negative, or a slice.
    """

    def __getitem__(self, index: SupportsIndex) -> Item:  # type: ignore[override]
        if index.__index__() < 0:
            raise IndexError("an OnDisk table takes no negative index")
        return super().__getitem__(index)
