import pytest

from rules.errors import IllegalMove
from rules.sunshine.table import NOBODY, Table


def table_with(*cards):
    table = Table()
    for seat in table.seats[: len(cards)]:
        seat.playing = True
    table.begin_round()
    for seat, held in zip(table.seats, cards, strict=False):
        seat.cards = held
    table.stock -= sum(cards)
    return table


def bout(table, *hands):
    for digits in hands:
        table.turn.declare(*map(int, str(digits)), 1)
        table.end_turn()
    table.settle()
    return [seat.cards for seat in table.seats[: len(hands)]]


def test_low_takes_the_high_hands_cards_and_starts_next():
    table = table_with(0, 0, 0)
    assert bout(table, 421, 221, 654) == [0, 7, 0]
    assert (table.stock, table.player) == (8, 1)
    assert [seat.points for seat in table.seats[:3]] == [7, -7, 0]


def test_of_equal_hands_the_earlier_is_better():
    table = table_with(0, 0, 0)
    assert bout(table, 543, 543, 543) == [0, 0, 2]
    assert table.seats[0].plus == 2


def test_the_first_players_tries_are_the_limit():
    table = table_with(0, 0, 0)
    table.turn.declare(6, 5, 4, 2)
    table.end_turn()
    table.turn.declare(6, 5, 4, 1)
    table.end_turn()
    assert table.turn.limit == 2


def test_the_stock_gives_what_is_left_but_points_count_in_full():
    table = table_with(10, 3, 0)
    assert bout(table, 221, 611, 331) == [12, 3, 0]
    assert table.seats[0].minus == 6
    assert [seat.playing for seat in table.seats[:3]] == [True, True, False]


def test_with_no_stock_high_gives_at_most_what_it_holds():
    table = table_with(2, 6, 7)
    assert bout(table, 421, 221, 331) == [0, 8, 7]
    assert (table.seats[0].playing, table.to_come) == (False, 1)


@pytest.mark.parametrize("cards", [(1, 2, 3), (5, 5, 5)])
def test_game_over_gives_low_all_the_cards_after_the_bout(cards):
    table = table_with(*cards)
    assert bout(table, 111, 665, 221) == [0, 0, 15]
    assert (table.loser, table.stock, table.seats[2].minus) == (2, 0, 15)


def test_all_the_cards_from_the_stock_lose_the_round():
    table = table_with(14, 0)
    bout(table, 221, 331)
    assert table.loser == 0


def test_a_bout_is_settled_once_and_only_at_its_end():
    table = table_with(14, 0)
    for step in (table.end_turn, table.settle):
        with pytest.raises(IllegalMove):
            step()
    assert table.loser == NOBODY
    bout(table, 221, 331)
    with pytest.raises(IllegalMove):
        table.settle()
