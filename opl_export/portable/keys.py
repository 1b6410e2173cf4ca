"""Key codes, as GETEVENT gives them. A printable key is its code: `ord("a")`."""

from enum import IntEnum


class Key(IntEnum):
    DELETE = 8
    TAB = 9
    ENTER = 13
    ESC = 27
    SPACE = 32
    UP = 256
    DOWN = 257
    RIGHT = 258
    LEFT = 259
    PAGE_UP = 260
    PAGE_DOWN = 261
    HOME = 262
    END = 263
    MENU = 290
    HELP = 291
    DIAMOND = 292
    PSION = 512  # added to a character: Key.PSION + ord("x")

    # Not keys, but `wait_key` gives them too.
    FOREGROUND = 0x401
    BACKGROUND = 0x402
    CLOSE = 0x404  # the System screen asks the app to save and end
    SWITCH = 0x4FE  # it asks an app that owns files to go over to another
    TIMER = 0x4FF
