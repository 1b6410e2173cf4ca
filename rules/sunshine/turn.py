"""One player's tries.

Chance and choice alternate: each die that is `rolling` must `land`, and then, unless the turn is
over, the player makes a `Move`. A set of dice is the sum of their `BIT`s.
"""

from dataclasses import dataclass, field
from enum import IntFlag

from rules.errors import IllegalMove
from rules.sunshine.hands import Hand, hand_of

DICE = 3
MOST_TRIES = 3
BIT = (1, 2, 4)
ALL_DICE = 7
MOVES = 16  # every move is below this


class Move(IntFlag):
    """The dice that lie aside afterwards, and whether sixes are turned."""

    THROW_ALL = 0
    KEEP_FIRST = BIT[0]
    KEEP_SECOND = BIT[1]
    KEEP_THIRD = BIT[2]
    STOP = ALL_DICE
    TURN_SIXES = 8

    def keeps(self, die: int) -> bool:
        return self & BIT[die] != 0

    @property
    def turns_sixes(self) -> bool:
        return Move.TURN_SIXES in self


@dataclass
class Turn:
    faces: list[int] = field(default_factory=lambda: [1] * DICE)
    aside: int = 0  # bits
    rolling: int = ALL_DICE  # bits
    tries: int = 0  # those that have landed
    limit: int = MOST_TRIES

    def begin(self, limit: int) -> None:
        self.aside = 0
        self.rolling = ALL_DICE
        self.tries = 0
        self.limit = limit

    @property
    def is_over(self) -> bool:
        return self.aside == ALL_DICE

    @property
    def hand(self) -> Hand:
        return hand_of(self.faces[0], self.faces[1], self.faces[2])

    def land(self, die: int, face: int) -> None:
        """A rolling die comes to rest. The last one completes the try."""
        if not self.rolling & BIT[die] or not 1 <= face <= 6:
            raise IllegalMove("only a rolling die can land, and on 1 to 6")
        self.faces[die] = face
        self.rolling -= BIT[die]
        if self.rolling == 0:
            self.tries += 1
            if self.tries == self.limit:
                self.aside = ALL_DICE

    def declare(self, first: int, second: int, third: int, tries: int) -> None:
        """Play the whole turn at once, with what real dice showed."""
        if self.tries > 0 or not 1 <= tries <= self.limit:
            raise IllegalMove("a turn is declared from its start, within the limit of tries")
        if min(first, second, third) < 1 or max(first, second, third) > 6:
            raise IllegalMove("a die shows 1 to 6")
        self.faces[0] = first
        self.faces[1] = second
        self.faces[2] = third
        self.tries = tries
        self.rolling = 0
        self.aside = ALL_DICE

    def sixes(self) -> int:
        """The bits of the sixes of the last throw."""
        found = 0
        for die in range(DICE):
            if self.faces[die] == 6:
                found += BIT[die]
        return found & ~self.aside

    def turnable(self) -> int:
        """The bits of the sixes that turning makes into 1s: all but the last."""
        sixes = self.sixes()
        return sixes - (4 if sixes >= 4 else 2 if sixes >= 2 else sixes)

    def allows(self, move: Move) -> bool:
        if self.rolling or self.is_over or not 0 <= move < MOVES or move & self.aside != self.aside:
            return False
        if move & Move.TURN_SIXES:
            turned = self.turnable()
            return turned != 0 and move & self.sixes() == turned
        return True

    def play(self, move: Move) -> None:
        """Set dice aside and pick up the rest."""
        if not self.allows(move):
            raise IllegalMove("dice aside stay there, and turning needs two sixes and a try")
        if move & Move.TURN_SIXES:
            turned = self.turnable()
            for die in range(DICE):
                if turned & BIT[die]:
                    self.faces[die] = 1
        self.aside = int(move & ALL_DICE)
        self.rolling = ALL_DICE - self.aside

    def legal_moves(self) -> list[Move]:
        return [move for move in map(Move, range(MOVES)) if self.allows(move)]
