from copy import deepcopy
from functools import cache
from itertools import combinations_with_replacement, product

import pytest

from rules.bangkok.game import Game
from rules.bangkok.places import AIMS
from rules.bangkok.players import aim, choose, odds
from rules.bangkok.turn import DICE, Stage, Turn
from rules.dice import Dice
from rules.levels import Level


def choices(games):
    dice = Dice()
    for number in range(games):
        game = Game(1 + number % 5, (51, 10, 100, 31)[number % 4])
        while not game.is_over and game.turns < 60:
            turn = game.turn
            if turn.stage == Stage.OVER:
                game.settle()
            elif turn.must_keep:
                yield game
                for _ in range(choose(Level.MASTER, game)):
                    turn.keep(turn.highest())
            else:
                turn.roll(turn.throw(dice))


@cache
def best_chance(left, need):
    if not left:
        return need <= 0
    best = {
        roll: max(best_chance(left - n, need - sum(roll[-n:])) for n in range(1, left + 1))
        for roll in combinations_with_replacement(range(1, 7), left)
    }
    return sum(best[tuple(sorted(roll))] for roll in product(range(1, 7), repeat=left)) / 6**left


def test_pub_keeps_all_sixes_or_else_the_highest_die():
    for game in choices(8):
        assert choose(Level.PUB, game) == max(game.turn.ranked().count(6), 1)


@pytest.mark.parametrize(
    ("roll", "count"),
    [
        ("432211", 1),
        ("665551", 2),
        ("666655", 6),
        ("666555", 3),
        ("555", 3),
        ("5555", 1),
        ("54", 1),
    ],
)
def test_1994_keeps_the_highest_then_sixes_and_fives_among_the_last_two(roll, count):
    fixed = DICE - len(roll)
    game = Game()
    game.turn = Turn(Stage.CHOOSING, [6] * fixed + [*map(int, roll)], [*range(fixed)], fixed)
    assert choose(Level.OF_1994, game) == count


def test_only_master_looks_at_the_scores():
    changed = set()
    for game in choices(5):
        other = deepcopy(game)
        other.scores.reverse()
        changed |= {level for level in Level if choose(level, game) != choose(level, other)}
    assert changed == {Level.MASTER}


@pytest.mark.parametrize("level", Level)
def test_a_choice_changes_nothing_and_ignores_dice_moved_since_the_roll(level):
    for game in choices(3):
        trial = deepcopy(game)
        count = choose(level, trial)
        assert trial == game
        trial.turn.keep(next(filter(trial.turn.in_play, range(DICE))))
        assert choose(level, trial) == count


def test_the_odds_are_true():
    for game in choices(2):
        faces = game.turn.ranked()
        for count, total in product(range(1, len(faces) + 1), AIMS):
            need = total - game.turn.total - sum(faces[:count])
            chance = 1000 * best_chance(len(faces) - count, need)
            assert odds(game, total)[count - 1] == pytest.approx(chance, abs=0.5001)


def test_masters_move_has_the_best_odds_of_its_aim_and_nearly_always_has_one():
    aims = []
    for game in choices(20):
        best = choose(Level.MASTER, game)
        aims.append(aim(game, best))
        for other in range(1, len(game.turn.ranked()) + 1):
            if aims[-1] and other != best:
                assert odds(game, aims[-1])[other - 1] < odds(game, aims[-1])[best - 1]
    assert aims.count(0) < 0.04 * len(aims)
    assert aims.count(30) > 0.75 * len(aims)
