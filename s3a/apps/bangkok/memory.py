"""What Bangkok remembers: the settings, the statistics and an unfinished game."""

from dataclasses import dataclass, field
from typing import Annotated

from rules.bangkok.game import MOST_PLAYERS, Game
from rules.bangkok.turn import Stage
from rules.dice import Dice
from rules.levels import Level
from s3a import Capacity, Psion
from s3a.apps.kit.store import Store, Trouble

VERSION = 1
NAME_LETTERS = 8
RECORDS = 8
COMPUTER = "S3a"

Name = Annotated[str, Capacity(NAME_LETTERS)]


@dataclass
class Record:
    name: Name = ""
    games: int = 0
    losses: int = 0


@dataclass
class Memory:
    game: Game = field(default_factory=Game)
    dice: Dice = field(default_factory=Dice)
    playing: bool = False
    humans: int = 1  # they have the first seats
    level: Level = Level.MASTER
    sound: bool = True
    names: list[Name] = field(default_factory=lambda: [""] * MOST_PLAYERS)
    records: list[Record] = field(default_factory=lambda: [Record() for _ in range(RECORDS)])
    store: Store = field(default_factory=lambda: Store("BANGKOK", VERSION))

    def name(self, seat: int) -> str:
        if seat >= self.humans:
            return COMPUTER
        return self.names[seat] or f"Player {seat + 1}"

    def count(self, name: Name, lost: bool) -> None:
        """Put `name` first in the statistics; the longest absent drops out."""
        games = losses = 0
        moved = name
        for record in self.records:
            moved, record.name = record.name, moved
            games, record.games = record.games, games
            losses, record.losses = record.losses, losses
            if moved == name:
                break
        else:
            games = losses = 0
        self.records[0].games = games + 1
        self.records[0].losses = losses + lost

    def exchange(self, psion: Psion, saving: bool) -> Trouble:
        """Save everything, or load it."""
        store = self.store
        if store.begin_save(psion) if saving else store.begin_load(psion):
            self._exchange_settings(psion)
            if self.playing:
                self._exchange_game(psion)
        return store.finish(psion)

    def _exchange_settings(self, psion: Psion) -> None:
        store = self.store
        self.game.players = store.number(psion, self.game.players)
        self.game.end_score = store.number(psion, self.game.end_score)
        self.humans = store.number(psion, self.humans)
        self.level = Level(store.number(psion, self.level))
        self.sound = bool(store.number(psion, self.sound))
        for seat in range(MOST_PLAYERS):
            self.names[seat] = store.text(psion, self.names[seat])
        for record in self.records:
            record.name = store.text(psion, record.name)
            if not record.name:
                break
            record.games = store.number(psion, record.games)
            record.losses = store.number(psion, record.losses)
        self.playing = bool(store.number(psion, self.playing))

    def _exchange_game(self, psion: Psion) -> None:
        store = self.store
        game = self.game
        turn = game.turn
        if not store.saving:
            game.begin(game.players, game.end_score)
        self.dice.first = store.number(psion, self.dice.first)
        self.dice.second = store.number(psion, self.dice.second)
        game.seat = store.number(psion, game.seat)
        game.turns = store.number(psion, game.turns)
        turn.stage = Stage(store.number(psion, turn.stage))
        turn.fixed = store.number(psion, turn.fixed)
        turn.bonus = store.number(psion, turn.bonus)
        store.digits(psion, turn.faces)
        store.digits(psion, turn.aside)
        for seat in range(game.players):
            game.scores[seat] = store.number(psion, game.scores[seat])
