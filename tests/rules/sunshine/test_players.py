import random
from copy import deepcopy
from functools import cache
from itertools import product

import pytest

from rules.levels import COMMON_LEVELS, Level
from rules.sunshine.hands import DIGITS
from rules.sunshine.players import aim, choose, prospects
from rules.sunshine.table import NOBODY, Table
from rules.sunshine.turn import BIT, DICE, Move, Turn


def choices(rounds, slips=0.0):
    """Master's play at tables of every size, with a share of random moves."""
    chance = random.Random(1)
    for number in range(rounds):
        table = Table()
        for seat in table.seats[: 2 + number % 7]:
            seat.playing = True
        table.begin_round()
        turn = table.turn
        while table.loser == NOBODY:
            if table.player == NOBODY:
                table.settle()
            elif turn.rolling:
                turn.land(turn.rolling.bit_length() - 1, chance.randint(1, 6))
            elif turn.is_over:
                table.end_turn()
            else:
                yield table
                slip = chance.random() < slips
                turn.play(
                    chance.choice(turn.legal_moves()) if slip else choose(Level.MASTER, table)
                )


def chance_after(turn, move, hand):
    turn = Turn(list(turn.faces), turn.aside, 0, turn.tries, turn.limit)
    turn.play(move)
    held = sorted(face for die, face in enumerate(turn.faces) if turn.aside & BIT[die])
    return best_chance(tuple(held), turn.limit - turn.tries, hand)


@cache
def best_chance(held, tries_left, hand):
    chances = []
    for thrown in product(range(1, 7), repeat=DICE - len(held)):
        turn = Turn([*held, *thrown], sum(BIT[: len(held)]), 0, 1, tries_left)
        if thrown and tries_left > 1:
            chances.append(max(chance_after(turn, move, hand) for move in turn.legal_moves()))
        else:
            chances.append(turn.hand >= hand)
    return sum(chances) / len(chances)


@pytest.mark.parametrize("level", COMMON_LEVELS)
def test_every_move_is_legal_and_changes_nothing(level):
    for table in choices(7, slips=0.3):
        trial = deepcopy(table)
        assert table.turn.allows(choose(level, trial))
        assert trial == table


@pytest.mark.parametrize("level", [Level.GOOD, Level.MASTER])
def test_nobody_throws_a_game_over_away(level):
    for table in map(deepcopy, choices(14)):
        table.turn.faces[:] = 1, 1, 1
        assert choose(level, table) == Move.STOP


def test_only_master_looks_at_the_cards():
    changed = set()
    for table in choices(21):
        other = deepcopy(table)
        mine, theirs = other.seats[other.player], other.seats[other.playing_from(other.player + 1)]
        mine.cards, theirs.cards = theirs.cards, mine.cards
        changed |= {
            level for level in COMMON_LEVELS if choose(level, table) != choose(level, other)
        }
    assert changed == {Level.MASTER}


def odds(table, move, hand):
    found = {prospect.move: prospect.chance for prospect in prospects(table, hand)}
    assert sorted(found) == table.turn.legal_moves()
    return found[move]


def test_the_odds_are_true():
    for table in choices(2, slips=0.3):
        for move, digits in product(table.turn.legal_moves(), (322, 643, 432, 211, 421, 111)):
            hand = DIGITS.index(digits)
            chance = 1000 * chance_after(table.turn, move, hand)
            assert odds(table, move, hand) == pytest.approx(chance, abs=0.5001)


def test_masters_move_has_the_best_odds_of_its_aim():
    for table in choices(70):
        best = choose(Level.MASTER, table)
        hand = aim(table, best)
        chances = [odds(table, move, hand) for move in table.turn.legal_moves()]
        assert odds(table, best, hand) == max(chances) > 0
