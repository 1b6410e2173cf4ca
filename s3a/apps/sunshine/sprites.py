"""Where things are in art/sprites.png, which has the cover too: each picture is slow to load."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sprite:
    """Further frames of a sprite follow the first, to the right."""

    left: int
    top: int
    width: int
    height: int


# Faces 1 to 6. The two small sizes begin with a frame for a die that is still to be thrown.
DICE_32 = Sprite(0, 0, 32, 32)
DICE_24 = Sprite(0, 32, 24, 24)
DICE_16 = Sprite(0, 56, 16, 16)
DICE_12 = Sprite(0, 72, 12, 12)
DICE_BOX = Sprite(0, 88, 40, 44)  # standing, shaken left, shaken right, pouring
CARD = Sprite(160, 88, 24, 32)
TIGHT_FAN = Sprite(84, 72, 51, 11)  # all 15 cards, 3 pixels apart
LOOSE_FAN = Sprite(0, 132, 79, 11)  # 5 pixels apart
SMALL_CARD = Sprite(126, 72, 9, 11)  # the last of a fan
TROPHY = Sprite(192, 84, 48, 56)
HIGH = Sprite(112, 56, 7, 7)
LOW = Sprite(112, 64, 7, 7)
TRIES = Sprite(120, 56, 4, 11)  # one, two, three
ARROW = Sprite(133, 56, 5, 7)  # left, right
ARROWS = Sprite(88, 135, 67, 7)  # both, with room for a setting between them
POINTER = Sprite(194, 2, 13, 7)
BUBBLE_TAIL = Sprite(210, 2, 7, 7)
RISING_TAIL = Sprite(220, 2, 9, 7)
# The presenter, a frame for each Mood: her whole head, and her features for the cover.
HEAD = Sprite(144, 32, 24, 24)
FEATURES = Sprite(144, 56, 24, 28)

COVER = Sprite(240, 0, 352, 134)  # with a boat and a palm, for the wide screen
FEATURES_X = 32  # in the cover
FEATURES_Y = 35
PRESENTER_WIDTH = 88
PALM = Sprite(528, 0, 64, 134)  # the end of the cover, which can be repeated
