"""What Bangkok remembers: the settings, the statistics and an unfinished game."""

from dataclasses import dataclass, field
from typing import Annotated

from rules.bangkok.game import MOST_PLAYERS, Game
from rules.bangkok.turn import Handful, Stage
from rules.dice import Dice
from rules.levels import Level
from s3a import Capacity, Store, Trouble
from s3a.apps.kit.names import Name, distinct

VERSION = 2  # laid out as 1, which had neither the level 1994 nor an end score of 100
RECORDS = 8
COMPUTER = "S3a"


@dataclass
class Record:
    name: Name = ""
    games: int = 0
    losses: int = 0


@dataclass
class Memory:
    store: Store
    game: Game = field(default_factory=Game)
    dice: Dice = field(default_factory=Dice)
    playing: bool = False
    humans: int = 1  # they have the first seats
    level: Level = Level.MASTER
    sound: bool = True
    names: list[Name] = field(default_factory=lambda: [""] * MOST_PLAYERS)
    records: list[Record] = field(default_factory=lambda: [Record() for _ in range(RECORDS)])
    seated: Annotated[list[Name], Capacity(MOST_PLAYERS + 1)] = field(default_factory=list)

    def seat_players(self) -> None:
        """Give everyone a name of their own, since the statistics go by name."""
        self.seated.clear()
        self.seated.append(COMPUTER)
        for seat in range(self.humans):
            self.seated.append(distinct(self.names[seat] or f"Player {seat + 1}", self.seated))

    def name(self, seat: int) -> str:
        return self.seated[seat + 1] if seat < self.humans else COMPUTER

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

    def load(self) -> Trouble:
        if self.store.begin_load():
            self._exchange()
        return self.store.finish()

    def save(self) -> Trouble:
        if self.store.begin_save():
            self._exchange()
        return self.store.finish()

    def _exchange(self) -> None:
        store = self.store
        self.game.players = int(store.number(self.game.players))
        self.game.end_score = int(store.number(self.game.end_score))
        self.humans = int(store.number(self.humans))
        self.level = Level(store.number(self.level))
        self.sound = bool(store.number(self.sound))
        for seat in range(MOST_PLAYERS):
            self.names[seat] = store.text(self.names[seat])
        for record in self.records:
            record.name = store.text(record.name)
            if not record.name:
                break
            record.games = int(store.number(record.games))
            record.losses = int(store.number(record.losses))
        self.playing = bool(store.number(self.playing))
        if self.playing:
            self._exchange_game()

    def _exchange_game(self) -> None:
        store = self.store
        game = self.game
        turn = game.turn
        if not store.saving:
            game.begin(game.players, game.end_score)
        self.dice.first = store.number(self.dice.first)
        self.dice.second = store.number(self.dice.second)
        game.seat = int(store.number(game.seat))
        game.turns = int(store.number(game.turns))
        turn.stage = Stage(store.number(turn.stage))
        turn.fixed = int(store.number(turn.fixed))
        turn.bonus = int(store.number(turn.bonus))
        self._exchange_digits(turn.faces)
        self._exchange_digits(turn.aside)
        for seat in range(game.players):
            game.scores[seat] = int(store.number(game.scores[seat]))

    def _exchange_digits(self, digits: Handful) -> None:
        line = self.store.text("".join(str(digit) for digit in digits))
        digits.clear()
        for letter in line.encode("cp850"):
            digits.append(letter - ord("0"))
