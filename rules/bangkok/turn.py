"""One player's turn. Chance comes in through `roll`, choice through `keep`."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Annotated, TypeAlias

from opl_export.portable import Capacity
from rules.dice import FACES, Dice
from rules.errors import IllegalMove

DICE = 6
TARGET = 30

Handful: TypeAlias = Annotated[list[int], Capacity(DICE)]


class Stage(IntEnum):
    FIRST_ROLL = 0
    CHOOSING = 1
    BONUS_DUE = 2  # all six are aside, and make more than the target
    BONUS = 3
    OVER = 4


@dataclass
class Turn:
    """The dice are numbered 0 to 5, and keep their numbers all through the turn."""

    stage: Stage = Stage.FIRST_ROLL
    faces: Handful = field(default_factory=lambda: [0] * DICE)
    aside: Handful = field(default_factory=list)  # dice, in the order that they went
    fixed: int = 0  # how many of those went before the last roll
    bonus: int = 0  # the face that the bonus is played for

    @property
    def total(self) -> int:
        return sum(self.faces[die] for die in self.aside)

    @property
    def points(self) -> int:
        """What the bonus costs each opponent so far, or else the shortfall."""
        return self.bonus * (len(self.aside) + 1) if self.bonus else TARGET - self.total

    @property
    def must_keep(self) -> bool:
        return self.stage == Stage.CHOOSING and len(self.aside) == self.fixed

    @property
    def to_roll(self) -> int:
        return DICE if self.stage == Stage.BONUS_DUE else DICE - len(self.aside)

    def in_play(self, die: int) -> bool:
        return die not in self.aside

    def was_rolled(self, die: int) -> bool:
        """Whether it was in the last roll."""
        return die not in self.aside or self.aside.index(die) >= self.fixed

    def begin(self) -> None:
        """Gather the dice for a new turn."""
        self.stage = Stage.FIRST_ROLL
        self.aside.clear()
        self.fixed = self.bonus = 0

    def highest(self) -> int:
        """The first of the highest dice that are not aside."""
        best = face = 0
        for die in range(DICE):
            if self.faces[die] > face and self.in_play(die):
                best = die
                face = self.faces[die]
        return best

    def ranked(self) -> Handful:
        """The faces of the last roll, highest first, be they aside by now or not."""
        counts = [0] * (FACES + 1)  # on the device, counting takes half as long as sorting
        for face in self.faces:
            counts[face] += 1
        for slot in range(self.fixed):
            counts[self.faces[self.aside[slot]]] -= 1
        return [face for face in range(FACES, -1, -1) for _ in range(counts[face])]

    def throw(self, dice: Dice) -> Handful:
        """Faces for the next `roll`."""
        return [dice.roll() for _ in range(self.to_roll)]

    def roll(self, faces: Handful) -> None:
        """Let the dice in play fall as `faces`."""
        if self.must_keep or self.stage == Stage.OVER:
            raise IllegalMove("a roll needs a die moved aside first, and a turn that is not over")
        if len(faces) != self.to_roll or any(not 1 <= face <= FACES for face in faces):
            raise IllegalMove(f"this roll needs {self.to_roll} faces of 1 to 6, not {faces}")
        if self.stage == Stage.BONUS_DUE:
            self.bonus = self.total - TARGET
            self.aside.clear()
        self.fixed = len(self.aside)
        fallen = 0
        for die in range(DICE):
            if self.in_play(die):
                self.faces[die] = faces[fallen]
                if faces[fallen] == self.bonus:
                    self.aside.append(die)
                fallen += 1
        if not self.bonus:
            self.stage = Stage.CHOOSING
        elif self.fixed < len(self.aside) < DICE:
            self.stage = Stage.BONUS
        else:
            self.stage = Stage.OVER

    def keep(self, die: int) -> None:
        """Move a die aside."""
        if self.stage != Stage.CHOOSING or not 0 <= die < DICE or not self.in_play(die):
            raise IllegalMove(f"die {die} is not there to be chosen")
        self.aside.append(die)
        if len(self.aside) == DICE:
            self.stage = Stage.BONUS_DUE if self.total > TARGET else Stage.OVER

    def take_back(self) -> int:
        """Return the die that went aside last."""
        if self.stage != Stage.CHOOSING or self.must_keep:
            raise IllegalMove("only a die of the last roll can be taken back")
        return self.aside.pop()
