"""Seeded dice that fall the same way in Python and on the device."""

from dataclasses import dataclass

from opl_export.portable import Long

FACES = 6

# Each multiplier m makes m * _BASE - 1 a safe prime below 2**31. So no step overflows, and the
# two streams together repeat only after about 2**60 steps.
_BASE = 0x8000
_DIGIT = _BASE - 1
_FIRST_MULTIPLIER = 65373
_SECOND_MULTIPLIER = 63663
_STIRS = 8


@dataclass
class Dice:
    """The difference of two multiply-with-carry generators. Its fields are its whole state."""

    first: Long = 1
    second: Long = 1

    def seed(self, seed: Long) -> None:
        """Start the sequence that belongs to `seed`."""
        self.first = abs(seed) % _BASE + 1
        self.second = abs(seed) // _BASE + 1
        for _ in range(_STIRS):
            # The generators are linear: without a square, neighbouring seeds would stay related.
            drawn = Long(self.below(_DIGIT))
            stirred = self.second // 2 + drawn * drawn // 2 + 1
            self.second = self.first
            self.first = stirred

    def below(self, count: int) -> int:
        """One of 0 to `count` - 1, all equally likely; `count` is 1 to 32767."""
        if count < 1:  # this also spares the device two divisions that allow for a sign
            raise ValueError("there is nothing to choose from")
        share = _DIGIT // count
        while True:
            self.first = (self.first & _DIGIT) * _FIRST_MULTIPLIER + self.first // _BASE
            self.second = (self.second & _DIGIT) * _SECOND_MULTIPLIER + self.second // _BASE
            drawn = ((self.first - self.second) & _DIGIT) // share
            if drawn < count:  # what is left over after the equal shares is drawn again
                return drawn

    def roll(self) -> int:
        """One die: 1 to 6."""
        return self.below(FACES) + 1
