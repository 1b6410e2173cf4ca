"""Moves a game on, step by step. It can be saved between any two steps."""

from dataclasses import dataclass

from rules.bangkok.players import choose
from rules.bangkok.turn import DICE, TARGET, Handful, Stage
from s3a import Key, Psion
from s3a.apps.bangkok.memory import Memory
from s3a.apps.bangkok.table import Table
from s3a.apps.kit.noises import rattle

# Pauses, in tenths of a second.
FRAME = 1
TUMBLE = 10
GLANCE = 4
LOOK = 7
READ = 15

TUNE = (784, 880, 1047, 880, 784, 659, 587, 784, 523)  # hertz, for a machine that only beeps


def spelt(faces: Handful) -> str:
    return "".join(f" {face}" for face in faces)


@dataclass
class Play:
    psion: Psion
    memory: Memory
    table: Table
    seen: bool = True  # False in a batch: no drawing, sound or pauses

    @property
    def awaits_player(self) -> bool:
        game = self.memory.game
        return game.turn.stage == Stage.CHOOSING and game.seat < self.memory.humans

    def start(self) -> None:
        """Begin the game in memory, or take it up again."""
        game = self.memory.game
        self.memory.playing = True
        self.psion.trace(f"game players {game.players} end {game.end_score} seat {game.seat}")
        if self.seen:
            self.table.draw()
            self.prompt()

    def step(self) -> None:
        """Do the next thing that needs no key."""
        game = self.memory.game
        turn = game.turn
        if turn.stage == Stage.OVER:
            self._settle()
        elif turn.must_keep:
            for _ in range(choose(self.memory.level, game)):
                die = turn.highest()
                if self.seen:
                    self.table.point(die)
                    self.psion.pause(GLANCE)
                self._keep(die)
        else:
            self._roll()

    def press(self, key: int) -> None:
        """A key of the player whose choice it is."""
        table = self.table
        turn = self.memory.game.turn
        match key:
            case Key.LEFT | Key.RIGHT:
                stride = 1 if key == Key.RIGHT else DICE - 1
                die = (table.finger + stride) % DICE
                while not turn.in_play(die):
                    die = (die + stride) % DICE
                table.point(die)
            case Key.ENTER:
                self._keep(table.finger)
                self.prompt()
            case Key.SPACE | Key.DELETE if turn.must_keep:
                table.say("First move a die aside: Enter")
            case Key.SPACE:
                self._roll()
            case Key.DELETE:
                die = turn.take_back()
                self.psion.trace(f"back {turn.faces[die]}")
                table.slot(len(turn.aside))
                table.die(die, turn.faces[die] - 1)
                table.total()
                self.prompt()
                table.point(die)

    def prompt(self) -> None:
        game = self.memory.game
        if self.awaits_player:
            self.table.point(game.turn.highest())
            if game.turn.must_keep:
                self.table.say(f"{self.memory.name(game.seat)}, move a die aside")
            else:
                self.table.say("Another die, or Space to roll")

    def _keep(self, die: int) -> None:
        turn = self.memory.game.turn
        turn.keep(die)
        self.psion.trace(f"keep {turn.faces[die]}")
        if self.seen:
            self.table.lift_finger()
            self.table.slot(len(turn.aside) - 1)
            self.table.total()

    def _roll(self) -> None:
        psion = self.psion
        table = self.table
        memory = self.memory
        turn = memory.game.turn
        if self.seen and turn.stage == Stage.BONUS_DUE:
            table.say(f"{turn.total}! A bonus on {turn.total - TARGET}s")
            psion.pause(READ)
        if self.seen and turn.to_roll == DICE:
            table.clear()
        faces = turn.throw(memory.dice)
        turn.roll(faces)
        psion.trace(f"{'bonus' if turn.bonus else 'roll'}{spelt(faces)}")
        if not self.seen:
            return
        if not turn.bonus:
            table.lift_finger()
            if not turn.fixed:
                table.say(f"{memory.name(memory.game.seat)} rolls")
        psion.start_countdown(TUMBLE)  # sound slows the drawing, but must not slow the game
        table.dice(tumble=1)
        if memory.sound:
            rattle(psion, len(faces))
        if not psion.pause(FRAME):
            table.dice(tumble=2)
            while psion.counting() and not psion.pause(FRAME):
                pass
        table.dice()
        self.prompt()
        if not self.awaits_player:
            psion.pause(LOOK)
        for slot in range(turn.fixed, len(turn.aside)):  # the hits of a bonus
            table.slot(slot)
            psion.pause(GLANCE)
        if turn.bonus:
            table.total()

    def _settle(self) -> None:
        psion = self.psion
        table = self.table
        memory = self.memory
        game = memory.game
        turn = game.turn
        seat = game.seat
        if self.seen:
            if turn.bonus and game.players == 1:
                table.say(f"A bonus of {turn.points}, but no opponent")
            elif turn.bonus:
                victim = memory.name(1 - seat) if game.players == 2 else "Everyone else"
                table.say(f"{victim} takes {turn.points}")
            elif turn.points:
                table.say(f"Only {turn.total}: {memory.name(seat)} takes {turn.points}")
            else:
                table.say("Just 30: no points")
            for charged in range(game.players):
                if game.charge(charged):
                    table.flash(charged)
            psion.pause(READ)
        game.settle()
        psion.trace(f"score{spelt(game.scores)}")
        if self.seen:
            for charged in range(game.players):
                table.plate(charged)
        if game.is_over:
            self._finish()

    def _finish(self) -> None:
        psion = self.psion
        table = self.table
        memory = self.memory
        game = memory.game
        memory.playing = False
        losers = 0
        for seat in range(game.players):
            lost = game.has_lost(seat)
            if lost:
                losers += 1
                psion.trace(f"loser {seat}")
            if self.seen and game.players > 1:
                memory.count(memory.name(seat), lost)
                if lost:
                    table.flash(seat)
        if not self.seen:
            return
        headline = f"{memory.name(game.seat)} loses"
        moral = "and buys the round. Cheers!"
        if game.players == 1:
            headline = "Practice is over"
            moral = f"You lasted to turn {game.turns}."
        elif losers > 1:
            headline = f"{losers} players lose"
            moral = "and share the round. Cheers!"
        elif game.seat >= memory.humans:
            moral = "but has no money: someone else pays!"
        table.ending(headline, moral)
        beeping = memory.sound and not psion.play_sound("woody")
        for hertz in TUNE:
            if beeping:
                psion.beep(hertz, 3)
            if psion.pause(2):
                break
