from statistics import fmean

import pytest

from rules.bangkok.game import Game
from rules.bangkok.players import choose
from rules.bangkok.turn import IllegalMove, Stage
from rules.dice import Dice
from rules.levels import Level


def play(game, faces, *bonus_rolls):
    game.turn.roll(faces)
    for die in range(6):
        game.turn.keep(die)
    for roll in bonus_rolls:
        game.turn.roll(roll)
    game.settle()


def play_like_a_pub(game, dice):
    turn = game.turn
    while turn.stage != Stage.OVER:
        if turn.must_keep:
            for _ in range(choose(Level.PUB, game)):
                turn.keep(turn.highest())
        else:
            turn.roll(turn.throw(dice))


def test_a_shortfall_is_the_players_and_a_bonus_the_opponents():
    game = Game(3)
    play(game, [4] * 6)
    assert (game.scores, game.seat) == ([6, 0, 0], 1)
    play(game, [6, 6, 5, 5, 5, 5], [2, 1, 1, 1, 1, 1], [1] * 5)
    assert (game.scores, game.seat) == ([10, 0, 4], 2)
    play(game, [5] * 6)
    assert (game.scores, game.seat, game.is_over) == ([10, 0, 4], 0, False)


@pytest.mark.parametrize(
    ("scores", "losers"),
    [([0, 44, 0], []), ([0, 45, 0], [1]), ([0, 46, 47], [2]), ([50, 47, 47], [1, 2])],
)
def test_the_highest_at_or_over_the_end_score_loses(scores, losers):
    game = Game(3)
    game.scores = scores
    play(game, [6] * 6, [1] * 6)
    assert [seat for seat in range(3) if game.has_lost(seat)] == losers
    assert game.seat == (losers[0] if losers else 1)


def test_only_a_finished_turn_of_a_running_game_is_scored():
    game = Game(1, 10)
    with pytest.raises(IllegalMove):
        game.settle()
    play(game, [1] * 6)
    with pytest.raises(IllegalMove):
        play(game, [1] * 6)


@pytest.mark.parametrize("arguments", [(0,), (6,), (2, 9), (2, 101), (2, 51, 2)])
def test_impossible_games_are_refused(arguments):
    with pytest.raises(ValueError, match=r"players|end score"):
        Game(*arguments)


@pytest.mark.parametrize("players", range(1, 6))
def test_every_game_ends_with_a_loser(players):
    dice = Dice()
    dice.seed(players)
    for end_score in 10, 31, 51, 100:
        game = Game(players, end_score)
        while not game.is_over:
            play_like_a_pub(game, dice)
            game.settle()
        assert game.has_lost(game.seat)


def test_pub_play_meets_the_independently_computed_means():
    dice = Dice()
    dice.seed(1)
    gains, hits = [], []
    for _ in range(15_000):
        game = Game()
        play_like_a_pub(game, dice)
        gains.append(game.charge(1) - game.charge(0))
        if game.turn.bonus:
            hits.append(len(game.turn.aside))
    assert fmean(gains) == pytest.approx(1.770803427, abs=0.15)
    assert fmean(hits) == pytest.approx(1.767669935, abs=0.06)
    assert hits.count(0) / len(hits) == pytest.approx(0.334897977, abs=0.02)
