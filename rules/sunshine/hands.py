"""The 56 hands. A hand is its rank, from 0 for 221 up to 55 for 111, so hands compare with `<`."""

from enum import IntEnum
from itertools import combinations_with_replacement, product

ALL_CARDS = 15


class Kind(IntEnum):
    NUMBER = 0
    STREET = 1
    FAT = 2
    MEIER = 3
    JULE = 4
    GAME_OVER = 5


# Digits, kind and cards, worst first.
_NAMED = {
    **dict.fromkeys((321, 432, 543, 654), (Kind.STREET, 2)),
    **dict.fromkeys((222, 333, 444, 555, 666), (Kind.FAT, 3)),
    **{100 * face + 11: (Kind.MEIER, face) for face in range(2, 7)},
    421: (Kind.JULE, 7),
    111: (Kind.GAME_OVER, ALL_CARDS),
}
_THROWS = sorted(100 * c + 10 * b + a for a, b, c in combinations_with_replacement(range(1, 7), 3))
_HANDS = {digits: (Kind.NUMBER, 1) for digits in _THROWS if digits not in _NAMED} | _NAMED

DIGITS = tuple(_HANDS)
"""Each hand as it is called, the highest die first: 421."""
KINDS = tuple(kind for kind, _ in _HANDS.values())
CARDS = tuple(cards for _, cards in _HANDS.values())


class Hand(IntEnum):
    """Named by its digits, from `Hand.H221` to `Hand.H111`."""

    NONE = -1  # not thrown yet
    vars().update({f"H{digits}": rank for rank, digits in enumerate(DIGITS)})

    @property
    def digits(self) -> int:
        return DIGITS[self]

    @property
    def kind(self) -> Kind:
        return KINDS[self]

    @property
    def cards(self) -> int:
        return CARDS[self]


GAME_OVER = Hand["H111"]

_RANKS = bytes(
    DIGITS.index(100 * c + 10 * b + a) for a, b, c in map(sorted, product(range(1, 7), repeat=3))
)


def hand_of(first: int, second: int, third: int) -> Hand:
    """The hand that three dice make, in any order."""
    return Hand(_RANKS[36 * first + 6 * second + third - 43])
