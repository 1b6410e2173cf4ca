"""Sunshine for two, exactly: one bout, and the whole round.

A position is the cards of the bout's starter and of the other player; the rest are in the stock.
A value is the starter's chance not to lose the round.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from rules.solvers.arrays import Floats, Ints
from rules.solvers.sunshine_turn import best_values, endings, greedy, within
from rules.sunshine.hands import ALL_CARDS, CARDS, Hand
from rules.sunshine.options import HANDS
from rules.sunshine.table import NOBODY, Table
from rules.sunshine.turn import MOST_TRIES

POSITIONS = [
    (starter, other)
    for starter in range(ALL_CARDS)
    for other in range(ALL_CARDS)
    if starter + other <= ALL_CARDS
]
LIMITS = range(1, MOST_TRIES + 1)
TOLERANCE = 1e-11
STAYS_HIGH = np.triu(np.ones((HANDS, HANDS)))
"""[second hand, first hand]: 1 where the starter is not low."""
NOT_LOW = np.broadcast_to(STAYS_HIGH[..., None], (HANDS, HANDS, len(POSITIONS)))
"""The outcomes of a bout that is played only so as not to be low."""


@dataclass(frozen=True)
class Strategy:
    """How a player's turns end, in each position."""

    first: Floats  # [tries - 1, hand, position]
    second: Floats  # [limit - 1, hand, the starter's hand, position]


def table_at(starter: int, other: int) -> Table:
    """The start of a bout between seats 0 and 1, which hold these cards."""
    table = Table(stock=ALL_CARDS - starter - other)
    for seat, cards in zip(table.seats, (starter, other), strict=False):
        seat.playing = True
        seat.cards = cards
    table.begin_bout()
    return table


@cache
def _next_positions() -> Ints:
    """[second hand, first hand, position], seen by low. One past the last means that low lost."""
    after = np.zeros((2, max(CARDS) + 1, len(POSITIONS)), dtype=int)
    for position, held in enumerate(POSITIONS):
        for low in range(2):
            for cards in set(CARDS):
                table = table_at(*held)
                table.player, table.low, table.high = NOBODY, low, 1 - low
                table.seats[1 - low].hand = Hand(CARDS.index(cards))
                table.settle()
                now = table.seats[low].cards, table.seats[1 - low].cards
                over = table.loser != NOBODY
                after[low, cards, position] = len(POSITIONS) if over else POSITIONS.index(now)
    high = np.indices((HANDS, HANDS)).max(axis=0)
    positions: Ints = after[STAYS_HIGH.astype(int), np.array(CARDS)[high]]
    return positions


def outcomes(mine: Floats, theirs: Floats) -> Floats:
    """[second hand, first hand, position], from the values with each player as the next starter."""
    after = _next_positions()
    stays_high = STAYS_HIGH[..., None] > 0
    return np.where(stays_high, 1 - np.append(theirs, 0)[after], np.append(mine, 0)[after])


def second_endings(options: Ints) -> Floats:
    """[limit - 1, hand, aim], if the options depend only on the tries that are left."""
    return np.array([endings(options[MOST_TRIES - limit :]).sum(axis=0) for limit in LIMITS])


def best_second(outcome: Floats) -> Floats:
    options = greedy(best_values(within(MOST_TRIES, -outcome.reshape(HANDS, -1))))
    return second_endings(options).reshape(MOST_TRIES, *outcome.shape)


def first_worth(second: Floats, outcome: Floats) -> Floats:
    """[tries - 1, hand, position]"""
    worth: Floats = np.einsum("lshp,shp->lhp", second, outcome)
    return worth


def best_first(second: Floats, outcome: Floats) -> Floats:
    return endings(greedy(best_values(first_worth(second, outcome))))


def bout_value(first: Floats, second: Floats, outcome: Floats) -> Floats:
    value: Floats = np.einsum("lhp,lhp->p", first, first_worth(second, outcome))
    return value


def perfect_bout(outcome: Floats) -> Strategy:
    second = best_second(outcome)
    return Strategy(best_first(second, outcome), second)


def given_away(player: Strategy, outcome: Floats) -> Floats:
    """[seat, position]: how far one bout of `player` falls short, against a perfect opponent."""
    best = perfect_bout(outcome)
    value = bout_value(best.first, best.second, outcome)
    as_first = bout_value(player.first, best.second, outcome)
    return np.array([value - as_first, bout_value(best.first, player.second, outcome) - value])


def evaluate(one: Strategy, other: Strategy) -> tuple[Floats, Floats]:
    """The value of each position with `one` as the starter, and with `other`."""
    count = len(POSITIONS)
    system, wins = np.eye(2 * count), np.zeros((2, count))
    cells = np.arange(count) * (count + 1) + _next_positions()
    for side, (starter, follower) in enumerate([(one, other), (other, one)]):
        joint = np.einsum("lhp,lshp->shp", starter.first, follower.second)
        high = joint * STAYS_HIGH[..., None]
        wins[side] = high.sum(axis=(0, 1))
        blocks = system.reshape(2, count, 2, count)[side]
        for low, chances in (1 - side, high), (side, high - joint):
            moves = np.bincount(cells.ravel(), chances.ravel(), count * (count + 1))
            blocks[:, low] += moves.reshape(count, -1)[:, :count]
    mine, theirs = np.linalg.solve(system, wins.ravel()).reshape(2, count)
    return mine, theirs


@cache
def solve() -> tuple[Floats, Strategy]:
    """The values and the strategy of perfect play, by policy iteration."""
    values = np.full(len(POSITIONS), 0.5)
    while True:
        strategy = perfect_bout(outcomes(values, values))
        before, values = values, evaluate(strategy, strategy)[0]
        if np.abs(values - before).max() < TOLERANCE:
            return values, strategy


def chance_to_lose(player: Strategy, opponent: Strategy) -> float:
    """Over a whole round, as the mean of both seats."""
    mine, theirs = evaluate(player, opponent)
    return float(1 - mine[0] + theirs[0]) / 2
