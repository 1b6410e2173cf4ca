"""The computer players. They see the table, and never a die that is still to fall.

Good and Master take a plan from the solver's tables, and make the move that it scores highest.
Master picks the plan by the cards at stake; Good pays them no heed.
"""

from typing import Annotated, NamedTuple, TypeAlias

from opl_export.portable import Capacity, Long, OnDisk
from rules.levels import Level
from rules.sunshine.hands import GAME_OVER, Hand, Kind
from rules.sunshine.options import (
    CROWDS,
    FIRST_HAND,
    GOOD_OUTLOOK,
    GROUP_OF,
    GROUPS,
    HOLDS,
    NEEDS,
    OPTIONS,
    outlook,
)
from rules.sunshine.table import NOBODY, Table
from rules.sunshine.turn import ALL_DICE, BIT, DICE, MOVES, Move, Turn
from rules.tables import load

_TABLES = load("sunshine")
_PLANS: OnDisk[bytes] = OnDisk(_TABLES["plans"])
_MAPS: OnDisk[bytes] = OnDisk(_TABLES["maps"])
_REACH: OnDisk[bytes] = OnDisk(_TABLES["reach"])
_HOLD_OF = tuple(HOLDS.index((min(a, b), max(a, b))) for a in range(7) for b in range(7))
_HOLD_DIGITS = tuple(100 * higher + 10 * lower for lower, higher in HOLDS)
_NO_HOLD = -1

Holds: TypeAlias = Annotated[list[int], Capacity(MOVES)]


def choose(level: Level, table: Table) -> Move:
    """The move that `level` makes in `table.turn`, which has landed and is not over."""
    if level == Level.PUB:
        return pub_move(table)
    turn = table.turn
    hand = turn.hand
    if hand == GAME_OVER:  # too rare for every plan to have learnt it
        return Move.STOP
    need = need_of(table)
    plan = _PLANS[plan_of(level, table)]
    reach = _reach(turn, need)
    weight = Long(plan[OPTIONS])
    best = Move.STOP
    chosen = FIRST_HAND
    top = 250 * (plan[FIRST_HAND + hand] + weight * (hand >= need))
    for move, hold in enumerate(_holds(turn)):
        if hold > _NO_HOLD:
            score = 250 * Long(plan[hold]) + weight * reach[hold]
            # Of equals take the last option, so that the order of the dice does not matter.
            if score > top or (score == top and hold > chosen):
                best = Move(move)
                chosen = hold
                top = score
    return best


def need_of(table: Table) -> int:
    """The least hand that beats the low one; 0 for the starter."""
    return 0 if table.low == NOBODY else table.seats[table.low].hand + 1


def plan_of(level: Level, table: Table) -> int:
    """With the need, all that the table does to a choice of Good or Master."""
    row = GOOD_OUTLOOK + CROWDS[table.to_come]
    if level == Level.MASTER:
        stake = 0 if table.high == NOBODY else table.seats[table.high].hand.cards
        players = sum(seat.playing for seat in table.seats)
        row = outlook(players, table.to_come, table.stock, table.seats[table.player].cards, stake)
    plans = _MAPS[row]
    spare = table.turn.limit - table.turn.tries - 1
    return plans[spare * GROUPS + GROUP_OF[need_of(table)]]


def aim(table: Table, move: Move) -> Hand:
    """The hand that `move` plays for: no other move has better odds of it.

    That is the one that beats the low hand if it will do, and else the highest. A rare move that
    is best for no single hand gets the first of these.
    """
    turn = table.turn
    holds = _holds(turn)
    thrown = turn.hand
    hand = obvious = min(need_of(table) or GAME_OVER, GAME_OVER)
    highest: int = thrown if move == Move.STOP else GAME_OVER
    while hand >= 0:
        reach = _reach(turn, hand)
        stopped = 1000 if thrown >= hand else 0
        chance = stopped if move == Move.STOP else _thousandths(reach, holds[move])
        if chance >= max(stopped, 1) and all(
            hold == _NO_HOLD or _thousandths(reach, hold) <= chance for hold in holds
        ):
            return Hand(hand)
        hand = highest
        highest -= 1
    return Hand(obvious)


class Prospect(NamedTuple):
    move: Move
    kept: int  # as falling digits, in which a 0 is a die to be thrown
    chance: int  # in thousandths


Prospects: TypeAlias = Annotated[list[Prospect], Capacity(MOVES)]


def prospects(table: Table, hand: Hand) -> Prospects:
    """Each legal move, with the best chance to end with `hand` or better after it."""
    turn = table.turn
    reach = _reach(turn, hand)
    found: Prospects = []
    for move, hold in enumerate(_holds(turn)):
        if hold > _NO_HOLD:
            found.append(Prospect(Move(move), _HOLD_DIGITS[hold], _thousandths(reach, hold)))
    thrown = turn.hand
    found.append(Prospect(Move.STOP, thrown.digits, 1000 if thrown >= hand else 0))
    return found


def _reach(turn: Turn, hand: int) -> bytes:
    return _REACH[(turn.limit - turn.tries - 1) * NEEDS + hand]


def _thousandths(reach: bytes, hold: int) -> int:
    return 4 * reach[hold] + (reach[FIRST_HAND + hold // 4] >> 2 * (hold % 4) & 3)


def _holds(turn: Turn) -> Holds:
    """For each move, its hold or _NO_HOLD. Asking the turn about each would take too long."""
    first, second, third = turn.faces[0], turn.faces[1], turn.faces[2]
    aside = turn.aside
    turned = turn.turnable()
    sixes = turn.sixes() if turned else 0
    holds: Holds = []
    for move in range(MOVES - 1 if turned else ALL_DICE):
        hold = _NO_HOLD
        if move == ALL_DICE:  # the later moves turn sixes, though never the last die
            first = 1 if turned & BIT[0] else first
            second = 1 if turned & BIT[1] else second
        elif move & aside == aside and (move < ALL_DICE or move & sixes == turned):
            held = first if move & BIT[0] else 0  # at most two faces, as digits in base 7
            if move & BIT[1]:
                held = 7 * held + second
            if move & BIT[2]:
                held = 7 * held + third
            hold = _HOLD_OF[held]
        holds.append(hold)
    return holds


def pub_move(table: Table) -> Move:
    """The rule of thumb: stop on a hand that beats the low one, or when first on any hand with a
    name. Otherwise keep the 1s, turn sixes, and throw the rest."""
    turn = table.turn
    hand = turn.hand
    if table.low == NOBODY:
        if hand.kind != Kind.NUMBER:
            return Move.STOP
    elif hand > table.seats[table.low].hand:
        return Move.STOP
    ones = sum(BIT[die] for die in range(DICE) if turn.faces[die] == 1)
    move = Move(turn.aside | ones)
    turned = turn.turnable()
    return move | turned | Move.TURN_SIXES if turned else move
