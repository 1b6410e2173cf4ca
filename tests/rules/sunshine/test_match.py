import random

import pytest

from rules.errors import IllegalMove
from rules.sunshine.hands import ALL_CARDS
from rules.sunshine.match import GameMode, Match
from rules.sunshine.players import pub_move
from rules.sunshine.table import NOBODY
from rules.sunshine.turn import BIT


def begun(mode, players, rounds=1):
    match = Match()
    match.begin(mode, players, rounds, 0)
    for player in range(players if match.is_knock_out else 0):
        match.enter(player)
    return match


def active(match):
    return [player for player, standing in enumerate(match.standings) if standing.active]


def places(match):
    return [standing.place for standing in match.standings[: match.players]]


def lose(match, loser, points=None):
    """A round with the given end."""
    match.begin_round()
    for player, gained in (points or {}).items():
        match.table.seats[player].plus += gained
    match.table.loser = match.table.starter = loser
    return match.end_round()


def play_round(table, chance):
    for _ in range(20_000):
        assert table.stock + sum(seat.cards for seat in table.seats) == ALL_CARDS
        assert min(table.stock, *(seat.cards for seat in table.seats)) >= 0
        turn = table.turn
        if table.loser != NOBODY:
            return
        if table.player == NOBODY:
            assert table.high != table.low
            table.settle()
        elif turn.is_over:
            assert table.seats[table.player].playing
            table.end_turn()
        elif turn.rolling:
            turn.land(next(d for d in range(3) if turn.rolling & BIT[d]), chance.randint(1, 6))
        else:
            turn.play(chance.choice([pub_move(table), chance.choice(turn.legal_moves())]))
    pytest.fail("the round does not end")


@pytest.mark.parametrize("mode", GameMode)
@pytest.mark.parametrize("players", range(2, 9))
def test_random_matches_keep_15_cards_and_end_with_a_winner(mode, players):
    chance = random.Random(8 * mode + players)
    for rounds in (1, 2, 3):
        match = begun(mode, players, rounds)
        dropped = []
        for _ in range(200):
            match.begin_round()
            assert len(active(match)) >= 2
            assert not set(active(match)) & set(dropped)
            play_round(match.table, chance)
            dropped += [out for out in [match.end_round()] if out != NOBODY]
            if match.is_over:
                break
        assert match.is_over
        assert min(places(match)) == 1
        assert places(match) == match.ranks()
        assert len(dropped) == (0 if mode == GameMode.NORMAL else players - 1)


def test_normal_ranks_by_rounds_lost_then_points():
    match = begun(GameMode.NORMAL, 4, rounds=2)
    lose(match, 0, {0: 50, 2: 3})
    assert not match.is_over
    lose(match, 0)
    assert places(match) == [4, 2, 1, 2]


def test_last_drops_each_loser_whatever_the_rounds():
    match = begun(GameMode.LAST, 3, rounds=5)
    assert lose(match, 1) == 1
    match.begin_round()
    assert match.table.player == 2  # the next seat after the last low player
    assert lose(match, 0) == 0
    assert places(match) == [2, 3, 1]


def test_a_level_pairing_plays_one_more_round():
    match = begun(GameMode.TABLEAU, 2, rounds=2)
    assert [lose(match, 0), lose(match, 1), lose(match, 1)] == [NOBODY, NOBODY, 1]


def test_byes_are_in_the_first_stage_only():
    match = begun(GameMode.TABLEAU, 5)
    pairings = []
    while not match.is_over:
        pairings.append(active(match))
        lose(match, pairings[-1][0])
    assert pairings == [[0, 1], [1, 2], [3, 4], [2, 4]]
    assert places(match) == [5, 3, 2, 3, 1]


def test_points_plays_off_a_tie_and_restarts_the_scores():
    match = begun(GameMode.POINTS, 3, rounds=2)
    lose(match, 0, {0: 4})
    assert lose(match, 0, {1: 4, 2: 9}) == NOBODY
    assert active(match) == [0, 1]
    assert lose(match, 0, {0: 1}) == 1
    match.begin_round()
    assert active(match) == [0, 2]
    assert match.table.seats[0].points == match.table.seats[2].points == 0


def test_illegal_steps_are_refused():
    match = Match()
    with pytest.raises(IllegalMove):
        match.begin(GameMode.NORMAL, 9, 1, 0)
    match.begin(GameMode.RANDOM, 3, 1, 0)
    match.enter(2)
    for step in (match.begin_round, match.end_round, lambda: match.enter(2)):
        with pytest.raises(IllegalMove):
            step()
