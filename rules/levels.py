"""How well the computer plays."""

from enum import IntEnum


class Level(IntEnum):
    PUB = 0  # the rule of thumb
    GOOD = 1  # knows the odds, and ignores the score
    MASTER = 2  # plays to the score
    OF_1994 = 3  # Bangkok only: as the first program did

    @property
    def word(self) -> str:
        """As the command line spells it."""
        return self.name.lower().removeprefix("of_")


COMMON_LEVELS = (Level.PUB, Level.GOOD, Level.MASTER)
"""Those of both games."""
