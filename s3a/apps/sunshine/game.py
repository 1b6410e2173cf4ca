"""All that the running game knows, and the ways to leave what it is doing."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Annotated

from rules.dice import Dice
from rules.sunshine.match import Match
from rules.sunshine.table import SEATS
from s3a import Capacity, Key, Psion
from s3a.apps.kit.names import Name, distinct
from s3a.apps.sunshine.menus import Menu
from s3a.apps.sunshine.screen import Mood, Screen, filled
from s3a.apps.sunshine.settings import COMPUTER_NAMES, Settings
from s3a.apps.sunshine.sound import Speaker
from s3a.apps.sunshine.words import Entry, Label

MOST_COUNTED = 30000


class Quit(Exception):
    """Save and end."""


class NewGame(Exception):
    """Go back to the first menu."""


class Tally(IntEnum):
    """What the statistics count, after the six kinds of hand."""

    HIGH = 6
    LOW = 7
    ROUNDS_LOST = 8
    MATCHES_WON = 9


TALLIES = Tally.MATCHES_WON + 1
# Each seat has its tallies for this match. These two follow, and count all matches.
ALL_HUMANS = SEATS
ALL_COMPUTERS = SEATS + 1


@dataclass
class Game:
    psion: Psion
    settings: Settings
    screen: Screen
    speaker: Speaker
    match: Match = field(default_factory=Match)
    dice: Dice = field(default_factory=Dice)
    menu: Menu = field(default_factory=Menu)
    tallies: list[int] = field(default_factory=lambda: [0] * ((SEATS + 2) * TALLIES))
    seated: Annotated[list[Name], Capacity(SEATS)] = field(default_factory=list)
    under_way: bool = False  # a match has begun, and is not over
    in_round: bool = False
    demo: bool = False
    hurried: bool = False  # a key has cut an animation short
    skipping: bool = False  # a key has asked for the next step that concerns a human

    def humans(self) -> int:
        """They have the first seats."""
        return 0 if self.demo else self.settings.values[Entry.HUMANS]

    def name_slot(self, seat: int) -> int:
        humans = self.humans()
        return seat if seat < humans else SEATS + seat - humans

    def name(self, seat: int) -> str:
        """Everyone in the match gets one of their own, when the first is needed."""
        if not self.seated:
            for player in range(self.match.players):
                self.seated.append(distinct(self.given_name(player), self.seated))
        return self.seated[seat]

    def given_name(self, seat: int) -> str:
        slot = self.name_slot(seat)
        if self.settings.names[slot]:
            return self.settings.names[slot]
        if slot >= SEATS:
            return COMPUTER_NAMES[slot - SEATS]
        return f"{self.screen.label(Label.PLAYER)} {seat + 1}"

    def tell(self, line: int, seat: int, mood: Mood = Mood.TALKING, more: str = "") -> None:
        """Have the presenter say something about a player."""
        speech = self.screen.line(line)
        if "%" in speech:
            speech = filled(speech, speech.find("#"), more)
            speech = filled(speech, speech.find("%"), self.name(seat))
        self.screen.speak(speech, mood)

    def count(self, seat: int, tally: int) -> None:
        own = seat * TALLIES + tally
        self.tallies[own] = min(self.tallies[own] + 1, MOST_COUNTED)
        if not self.demo:
            shared = (ALL_HUMANS if seat < self.humans() else ALL_COMPUTERS) * TALLIES + tally
            self.tallies[shared] = min(self.tallies[shared] + 1, MOST_COUNTED)

    def read_key(self, tenths: int = 0) -> int:
        """The next key, or Key.TIMER after `tenths` if given. Closing works on every screen."""
        self.hurried = False
        self.screen.reveal()
        if tenths > 0:
            self.psion.set_timer(tenths)
        key = self.psion.wait_key()
        while key == Key.FOREGROUND or key == Key.BACKGROUND:
            key = self.psion.wait_key()
        if key != Key.TIMER:
            self.psion.stop_sound()  # or the answer would take three times as long
        if tenths > 0:
            self.psion.set_timer(0)
        if key == Key.CLOSE or key == Key.PSION + ord("x"):
            raise Quit
        return key
