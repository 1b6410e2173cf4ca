from copy import deepcopy
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from rules.errors import IllegalMove
from rules.sunshine.hands import GAME_OVER
from rules.sunshine.turn import BIT, Move, Turn


def thrown(*faces, limit=3):
    turn = Turn(limit=limit)
    land(turn, *faces)
    return turn


def land(turn, *faces):
    for die, face in zip([d for d in range(3) if turn.rolling & BIT[d]], faces, strict=True):
        turn.land(die, face)


@cache
def best_chance(faces, aside, rolling, tries, limit):
    turn = Turn(list(faces), aside, rolling, tries, limit)
    if turn.is_over:
        return Fraction(turn.hand == GAME_OVER)
    chances = []
    for step in product(range(1, 7), repeat=rolling.bit_count()) if rolling else turn.legal_moves():
        after = deepcopy(turn)
        land(after, *step) if rolling else after.play(step)
        shown = tuple(1 if after.rolling & BIT[d] else after.faces[d] for d in range(3))
        chances.append(best_chance(shown, after.aside, after.rolling, after.tries, limit))
    return sum(chances) / len(chances) if rolling else max(chances)


@pytest.mark.parametrize(("limit", "chance"), [(1, "1/216"), (2, "379/11664"), (3, "54271/629856")])
def test_the_best_chance_of_game_over(limit, chance):
    assert best_chance((1, 1, 1), 0, 7, 0, limit) == Fraction(chance)


def test_the_last_try_ends_the_turn():
    turn = thrown(6, 6, 2, limit=1)
    assert turn.is_over
    assert turn.legal_moves() == []


def test_dice_aside_stay_there():
    turn = thrown(1, 2, 3)
    turn.play(BIT[0])
    land(turn, 4, 5)
    assert turn.legal_moves() == [1, 3, 5, 7]
    with pytest.raises(IllegalMove):
        turn.play(BIT[1])
    turn.play(Move.STOP)
    assert (turn.is_over, turn.tries, turn.faces) == (True, 2, [1, 4, 5])


@pytest.mark.parametrize(
    ("faces", "moves", "after"),
    [
        ((6, 6, 3), [1, 5], [1, 6, 3]),
        ((6, 3, 6), [1, 3], [1, 3, 6]),
        ((3, 6, 6), [2, 3], [3, 1, 6]),
        ((6, 6, 6), [3], [1, 1, 6]),
    ],
)
def test_turning_sixes_keeps_the_ones_and_throws_the_last_six(faces, moves, after):
    turn = thrown(*faces)
    assert [move - Move.TURN_SIXES for move in turn.legal_moves() if move.turns_sixes] == moves
    turn.play(moves[0] | Move.TURN_SIXES)
    assert turn.faces == after
    assert turn.rolling & BIT[after.index(6)]


def test_sixes_of_different_throws_do_not_turn():
    turn = thrown(6, 2, 3)
    turn.play(BIT[0])
    land(turn, 6, 3)
    assert max(turn.legal_moves()) == Move.STOP


@pytest.mark.parametrize(
    "move",
    [
        lambda turn: turn.play(Move.STOP),
        lambda turn: turn.land(0, 7),
        lambda turn: turn.declare(1, 2, 3, 3),
        lambda turn: turn.declare(1, 2, 0, 1),
    ],
)
def test_an_illegal_move_changes_nothing(move):
    turn = Turn(limit=2)
    with pytest.raises(IllegalMove):
        move(turn)
    assert turn == Turn(limit=2)
