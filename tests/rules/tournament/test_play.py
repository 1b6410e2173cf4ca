"""The quick games, against the rules and the shipped players given the same chance."""

import numpy as np
import pytest

from rules.bangkok.game import Game
from rules.bangkok.players import plan_of
from rules.bangkok.turn import DICE, TARGET, Stage, Turn
from rules.levels import Level
from rules.solvers.bangkok_shipped import gains_in
from rules.solvers.bangkok_turn import GAINS
from rules.solvers.sunshine_turn import SITUATIONS
from rules.sunshine.options import HOLDS
from rules.sunshine.players import choose
from rules.sunshine.table import NOBODY, Table
from rules.sunshine.turn import BIT
from rules.tournament import bangkok, sunshine
from rules.tournament.standings import Tournament, wilson_interval


def finished_turn(gain):
    if gain > 0:
        hits = next(hits for hits in range(7) if gain % (hits + 1) == 0 and gain // (hits + 1) < 7)
        return Turn(Stage.OVER, aside=list(range(hits)), bonus=gain // (hits + 1))
    faces = [(TARGET + gain + die) // DICE for die in range(DICE)]
    return Turn(Stage.OVER, faces, list(range(DICE)))


@pytest.mark.parametrize("levels", [(2, 0), (1, 2, 2, 0, 2)])
def test_bangkok_has_the_same_losers(levels):
    levels = list(map(Level, levels))
    ladders = {}
    for seed in range(40):
        game = Game(len(levels), 12, seed % len(levels))
        lost = bangkok.play(levels, np.array([game.seat]), np.random.default_rng(seed), 12)
        chance = np.random.default_rng(seed)
        while not game.is_over:
            plan = plan_of(levels[game.seat], game)
            if plan not in ladders:
                ladders[plan] = gains_in(levels[game.seat], game).cumsum()
            game.turn = finished_turn(int(GAINS[ladders[plan].searchsorted(chance.random())]))
            game.settle()
        assert lost[0].tolist() == [game.has_lost(seat) for seat in range(game.players)]


def throw(turn, chance):
    held = sorted(face for die, face in enumerate(turn.faces) if turn.aside & BIT[die])
    hold = HOLDS.index((0, 0, *held)[-2:])
    fallen = SITUATIONS[sunshine.FALLS[hold, chance.integers(sunshine.THROWS, size=1)[0]]]
    for face in fallen.faces[len(held) :]:
        turn.land(turn.rolling.bit_length() - 1, face)


@pytest.mark.parametrize("levels", [(2, 1), (0, 2, 1), (2, 1, 0, 2, 2, 1, 0, 2)])
def test_sunshine_has_the_same_loser_after_as_many_throws(levels):
    levels = list(map(Level, levels))
    for seed in range(40):
        table = Table(starter=seed % len(levels))
        quick, slow = np.random.default_rng(seed), np.random.default_rng(seed)
        lost = sunshine.play(levels, np.array([table.starter]), quick)
        for seat in table.seats[: len(levels)]:
            seat.playing = True
        table.begin_round()
        while table.loser == NOBODY:
            if table.player == NOBODY:
                table.settle()
            elif table.turn.rolling:
                throw(table.turn, slow)
            elif table.turn.is_over:
                table.end_turn()
            else:
                table.turn.play(choose(levels[table.player], table))
        assert np.flatnonzero(lost[0]).tolist() == [table.loser]
        assert quick.random() == slow.random()


def played(game, levels, games, end_score=None):
    tournament = Tournament(game, levels, 1, end_score)
    assert sum(tournament.play(games)) == games
    return tournament


def test_the_first_seat_goes_round():
    least, most = played("bangkok", [Level.GOOD] * 2, 50_000, end_score=10).intervals[0]
    assert least < 0.5 < most


@pytest.mark.parametrize("players", [2, 4, 8])
@pytest.mark.parametrize("level", [Level.GOOD, Level.MASTER])
def test_each_level_of_sunshine_beats_the_one_below(level, players):
    levels = [level] + [Level(level - 1)] * (players - 1)
    assert played("sunshine", levels, 2000 * players).intervals[0][1] < 1 / players


def test_a_shared_loss_counts_for_each_loser_and_is_divided_in_the_shares():
    tournament = played("bangkok", [Level.PUB] * 5, 2000, end_score=10)
    assert tournament.losses.sum() > 2000
    assert sum(tournament.shares) == pytest.approx(1)


def test_the_interval_is_wilsons():
    assert wilson_interval(81 / 263, 263) == pytest.approx((0.2553, 0.3662), abs=5e-5)
    assert wilson_interval(0, 20) == pytest.approx((0, 0.1611), abs=5e-5)
