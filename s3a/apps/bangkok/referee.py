"""Moves a game on by the rules, and draws nothing. It can be saved between any two steps."""

from dataclasses import dataclass

from rules.bangkok.players import choose
from rules.bangkok.turn import Handful, Stage
from s3a import Psion
from s3a.apps.bangkok.memory import Memory


def spelt(faces: Handful) -> str:
    return "".join(f" {face}" for face in faces)


@dataclass
class Referee:
    psion: Psion
    memory: Memory

    @property
    def awaits_human(self) -> bool:
        game = self.memory.game
        return game.turn.stage == Stage.CHOOSING and game.seat < self.memory.humans

    def begin(self) -> None:
        """Begin the game in memory, or take it up again."""
        game = self.memory.game
        self.memory.playing = True
        self.memory.seat_players()
        self.psion.trace(f"game players {game.players} end {game.end_score} seat {game.seat}")

    def step(self) -> None:
        """Do the next thing that needs no human."""
        game = self.memory.game
        if game.turn.stage == Stage.OVER:
            self.settle()
        elif game.turn.must_keep:
            for _ in range(choose(self.memory.level, game)):
                self.keep(game.turn.highest())
        else:
            self.roll()

    def roll(self) -> None:
        turn = self.memory.game.turn
        faces = turn.throw(self.memory.dice)
        turn.roll(faces)
        self.psion.trace(f"{'bonus' if turn.bonus else 'roll'}{spelt(faces)}")

    def keep(self, die: int) -> None:
        turn = self.memory.game.turn
        turn.keep(die)
        self.psion.trace(f"keep {turn.faces[die]}")

    def take_back(self) -> int:
        turn = self.memory.game.turn
        die = turn.take_back()
        self.psion.trace(f"back {turn.faces[die]}")
        return die

    def settle(self) -> None:
        memory = self.memory
        game = memory.game
        game.settle()
        self.psion.trace(f"score{spelt(game.scores)}")
        if game.is_over:
            memory.playing = False
            for seat in range(game.players):
                lost = game.has_lost(seat)
                if lost:
                    self.psion.trace(f"loser {seat}")
                if memory.humans > 0 and game.players > 1:
                    memory.count(memory.name(seat), lost)
