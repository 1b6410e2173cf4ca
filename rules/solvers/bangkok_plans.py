"""Boil the solved games down to what the device can afford.

A plan ranks the places of a turn, and so is a whole policy for it. A map names the best plan for
each pair of points to go: the mover's, and those of the opponent who is nearest to losing.
"""

from dataclasses import dataclass, field

import numpy as np

from rules.bangkok.places import AIMS, HIGHEST_AIM, MOST_TO_GO, STRIDE
from rules.bangkok.turn import DICE
from rules.dice import FACES
from rules.levels import Level
from rules.solvers import bangkok_duel, bangkok_trio
from rules.solvers.arrays import Floats, Ints
from rules.solvers.bangkok_turn import (
    GAINS,
    TOTALS,
    best_values,
    gain_chances,
    gains_of,
    greedy,
    sums_kept,
)
from rules.tables import Tables

DUEL_PLANS = 18
CROWD_PLANS = 26
REFITS = 4
SPREAD = 12  # points: how quickly a gap between two scores becomes unlikely
TIE_BREAK = 1e-7  # of plans that are equally good, take the one that gains most
DIGITS = 11  # values that agree so far are equal, whatever the machine's rounding

_MINE, _THEIRS = np.indices((MOST_TO_GO,) * 2).reshape(2, -1) + 1
_LEFT, _KEPT = np.array([(left, kept) for left in range(DICE) for kept in sums_kept(left)]).T
_PLACES = STRIDE * _LEFT + _KEPT


@dataclass
class Plans:
    ranks: list[Ints] = field(default_factory=list)
    gains: list[Floats] = field(default_factory=list)

    def add(self, worth: Floats) -> None:
        """Add the plan that makes the most of the worth of each gain."""
        worth = (worth - worth[0]) / (worth[-1] - worth[0]) + TIE_BREAK * GAINS
        values = best_values(gain_chances() @ worth[:, None])[:DICE, :, 0].round(DIGITS)
        ranks = np.unique(values, return_inverse=True)[1].reshape(values.shape)
        self.ranks.append(ranks)
        self.gains.append(gains_of(greedy(ranks[..., None]))[0])

    def best(self, worths: Floats) -> Ints:
        """The best plan for each position of [gain, position]."""
        plans: Ints = (np.array(self.gains) @ worths).round(DIGITS).argmax(axis=0)
        return plans

    def fit(self, worths: Floats, count: int) -> None:
        """Add plans where most is lost, then fit each new plan to the positions that use it."""
        first = len(self.ranks)
        worths = worths * np.exp(-abs(_MINE - _THEIRS) / SPREAD)
        perfect = best_values(gain_chances() @ worths)[DICE, 0]
        for _ in range(count):
            lost = perfect - (np.array(self.gains) @ worths).max(axis=0)
            self.add(worths[:, lost.argmax()])
        for _ in range(REFITS):
            used = self.best(worths)
            del self.ranks[first:], self.gains[first:]
            for plan in np.unique(used[used >= first]):
                self.add(worths[:, used == plan].sum(axis=1))


def _crowd_worths(good: Floats) -> Floats:
    """From the game of three, averaged over where the third player sits and stands."""
    shares = bangkok_trio.solve(good, MOST_TO_GO)
    gaps = np.arange(3 * SPREAD)
    weights = np.exp(-gaps / SPREAD)
    worths = np.zeros((len(GAINS), len(_MINE)))
    for gap, weight in zip(gaps, weights / weights.sum() / 2, strict=True):
        third = np.minimum(_THEIRS + gap, MOST_TO_GO)
        worths += weight * bangkok_trio.prospects(shares, _MINE, _THEIRS, third)
        worths += weight * bangkok_trio.prospects(shares, _MINE, third, _THEIRS)
    return worths


def _reach() -> list[int]:
    """In thousandths, the best chance of each aim from each place."""
    aims = np.array(AIMS)
    values = best_values((TOTALS[:, None] >= aims).astype(float))
    reach = np.zeros(_PLACES.max() + len(AIMS), dtype=int)
    reach[_PLACES[:, None] + HIGHEST_AIM - aims] = np.rint(
        1000 * values[_LEFT, _KEPT].round(DIGITS)
    )
    return list(map(int, reach))


def _by_place(ranks: Ints) -> bytes:
    row = np.zeros(_PLACES.max() + 1, dtype=np.uint8)
    row[_PLACES] = ranks[_LEFT, _KEPT]
    return row.tobytes()


def _pub_ranks() -> Ints:
    """All sixes, else the highest die: give away the fewest points, and then keep the most dice."""
    left, kept = np.indices((DICE, len(TOTALS)))
    return (kept + FACES * left) * DICE - left


def tables() -> Tables:
    plans = Plans()
    plans.add(GAINS.astype(float))
    duel = bangkok_duel.prospects(bangkok_duel.solve(MOST_TO_GO), _MINE, _THEIRS)
    crowd = _crowd_worths(plans.gains[0])
    plans.fit(duel, DUEL_PLANS)
    plans.fit(crowd, CROWD_PLANS)
    maps = Level.GOOD + np.concatenate([plans.best(duel), plans.best(crowd)])
    return {
        "plans": [_by_place(ranks) for ranks in (_pub_ranks(), *plans.ranks)],
        "maps": [bytes(row) for row in maps.reshape(-1, MOST_TO_GO).tolist()],
        "reach": _reach(),
    }
