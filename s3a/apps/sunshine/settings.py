"""What the menus set."""

from dataclasses import dataclass, field
from typing import Annotated

from rules.levels import Level
from rules.sunshine.match import FEWEST_PLAYERS, MOST_ROUNDS, GameMode
from rules.sunshine.table import SEATS
from s3a import Capacity, Long
from s3a.apps.kit.names import Name
from s3a.apps.sunshine.words import Entry, Label

OWNER_LETTERS = 16
KEY_DIGITS = 5
MUSIC = 1  # the bits of the sound option
SAMPLES = 2
FASTEST = 5

COMPUTER_NAMES = ("Ray", "Stella", "Sol", "Aurora", "Helios", "Dawn", "Blaze", "Luna")


@dataclass(frozen=True)
class Range:
    lowest: int
    highest: int
    usual: int
    label: int = -1  # of the lowest value, unless it is shown as a number


_OFF = Range(0, 1, 0, Label.OFF)
_ON = Range(0, 1, 1, Label.OFF)
_RANGES = {
    Entry.LANGUAGE: Range(0, 2, 0, Label.ENGLISH),
    Entry.VOICE: Range(0, 2, 0, Label.ENGLISH),
    Entry.MODE: Range(0, GameMode.LAST, GameMode.NORMAL, Label.NORMAL),
    Entry.PLAYERS: Range(FEWEST_PLAYERS, SEATS, 3),
    Entry.HUMANS: Range(0, SEATS, 1),
    Entry.COMPUTERS: Range(0, SEATS, 2),
    Entry.REALMODE: _OFF,
    Entry.LEVEL: Range(0, Level.MASTER, Level.MASTER, Label.PUB),
    Entry.ROUNDS: Range(1, MOST_ROUNDS, 1),
    Entry.SOUND: Range(0, MUSIC | SAMPLES, MUSIC | SAMPLES, Label.NO_SOUND),
    Entry.SPEED: Range(1, FASTEST, 3),
    Entry.STATISTICS: _ON,
    Entry.PROMPTS: _ON,
    Entry.ANIMATE_DICE: _ON,
    Entry.ANIMATE_BOX: _ON,
    Entry.ANIMATE_CARDS: _ON,
    Entry.DELAYS: _ON,
    Entry.AUTOMATIC: _OFF,
}
SETTINGS = len(_RANGES)
RANGES = tuple(_RANGES[Entry(number)] for number in range(SETTINGS))
USUAL = tuple(int(limits.usual) for limits in RANGES)


def owner_key(name: str) -> str:
    """The key that registers a name. Case and spaces make no difference."""
    total = Long(1997)
    for letter in name:
        if letter != " ":
            # Accented letters count alike, since Python and the device number them differently.
            total = (total * 421 + min(ord(letter), 128) % 32) % 89989
    return str(total + 10000)


@dataclass
class Settings:
    values: list[int] = field(default_factory=lambda: list(USUAL))  # by Entry
    # The humans', then the computers'. An empty one stands for the usual name.
    names: list[Name] = field(default_factory=lambda: [""] * (2 * SEATS))
    owner: Annotated[str, Capacity(OWNER_LETTERS)] = ""
    key: Annotated[str, Capacity(KEY_DIGITS)] = ""

    def on(self, entry: Entry) -> bool:
        return self.values[entry] != 0

    def registered(self) -> bool:
        return bool(self.owner) and self.key == owner_key(self.owner)

    def step(self, entry: int, by: int) -> None:
        """Go to the next or the previous value, round and round."""
        values = self.values
        lowest = RANGES[entry].lowest
        highest = RANGES[entry].highest
        if entry == Entry.COMPUTERS:
            lowest = max(0, FEWEST_PLAYERS - values[Entry.HUMANS])
            highest = SEATS - values[Entry.HUMANS]
        value = values[entry] + by
        values[entry] = lowest if value > highest else highest if value < lowest else value
        if entry == Entry.PLAYERS:
            values[Entry.HUMANS] = min(values[Entry.HUMANS], values[entry])
        else:
            total = values[Entry.HUMANS] + values[Entry.COMPUTERS]
            values[Entry.PLAYERS] = max(FEWEST_PLAYERS, min(total, SEATS))
        values[Entry.COMPUTERS] = values[Entry.PLAYERS] - values[Entry.HUMANS]
