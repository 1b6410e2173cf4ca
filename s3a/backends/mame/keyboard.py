"""The two key matrices, and the switches that make each key press."""

from dataclasses import dataclass

from s3a.device.input.keys import KeyPress, Modifier
from s3a.device.models import SIENA, Model

Switch = tuple[int, int]  # column and row


@dataclass(frozen=True)
class Stroke:
    """Keys struck one after another while others are held."""

    held: tuple[Switch, ...]
    struck: tuple[Switch, ...]


class Keyboard:
    def __init__(self, columns: list[str], layers: dict[str, tuple[str, str]]) -> None:
        self._switches = {
            name: (column, row)
            for column, names in enumerate(columns)
            for row, name in enumerate(names.split())
        }
        self._layers = {
            character: (modifier, key)
            for modifier, (keys, characters) in layers.items()
            for key, character in zip(keys, characters, strict=True)
        }

    def stroke(self, press: KeyPress) -> Stroke:
        """Takes the names of the buttons too, such as `System`."""
        held = [str(bit.name).title() for bit in Modifier if bit in press.modifiers]
        struck = [press.key]
        if press.key.isascii() and press.key.isupper():
            held, struck = [*held, "Shift"], [press.key.lower()]
        elif press.key in self._layers:
            modifier, key = self._layers[press.key]
            held, struck = [*held, modifier], [key]
        elif press.key not in self._switches:  # typed as its code, as on the real machine
            held, struck = [*held, "Control"], list(f"{press.key.encode('cp850')[0]:03}")
        return Stroke(
            tuple(self._switches[name] for name in dict.fromkeys(held)),
            tuple(self._switches[name] for name in struck),
        )


_SERIES_3 = Keyboard(
    [
        "Enter Right Tab   y Left Down n Psion   Sheet Time   Data",
        "none  /     -     + 0    p    * Shift   Calc  Agenda System",
        "Delete k    i     8 9    o    l Control none  World  Word",
        "none  ,     Help  m j    u    7",
        "Space r     4     5 t    g    b Diamond",
        "none  f     v     c d    e    3 Menu",
        "none  q     a     z s    w    x",
        "none  1     2     6 .    Up   h none    Esc",
    ],
    {
        "Shift": ("1234567890+-*/,.", '!"£$%^&?()=_:;<>'),
        "Psion": ("234567890", "#\\~'@{}[]"),
    },
)
_SIENA = Keyboard(
    [
        "7   6 5 4       3  2      1     0       On",
        "w   d c Space   ;  o      8     Fn      none  Word",
        "e   f v Help    ,  p      9     Psion   none  Agenda",
        "r   g b Left    .  -      =     Shift   none  Time",
        "t   h n Down    Up Enter  +     none    none  World",
        "y   j m Right   '  Delete *     Off     Sheet Calc",
        "q   s x Diamond l  i      /     none    Esc   Data",
        "Tab a z Menu    k  u      none  Control none  System",
    ],
    {
        "Shift": ("-;,.'", "_:<>?"),
        "Fn": ("qwertyuopasfghjkl", '!"£$%^&()#\\~@{}[]'),
    },
)


def keyboard_of(model: Model) -> Keyboard:
    return _SIENA if model == SIENA else _SERIES_3
