"""Bangkok: the start, the keys that always work, and the end."""

from dataclasses import dataclass

from rules.bangkok.game import LOWEST_END_SCORE, MOST_PLAYERS
from rules.levels import Level
from s3a import Key, Psion
from s3a.apps.bangkok import dialogs
from s3a.apps.bangkok.dialogs import Hotkey
from s3a.apps.bangkok.layout import LARGE, SMALL
from s3a.apps.bangkok.memory import Memory
from s3a.apps.bangkok.pages import Pages
from s3a.apps.bangkok.play import Play
from s3a.apps.bangkok.table import Table
from s3a.apps.bangkok.texts import ABOUT_PAGE, CONSEQUENCES, TROUBLES


def main(psion: Psion) -> None:
    """Bangkok, a pub game with six dice."""
    memory = Memory()
    table = Table(
        psion, memory, LARGE if psion.width() > 240 else SMALL, psion.load_font("bangkok")
    )
    play = Play(psion, memory, table)
    if psion.option("games"):
        play_batch(psion, memory, play)
    else:
        App(psion, memory, table, play, Pages(psion, table)).run()


def play_batch(psion: Psion, memory: Memory, play: Play) -> None:
    """For parity: computers in every seat, unseen."""
    play.seen = False
    memory.dice.seed(psion.seed())
    memory.humans = 0
    for number in range(psion.option("games")):
        players = 1 + number % MOST_PLAYERS
        end_score = (51, LOWEST_END_SCORE, 31, LOWEST_END_SCORE + number % 90)[number % 4]
        # Practice takes the most turns, since nobody deals out a bonus.
        memory.game.begin(players, end_score if players > 1 else LOWEST_END_SCORE)
        memory.level = Level(number % len(Level))
        play.start()
        while memory.playing:
            play.step()


@dataclass
class App:
    psion: Psion
    memory: Memory
    table: Table
    play: Play
    pages: Pages
    running: bool = True

    def run(self) -> None:
        psion = self.psion
        memory = self.memory
        play = self.play
        psion.show_picture(f"title{psion.width()}", 0, 0)
        self._exchange(saving=False)
        if not memory.playing:
            dialogs.set_up(psion, memory)
            memory.dice.seed(psion.seed())  # a saved game brings its own dice
        elif not dialogs.ask(psion, "Unfinished game", "Go on with it?"):
            dialogs.set_up(psion, memory)
        if memory.playing:
            play.start()
        while self.running:
            if not memory.playing or play.awaits_player or psion.pause(0):
                self._obey(psion.wait_key())
            else:
                play.step()
                if not memory.playing:
                    self._exchange(saving=True)

    def _exchange(self, saving: bool) -> None:
        if trouble := self.memory.exchange(self.psion, saving):
            self.psion.alert(TROUBLES[trouble], CONSEQUENCES[trouble])

    def _obey(self, key: int) -> None:
        psion = self.psion
        memory = self.memory
        game = memory.game
        pages = self.pages
        if key == Key.MENU:
            key = Key.PSION + dialogs.menu(psion, memory.sound)
        match key:
            case Key.ESC:
                if dialogs.ask(psion, "Leave Bangkok?", "An unfinished game will be saved"):
                    self._leave()
            case Key.CLOSE | Hotkey.EXIT:
                self._leave()
            case Key.ENTER if not memory.playing:
                if game.is_over:
                    game.begin(game.players, game.end_score, game.seat)
                    self.play.start()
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
                if memory.playing:
                    self.table.say("Sound is on" if memory.sound else "Sound is off")
            case Key.TAB | Hotkey.HINT:
                if self.play.awaits_player:
                    pages.show_hint()
                else:
                    psion.alert("Hints are for your own turn")
            case _ if self.play.awaits_player:
                self.play.press(key)
        if pages.key == Key.CLOSE:
            pages.key = 0
            self._leave()

    def _new_game(self) -> None:
        if dialogs.set_up(self.psion, self.memory):
            self.play.start()

    def _leave(self) -> None:
        trouble = self.memory.exchange(self.psion, saving=True)
        self.running = bool(trouble) and not dialogs.ask(
            self.psion, TROUBLES[trouble], "Leave without saving?"
        )
