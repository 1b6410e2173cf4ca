"""Key presses, and the names that people give them."""

from dataclasses import dataclass
from enum import IntFlag

from opl_export.portable.keys import Key
from opl_export.problems import Problem


class Modifier(IntFlag):
    """The bits of KMOD."""

    NONE = 0
    SHIFT = 2
    CONTROL = 4
    PSION = 8


KEYS = {
    "Enter": Key.ENTER,
    "Esc": Key.ESC,
    "Space": Key.SPACE,
    "Tab": Key.TAB,
    "Delete": Key.DELETE,
    "Up": Key.UP,
    "Down": Key.DOWN,
    "Left": Key.LEFT,
    "Right": Key.RIGHT,
    "Menu": Key.MENU,
    "Help": Key.HELP,
    "Diamond": Key.DIAMOND,
}
_KEY_NAMES = {name.lower(): name for name in KEYS}
_MODIFIERS = {"shift": Modifier.SHIFT, "control": Modifier.CONTROL, "psion": Modifier.PSION}


@dataclass(frozen=True)
class KeyPress:
    """What the fingers do: a name from KEYS or one character, and the modifiers held with it."""

    key: str
    modifiers: Modifier = Modifier.NONE

    def __str__(self) -> str:
        held = [name.title() for name, bit in _MODIFIERS.items() if bit in self.modifiers]
        return "+".join([*held, self.key])


def parse_key(text: str) -> KeyPress:
    """Read `Enter`, `a` or `Psion+x`. Names take any letter case; a lone letter keeps its own."""
    modifiers, rest = Modifier.NONE, text
    while (parts := rest.partition("+"))[2] and parts[0].lower() in _MODIFIERS:
        modifiers, rest = modifiers | _MODIFIERS[parts[0].lower()], parts[2]
    if rest == " ":
        return KeyPress("Space", modifiers)
    if len(rest) == 1 and rest.isprintable() and rest.encode("cp850", "ignore"):
        return KeyPress(rest, modifiers)
    if rest.lower() in _KEY_NAMES:
        return KeyPress(_KEY_NAMES[rest.lower()], modifiers)
    raise Problem(
        f"unknown key {text!r}: use one Psion character or {', '.join(KEYS)}, "
        "after Psion+, Shift+ or Control+ if need be"
    )
