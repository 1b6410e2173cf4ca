"""Bangkok: the start, the keys that always work, and the end."""

from dataclasses import dataclass

from rules.bangkok.game import HIGHEST_END_SCORE, LOWEST_END_SCORE, MOST_PLAYERS
from rules.levels import Level
from s3a import Key, Psion, Store, Trouble
from s3a.apps.bangkok import dialogs
from s3a.apps.bangkok.dialogs import Hotkey
from s3a.apps.bangkok.layout import LARGE, SMALL
from s3a.apps.bangkok.memory import VERSION, Memory
from s3a.apps.bangkok.pages import Pages
from s3a.apps.bangkok.referee import Referee
from s3a.apps.bangkok.show import Show
from s3a.apps.bangkok.table import Table
from s3a.apps.bangkok.texts import ABOUT_PAGE, CONSEQUENCES, TROUBLES

BATCH_END_SCORES = (51, LOWEST_END_SCORE, 31, HIGHEST_END_SCORE, 17, LOWEST_END_SCORE, 64)
IDLE = 2  # tenths of a second on the title, after which the table's picture is fetched


def main(psion: Psion) -> None:
    """Bangkok, a pub game with six dice."""
    memory = Memory(Store(psion, "BANGKOK", VERSION))
    referee = Referee(psion, memory)
    if psion.option("games"):
        play_batch(psion, memory, referee)
        return
    layout = LARGE if psion.width() > 240 else SMALL
    psion.show_picture(f"title{psion.width()}", 0, 0)
    psion.pause(0)
    table = Table(psion, memory, layout, psion.load_font("bangkok"))
    App(psion, memory, table, Show(psion, memory, referee, table), Pages(psion, table)).run()


def play_batch(psion: Psion, memory: Memory, referee: Referee) -> None:
    """For parity: computers in every seat, unseen."""
    memory.dice.seed(psion.seed())
    memory.humans = 0
    for number in range(psion.option("games")):
        players = 1 + number % MOST_PLAYERS
        end_score = BATCH_END_SCORES[number % len(BATCH_END_SCORES)]
        # Practice takes the most turns, since nobody deals out a bonus.
        memory.game.begin(players, end_score if players > 1 else LOWEST_END_SCORE)
        memory.level = Level(number % len(Level))
        referee.begin()
        while memory.playing:
            referee.step()


@dataclass
class App:
    psion: Psion
    memory: Memory
    table: Table
    show: Show
    pages: Pages
    running: bool = True
    on_title: bool = True

    @property
    def at_table(self) -> bool:
        return self.memory.playing and not self.on_title

    @property
    def awaits_human(self) -> bool:
        return self.at_table and self.show.referee.awaits_human

    def run(self) -> None:
        psion = self.psion
        memory = self.memory
        self._report(memory.load())
        if not memory.playing:  # a saved game brings its own dice
            memory.dice.seed(psion.seed())
        psion.set_timer(IDLE)
        while self.running:
            if not self.at_table or self.show.referee.awaits_human or psion.pause(0):
                self._obey(psion.wait_key())
            else:
                self.show.step()
                if not memory.playing:
                    self._report(memory.save())

    def _report(self, trouble: Trouble) -> None:
        if trouble:
            self.psion.alert(TROUBLES[trouble], CONSEQUENCES[trouble])

    def _obey(self, key: int) -> None:
        psion = self.psion
        memory = self.memory
        game = memory.game
        pages = self.pages
        if self.on_title:
            psion.set_timer(0)
        if key == Key.MENU:
            key = Key.PSION + dialogs.menu(psion, memory.sound)
        match key:
            case Key.TIMER:
                self.table.load()
            case Key.ESC:
                note = "The unfinished game will be saved" if memory.playing else ""
                if dialogs.ask(psion, "Leave Bangkok?", note):
                    self._leave()
            case Key.CLOSE | Hotkey.EXIT:
                self._leave()
            case Key.ENTER if not self.at_table:
                if memory.playing:
                    self._begin()
                elif game.is_over:
                    game.begin(game.players, game.end_score, game.seat)
                    self._begin()
                else:
                    self._new_game()
            case Hotkey.NEW_GAME:
                self._new_game()
            case Key.HELP | Hotkey.RULES:
                pages.show_help(0)
            case Hotkey.ABOUT:
                pages.show_help(ABOUT_PAGE)
            case Hotkey.STATISTICS:
                pages.show_statistics()
            case Hotkey.SOUND:
                memory.sound = not memory.sound
                psion.stop_sound()
                if self.at_table:
                    self.table.say("Sound is on" if memory.sound else "Sound is off")
            case Key.TAB | Hotkey.HINT:
                if self.awaits_human:
                    pages.show_hint()
                else:
                    psion.alert("Hints are for your own turn")
            case _ if self.awaits_human:
                self.show.press(key)
        if pages.key == Key.CLOSE:
            pages.key = 0
            self._leave()

    def _begin(self) -> None:
        self.on_title = False
        self.show.begin()

    def _new_game(self) -> None:
        if dialogs.set_up(self.psion, self.memory):
            self._begin()

    def _leave(self) -> None:
        trouble = self.memory.save()
        self.running = bool(trouble) and not dialogs.ask(
            self.psion, TROUBLES[trouble], "Leave without saving?"
        )
