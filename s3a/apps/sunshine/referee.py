"""Moves a match on by the rules, and draws nothing. It can be saved between any two steps."""

from dataclasses import dataclass
from enum import IntEnum

from rules.levels import Level
from rules.sunshine.match import GameMode
from rules.sunshine.players import choose
from rules.sunshine.table import NOBODY, SEATS
from rules.sunshine.turn import BIT, DICE, Move
from s3a.apps.sunshine.game import TALLIES, Game, Tally
from s3a.apps.sunshine.words import Entry


class Step(IntEnum):
    ENTER = 0  # a player into the tree of a knock-out
    BEGIN_ROUND = 1
    THROW = 2
    MOVE = 3
    END_TURN = 4
    SETTLE = 5
    END_ROUND = 6


@dataclass
class Referee:
    game: Game

    @property
    def due(self) -> Step:
        match = self.game.match
        table = match.table
        if not self.game.in_round:
            return Step.ENTER if match.entered < match.players else Step.BEGIN_ROUND
        if table.loser != NOBODY:
            return Step.END_ROUND
        if table.player == NOBODY:
            return Step.SETTLE
        if table.turn.is_over:
            return Step.END_TURN
        return Step.THROW if table.turn.rolling else Step.MOVE

    def begin(self) -> None:
        """Begin a match with the present settings."""
        game = self.game
        values = game.settings.values
        players = values[Entry.PLAYERS]
        starter = game.dice.below(players)
        game.match.begin(GameMode(values[Entry.MODE]), players, values[Entry.ROUNDS], starter)
        for index in range(SEATS * TALLIES):
            game.tallies[index] = 0
        game.seated.clear()
        game.under_way = True
        game.in_round = False
        game.psion.trace(f"match {values[Entry.MODE]} players {players} starter {starter}")

    def step(self) -> None:
        """Do what is due, with the computer deciding."""
        match self.due:
            case Step.THROW:
                self.throw()
            case Step.MOVE:
                self.move(self.computers_move())
            case Step.END_TURN:
                self.end_turn()
            case Step.SETTLE:
                self.settle()
            case Step.ENTER:
                self.enter(self.draw_player())
            case Step.BEGIN_ROUND:
                self.begin_round()
            case Step.END_ROUND:
                self.end_round()

    def draw_player(self) -> int:
        """One who is not in the tree yet."""
        match = self.game.match
        while match.has_entered(player := self.game.dice.below(match.players)):
            pass
        return player

    def enter(self, player: int) -> None:
        self.game.psion.trace(f"leaf {self.game.match.next_leaf()} player {player}")
        self.game.match.enter(player)

    def begin_round(self) -> None:
        self.game.match.begin_round()
        self.game.in_round = True

    def throw(self) -> None:
        game = self.game
        turn = game.match.table.turn
        thrown = turn.rolling
        for die in range(DICE):
            if thrown & BIT[die]:
                turn.land(die, game.dice.roll())
        game.psion.trace(f"roll {turn.faces[0]}{turn.faces[1]}{turn.faces[2]}")

    def computers_move(self) -> Move:
        return choose(Level(self.game.settings.values[Entry.LEVEL]), self.game.match.table)

    def move(self, move: Move) -> None:
        self.game.match.table.turn.play(move)
        if move != Move.STOP:
            self.game.psion.trace(f"keep {int(move)}")

    def end_turn(self) -> None:
        game = self.game
        table = game.match.table
        seat = table.player
        table.end_turn()
        hand = table.seats[seat].hand
        game.count(seat, hand.kind)
        game.psion.trace(f"hand {seat} {hand.digits} in {table.seats[seat].tries}")

    def settle(self) -> None:
        game = self.game
        table = game.match.table
        low = table.low
        stake = table.stake(low)
        game.count(table.high, Tally.HIGH)
        game.count(low, Tally.LOW)
        table.settle()
        game.psion.trace(
            f"cards {stake} to {low} stock {table.stock} points {table.seats[low].points}"
        )

    def end_round(self) -> int:
        """Gives the player who drops out, or NOBODY."""
        game = self.game
        match = game.match
        loser = match.table.loser
        out = match.end_round()
        game.in_round = False
        game.count(loser, Tally.ROUNDS_LOST)
        game.psion.trace(f"round lost by {loser} out {out}")
        if match.is_over:
            game.under_way = False
            for player in range(match.players):
                game.psion.trace(f"player {player} place {match.standings[player].place}")
                if match.standings[player].place == 1:
                    game.count(player, Tally.MATCHES_WON)
        return out
