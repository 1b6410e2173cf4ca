"""All that Sunshine lets you hear."""

from dataclasses import dataclass
from enum import IntEnum

from rules.sunshine.hands import Hand, Kind
from rules.sunshine.turn import DICE
from s3a import Psion
from s3a.apps.kit.noises import rattle
from s3a.apps.sunshine.catalogue import LANGUAGES
from s3a.apps.sunshine.settings import MUSIC, SAMPLES, Settings
from s3a.apps.sunshine.words import Entry


class Call(IntEnum):
    """What the voice says. The number ends the name of the clip: SUNEN12.WVE."""

    NUMBER = 0  # as Kind
    STREET = 1
    FAT = 2
    MEIER_2 = 3
    JULE = 4
    GAME_OVER = 5
    WELCOME = 6
    STOCK_EMPTY = 7
    ROUND_LOST = 8
    DROPS_OUT = 9
    LEVEL = 10
    WINNER = 11
    MEIER_3 = 12
    MEIER_4 = 13
    MEIER_5 = 14
    MEIER_6 = 15


class Tune(IntEnum):
    TITLE = 0
    GAME = 1


@dataclass
class Speaker:
    psion: Psion
    settings: Settings
    tune: Tune = Tune.TITLE

    def play(self, tune: Tune) -> None:
        """Go over to the music of another part of the game."""
        self.tune = tune
        self.obey_settings()

    def obey_settings(self) -> None:
        """Call this when the sound option has changed."""
        sound = self.settings.values[Entry.SOUND]
        if not sound & SAMPLES:
            self.psion.stop_sound()
        if sound & MUSIC:
            self.psion.play_tune("suntitle" if self.tune == Tune.TITLE else "sungame")
        else:
            self.psion.stop_tune()

    def dice(self) -> None:
        if self.settings.values[Entry.SOUND] & SAMPLES:
            rattle(self.psion, DICE)

    def call_hand(self, hand: Hand) -> None:
        is_high_meier = hand.kind == Kind.MEIER and hand.cards > 2
        self.call(Call(Call.MEIER_3 + hand.cards - 3 if is_high_meier else hand.kind))

    def call(self, call: Call) -> None:
        if self.settings.values[Entry.SOUND] & SAMPLES:
            language = LANGUAGES[self.settings.values[Entry.VOICE]]
            if not self.psion.play_sound(f"sun{language}{call:d}"):
                self.psion.beep(600 + 100 * call, 2)
