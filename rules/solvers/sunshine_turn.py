"""One turn of Sunshine, solved for any number of aims at once.

A situation is what was held, and how the other dice fell. Its moves come from the rules' `Turn`.
"""

from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np

from rules.dice import FACES
from rules.solvers.arrays import Floats, Ints
from rules.sunshine.options import FIRST_HAND, HANDS, HOLDS, OPTIONS
from rules.sunshine.turn import BIT, DICE, MOST_TRIES, Move, Turn


def _option(turn: Turn, move: Move) -> int:
    after = replace(turn, faces=turn.faces.copy())
    after.play(move)
    if after.is_over:
        return FIRST_HAND + after.hand
    held = sorted(face if after.aside & BIT[die] else 0 for die, face in enumerate(after.faces))
    return HOLDS.index((held[1], held[2]))


def _situations() -> tuple[list[Turn], Floats]:
    turns, chances = [], []
    for hold, pair in enumerate(HOLDS):
        held = [face for face in pair if face]
        throws = product(range(1, FACES + 1), repeat=DICE - len(held))
        ways = Counter(tuple(sorted(throw)) for throw in throws)
        for thrown, count in ways.items():
            turns.append(Turn([*held, *thrown], aside=sum(BIT[: len(held)]), rolling=0, tries=1))
            chances.append(np.eye(len(HOLDS))[hold] * count / ways.total())
    return turns, np.array(chances).T


SITUATIONS, CHANCES = _situations()  # CHANCES is [hold, situation]
OPTION_OF = [{move: _option(turn, move) for move in turn.legal_moves()} for turn in SITUATIONS]
"""[situation, move]"""
_LEGAL = [sorted(set(options.values())) for options in OPTION_OF]
_WIDEST = max(map(len, _LEGAL))
LEGAL = np.array([options + options[-1:] * (_WIDEST - len(options)) for options in _LEGAL])
"""[situation, choice]: the options, filled up with the last one, which is to stop."""
STOPS = LEGAL[:, -1]


def best_values(worth: Floats) -> Floats:
    """[tries used, option, aim] under the best play, given the worth of [tries - 1, hand, aim].

    The length of `worth` is the limit of tries. A turn starts at [0, 0]: no try, nothing held.
    """
    limit = len(worth)
    values = np.zeros((limit + 1, OPTIONS, worth.shape[2]))
    values[1:, FIRST_HAND:] = worth
    for tries in range(limit, 0, -1):
        best = values[tries, STOPS]
        for options in LEGAL.T if tries < limit else ():
            np.maximum(best, values[tries, options], out=best)
        values[tries - 1, :FIRST_HAND] = CHANCES @ best
    return values[:limit]


def greedy(values: Floats) -> Ints:
    """[tries - 1, situation, aim]: the option of most value; of equals the last, so it may stop."""
    rounded = values[1:].round(12)
    best = rounded[:, LEGAL[:, 0]]
    taken: Ints = np.broadcast_to(LEGAL[:, :1], best.shape).copy()
    for options in LEGAL.T[1:]:
        offered = rounded[:, options]
        np.copyto(taken, options[:, None], where=offered >= best)
        np.maximum(best, offered, out=best)
    return taken


def endings(options: Ints) -> Floats:
    """[tries - 1, hand, aim]: how turns end that take `options`, as `greedy` gives them."""
    aims = options.shape[2]
    ends = np.zeros((MOST_TRIES, HANDS, aims))
    held: Floats = np.zeros((FIRST_HAND, aims))
    held[0] = 1
    for tries, taken in enumerate([*options, STOPS[:, None]]):
        cells = (taken * aims + np.arange(aims)).ravel()
        reached = np.bincount(cells, (CHANCES.T @ held).ravel(), OPTIONS * aims).astype(float)
        held, ends[tries] = np.split(reached.reshape(OPTIONS, aims), [FIRST_HAND])
    return ends


def within(limit: int, worth: Floats) -> Floats:
    """The worth of [hand, aim], for a player to whom the number of tries is all the same."""
    return np.broadcast_to(worth, (limit, *worth.shape))


def reach() -> Floats:
    """[tries left - 1, option, hand]: the best chance of that hand or a better one."""
    at_least = np.tril(np.ones((HANDS, HANDS)))
    values = best_values(within(MOST_TRIES + 1, at_least))
    return values[:0:-1]
