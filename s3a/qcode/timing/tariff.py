"""What each term costs on one machine."""

import csv
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

from s3a.device.models import Model

COSTS = Path(__file__).with_name("costs.csv")  # microseconds; `tools.timing fit` writes it
_TALLY_BITS = 64


@cache
def costs_of(model: Model) -> dict[str, int]:
    """Nanoseconds, by term."""
    with COSTS.open(encoding="ascii", newline="") as file:
        return {row["term"]: round(float(row[model.name]) * 1000) for row in csv.DictReader(file)}


def kind_of(term: str) -> str:
    return term.partition(":")[0]


class Tariff(defaultdict[str, int]):
    """A *price* for each term: a whole number of nanoseconds."""

    def __init__(self, costs: Mapping[str, int]) -> None:
        super().__init__(int, costs)

    def nanoseconds(self, price: int) -> int:
        return price

    def seconds(self, price: int) -> float:
        return self.nanoseconds(price) / 1e9


class ItemisedTariff(Tariff):
    """Its prices also hold tallies, each in 64 bits of its own above the nanoseconds.

    So a sum of prices says what it is made of, and the code that adds them up need not care.
    `item` is given a term and its cost, and says which tally it adds to, and how much.
    """

    def __init__(
        self, costs: Mapping[str, int], item: Callable[[str, int], tuple[str, int]]
    ) -> None:
        super().__init__({})
        self._costs, self._item = costs, item
        self._shifts: dict[str, int] = {}

    def __missing__(self, term: str) -> int:
        cost = self._costs.get(term, 0)
        tally, amount = self._item(term, cost)
        shift = self._shifts.setdefault(tally, (len(self._shifts) + 1) * _TALLY_BITS)
        self[term] = cost | amount << shift
        return self[term]

    def nanoseconds(self, price: int) -> int:
        return price & (1 << _TALLY_BITS) - 1

    def tallies(self, price: int) -> dict[str, int]:
        found = {name: self.nanoseconds(price >> shift) for name, shift in self._shifts.items()}
        return {name: amount for name, amount in found.items() if amount}
