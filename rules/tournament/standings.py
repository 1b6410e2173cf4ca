"""A seeded tournament, and what can be said from its result."""

from collections.abc import Iterator, Sequence
from math import sqrt
from statistics import NormalDist
from typing import Any

import numpy as np

from opl_export.problems import Problem
from rules.bangkok.game import MOST_PLAYERS, USUAL_END_SCORE
from rules.levels import Level
from rules.sunshine.table import SEATS
from rules.tournament import bangkok, sunshine

VERSION = 1
BATCH = 20_000
_Z = NormalDist().inv_cdf(0.975)


def levels_named(names: str) -> list[Level]:
    """From a list such as "pub,master"."""
    levels = {level.word: level for level in Level}
    try:
        return [levels[name.strip().lower()] for name in names.split(",")]
    except KeyError as error:
        raise Problem(f"there is no level {error}: choose from {', '.join(levels)}") from None


def wilson_interval(share: float, games: int) -> tuple[float, float]:
    """Holds the true share in 95% of tournaments."""
    extra = _Z**2 / games
    reach = sqrt(extra * (share * (1 - share) + extra / 4))
    middle = share + extra / 2
    return max((middle - reach) / (1 + extra), 0), min((middle + reach) / (1 + extra), 1)


class Tournament:
    """Players keep their seats, and the first turn goes round. A game of Sunshine is one round."""

    def __init__(
        self, game: str, levels: Sequence[Level], seed: int, end_score: int | None = None
    ) -> None:
        most = {"bangkok": MOST_PLAYERS, "sunshine": SEATS}[game]
        if not 2 <= len(levels) <= most:
            raise Problem(f"{game} needs 2 to {most} players, not {len(levels)}")
        if game == "sunshine" and end_score:
            raise Problem("only bangkok has an end score")
        if game == "sunshine" and Level.OF_1994 in levels:
            raise Problem("only bangkok has the level 1994")
        self.game = game
        self.levels = levels
        self.seed = seed
        self.end_score = (end_score or USUAL_END_SCORE) if game == "bangkok" else None
        self.games = 0
        self.losses = np.zeros(len(levels), dtype=int)  # a shared loss counts for each loser
        self._parts = np.zeros(len(levels))  # here it is divided between them
        self._chance = np.random.default_rng(seed)

    def play(self, games: int) -> Iterator[int]:
        """Play on in batches, and yield the size of each."""
        for done in range(0, games, BATCH):
            starters = (self.games + np.arange(min(BATCH, games - done))) % len(self.levels)
            if self.end_score:
                lost = bangkok.play(self.levels, starters, self._chance, self.end_score)
            else:
                lost = sunshine.play(self.levels, starters, self._chance)
            self.games += len(lost)
            self.losses += lost.sum(axis=0)
            self._parts += (lost / lost.sum(axis=1, keepdims=True)).sum(axis=0)
            yield len(lost)

    @property
    def shares(self) -> list[float]:
        return [float(part) / self.games for part in self._parts]

    @property
    def intervals(self) -> list[tuple[float, float]]:
        return [wilson_interval(share, self.games) for share in self.shares]

    def as_json(self) -> dict[str, Any]:
        return {
            "version": VERSION,
            "game": self.game,
            "end_score": self.end_score,
            "games": self.games,
            "seed": self.seed,
            "players": [level.word for level in self.levels],
            "losses": self.losses.tolist(),
            "shares": self.shares,
            "intervals": self.intervals,
        }

    def __str__(self) -> str:
        played = f"games to {self.end_score}" if self.end_score else "rounds"
        lines = [
            f"{self.game.title()}: {self.games:,} {played}, seed {self.seed}; "
            f"an even share is {1 / len(self.levels):.2%}",
            f"{'player':<8}{'losses':>12}{'share':>9}   95% interval",
        ]
        for level, losses, share, (least, most) in zip(
            self.levels, self.losses, self.shares, self.intervals, strict=True
        ):
            lines.append(
                f"{level.word.title():<8}{losses:>12,}{share:>9.2%}   {least:.2%} to {most:.2%}"
            )
        return "\n".join(lines)
