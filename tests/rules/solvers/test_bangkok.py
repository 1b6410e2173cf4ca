import numpy as np
import pytest

from rules.bangkok.game import HIGHEST_END_SCORE
from rules.bangkok.turn import TARGET
from rules.levels import Level
from rules.solvers import bangkok_duel, bangkok_plans, bangkok_trio
from rules.solvers.bangkok_shipped import duel_gains
from rules.solvers.bangkok_turn import (
    GAINS,
    TOTALS,
    best_values,
    gain_chances,
    greedy,
    hit_chances,
    total_chances,
)
from rules.tables import encode, path_of


def digits(*figures):
    return pytest.approx(figures, abs=6e-10)


def turn_figures(worth):
    totals = total_chances(greedy(best_values(worth[:, None].astype(float))))[:, 0]
    return totals @ TOTALS, totals[TARGET:].sum(), totals @ gain_chances() @ GAINS


def test_one_turn_gives_the_reference_figures():
    assert turn_figures(TOTALS) == digits(30.151976713, 0.621683462, 2.318164091)
    assert turn_figures(TOTALS >= TARGET)[1:2] == digits(0.674411534)
    assert turn_figures(gain_chances() @ GAINS) == digits(30.134785968, 0.607971748, 2.346543200)
    assert (hit_chances() @ np.arange(7), hit_chances()[0]) == digits(1.767669935, 0.334897977)


def test_the_shipped_pub_and_good_give_the_reference_figures():
    pub, good = (duel_gains(level, 31)[31, 31] for level in (Level.PUB, Level.GOOD))
    totals = np.linalg.lstsq(gain_chances().T, pub)[0]
    assert (totals @ TOTALS, pub[GAINS >= 0].sum(), pub @ GAINS) == digits(
        29.815248074, 0.556946237, 1.770803427
    )
    assert (good[GAINS >= 0].sum(), good @ GAINS) == digits(0.607971748, 2.346543200)


@pytest.mark.parametrize(
    ("end_score", "first", "pub", "good"),
    [(51, 0.484191498, 0.591556497, 0.502217961), (31, 0.479488773, 0.575210752, 0.502660772)],
)
def test_two_players_give_the_reference_figures(end_score, first, pub, good):
    perfect = bangkok_duel.perfect(end_score)
    assert (
        bangkok_duel.solve(HIGHEST_END_SCORE)[end_score, end_score],
        bangkok_duel.chance_to_lose(duel_gains(Level.PUB, end_score), perfect),
        bangkok_duel.chance_to_lose(duel_gains(Level.GOOD, end_score), perfect),
    ) == digits(first, pub, good)


@pytest.mark.parametrize("end_score", [51, 31])
def test_even_the_best_reply_hardly_beats_the_shipped_master(end_score):
    assert 0.5 < bangkok_duel.chance_to_lose(duel_gains(Level.MASTER, end_score)) <= 0.5005


def test_the_player_of_1994_lies_between_pub_and_good():
    chance = bangkok_duel.chance_to_lose(duel_gains(Level.OF_1994, 31), bangkok_duel.perfect(31))
    assert (chance,) == digits(0.520865054)


def test_three_players_shares_follow_from_the_next_turn():
    gains = duel_gains(Level.GOOD, 31)[31, 31]
    shares = bangkok_trio.solve(gains, 12)
    to_go = np.indices((12, 12, 12)).reshape(3, -1) + 1
    now = shares[:, *(to_go + bangkok_trio.OVERSHOOT)]
    assert now.sum(axis=0) == pytest.approx(1)
    assert 1 - now[0] == pytest.approx(gains @ bangkok_trio.prospects(shares, *to_go))


def test_the_shipped_tables_are_what_the_solver_gives():
    assert encode(bangkok_plans.tables()) == path_of("bangkok").read_bytes(), "run: s3a solve"
