"""The settings, the statistics and an unfinished match, from one run to the next."""

from dataclasses import dataclass
from typing import Annotated

from rules.sunshine.hands import Hand
from rules.sunshine.match import GameMode, Match
from rules.sunshine.table import SEATS
from rules.sunshine.turn import DICE
from s3a import Capacity, Long, Psion, Store, Trouble
from s3a.apps.sunshine.game import ALL_HUMANS, TALLIES, Game
from s3a.apps.sunshine.settings import SETTINGS, USUAL
from s3a.apps.sunshine.words import Label

FILE = "SUNSHINE"
VERSION = 1

# The device reads a line in 30 ms, so numbers are packed: one letter is a digit, the lowest first.
BASE = 45
LAST_DIGIT = ord("#")
FURTHER_DIGIT = LAST_DIGIT + BASE
LINE_LETTERS = 64


@dataclass
class Memory:
    psion: Psion
    store: Store
    line: Annotated[str, Capacity(LINE_LETTERS)] = ""  # of packed numbers
    read: int = 0  # letters of it

    def load_settings(self, game: Game) -> None:
        """As much as the title needs, so that it can be drawn before `load_rest`."""
        if self.store.begin_load():
            self._exchange_settings(game)

    def load_rest(self, game: Game) -> None:
        if self.store.reading:
            self._exchange_rest(game)
        if self.store.trouble != Trouble.NONE:  # half a file is worse than none
            game.under_way = False
            for entry in range(SETTINGS):
                game.settings.values[entry] = USUAL[entry]
        self._finish(game)

    def save(self, game: Game) -> None:
        if self.store.begin_save():
            self._exchange_settings(game)
            self._exchange_rest(game)
        self._finish(game)

    def _finish(self, game: Game) -> None:
        trouble = self.store.finish()
        if trouble != Trouble.NONE:
            outcome = Label.STARTING_AFRESH if trouble == Trouble.DAMAGED else Label.NOT_SAVED
            message = game.screen.label(Label.DAMAGED + trouble - Trouble.DAMAGED)
            self.psion.alert(message, game.screen.label(outcome))

    def _number(self, value: int) -> int:
        """Write a number from -1 up and give it back, or read what was written in its place."""
        if self.store.saving:
            rest = value + 1
            while rest >= BASE:
                self.line += chr(FURTHER_DIGIT + rest % BASE)
                rest //= BASE
            self.line += chr(LAST_DIGIT + rest)
            if len(self.line) > LINE_LETTERS - 3:
                self._next_line()
            return value
        if self.read == len(self.line):
            self.line = ""
            self._next_line()
        value = -1
        weight = 1
        while self.read < len(self.line):
            letter = self.line.encode("cp850")[self.read]
            self.read += 1
            if letter < FURTHER_DIGIT:
                return value + weight * (letter - LAST_DIGIT)
            value += weight * (letter - FURTHER_DIGIT)
            weight *= BASE
        return 0  # the disk has failed, which `finish` reports

    def _next_line(self) -> None:
        line = self.store.text(self.line)
        self.line = "" if self.store.saving else line
        self.read = 0

    def _flag(self, value: bool) -> bool:
        return self._number(int(value)) != 0

    def _exchange_settings(self, game: Game) -> None:
        settings = game.settings
        named = Long(0)  # a bit for each name that is not the usual one
        for slot in range(2 * SEATS):
            named = 2 * named + int(settings.names[2 * SEATS - 1 - slot] != "")
        named = self.store.number(named)
        for slot in range(2 * SEATS):
            if named & 1:
                settings.names[slot] = self.store.text(settings.names[slot])
            named //= 2
        settings.owner = self.store.text(settings.owner)
        settings.key = self.store.text(settings.key)
        game.under_way = self.store.number(int(game.under_way and not game.demo)) != 0
        if game.under_way:
            game.dice.first = self.store.number(game.dice.first)
            game.dice.second = self.store.number(game.dice.second)
        self.line = ""
        self.read = 0
        for entry in range(SETTINGS):
            settings.values[entry] = self._number(settings.values[entry])

    def _exchange_rest(self, game: Game) -> None:
        self._tallies(game, ALL_HUMANS, 2)
        if game.under_way:
            game.in_round = self._flag(game.in_round)
            self._match(game.match)
            self._tallies(game, 0, game.match.players)
        if self.store.saving:
            self._next_line()

    def _tallies(self, game: Game, first: int, owners: int) -> None:
        """Most have one letter, and are read here, since a call would take three times as long."""
        for index in range(first * TALLIES, (first + owners) * TALLIES):
            if not self.store.saving and 0 <= (read := self.read) < len(self.line):
                letter = self.line.encode("cp850")[read]
                if letter < FURTHER_DIGIT:
                    game.tallies[index] = letter - LAST_DIGIT - 1
                    self.read += 1
                    continue
            game.tallies[index] = self._number(game.tallies[index])

    def _match(self, match: Match) -> None:
        match.mode = GameMode(self._number(match.mode))
        match.players = self._number(match.players)
        match.rounds = self._number(match.rounds)
        match.played = self._number(match.played)
        match.left = self._number(match.left)
        match.entered = self._number(match.entered)
        match.node = self._number(match.node)
        if match.is_knock_out:
            for node in range(2 * match.leaves):
                match.tree[node] = self._number(match.tree[node])
        table = match.table
        for player in range(match.players):
            standing = match.standings[player]
            standing.took_part = standing.active = self._flag(standing.active)
            standing.losses = self._number(standing.losses)
            standing.stage_losses = self._number(standing.stage_losses)
            standing.place = self._number(standing.place)
            seat = table.seats[player]
            seat.playing = self._flag(seat.playing)
            seat.cards = self._number(seat.cards)
            seat.hand = Hand(self._number(seat.hand))
            seat.tries = self._number(seat.tries)
            seat.plus = self._number(seat.plus)
            seat.minus = self._number(seat.minus)
        table.stock = self._number(table.stock)
        table.starter = self._number(table.starter)
        table.player = self._number(table.player)
        table.to_come = self._number(table.to_come)
        table.high = self._number(table.high)
        table.low = self._number(table.low)
        table.loser = self._number(table.loser)
        turn = table.turn
        for die in range(DICE):
            turn.faces[die] = self._number(turn.faces[die])
        turn.aside = self._number(turn.aside)
        turn.rolling = self._number(turn.rolling)
        turn.tries = self._number(turn.tries)
        turn.limit = self._number(turn.limit)
