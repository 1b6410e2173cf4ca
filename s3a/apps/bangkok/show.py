"""What the player sees and hears of the referee's steps, and the keys of a turn."""

from dataclasses import dataclass

from rules.bangkok.players import choose
from rules.bangkok.turn import DICE, TARGET, Handful, Stage
from s3a import Key, Psion
from s3a.apps.bangkok.memory import Memory
from s3a.apps.bangkok.referee import Referee
from s3a.apps.bangkok.table import Table
from s3a.apps.kit.noises import rattle

# Pauses, in tenths of a second.
FRAME = 1
TUMBLE = 10
GLANCE = 4
LOOK = 7
READ = 15

TUNE = (784, 880, 1047, 880, 784, 659, 587, 784, 523)  # hertz, for a machine that only beeps


@dataclass
class Show:
    psion: Psion
    memory: Memory
    referee: Referee
    table: Table

    def begin(self) -> None:
        self.referee.begin()
        self.table.draw()
        self._prompt()

    def step(self) -> None:
        """As `Referee.step`, at a pace that the eye can follow."""
        game = self.memory.game
        if game.turn.stage == Stage.OVER:
            self._settle()
        elif game.turn.must_keep:
            for _ in range(choose(self.memory.level, game)):
                die = game.turn.highest()
                self.table.point(die)
                self.psion.pause(GLANCE)
                self.referee.keep(die)
                self.table.slot(len(game.turn.aside) - 1)
                self.table.total(len(game.turn.aside))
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
                is_first = turn.must_keep
                self.referee.keep(table.finger)  # as in `step`: a method would take 8 ms to load
                table.slot(len(turn.aside) - 1)
                table.total(len(turn.aside))
                if turn.stage == Stage.CHOOSING:
                    table.point(turn.highest())
                    if is_first:
                        table.prompt(False)
            case Key.SPACE | Key.DELETE if turn.must_keep:
                table.say("First move a die aside: Enter")
            case Key.SPACE:
                self._roll()
            case Key.DELETE:
                die = self.referee.take_back()
                table.slot(len(turn.aside))
                table.die(die, turn.faces[die] - 1)
                table.total(len(turn.aside))
                table.prompt(turn.must_keep)
                table.point(die)

    def _prompt(self) -> None:
        if self.referee.awaits_human:
            game = self.memory.game
            self.table.point(game.turn.highest())
            self.table.address(self.memory.name(game.seat))
            self.table.prompt(game.turn.must_keep)

    def _roll(self) -> None:
        psion = self.psion
        table = self.table
        memory = self.memory
        turn = memory.game.turn
        if turn.stage == Stage.BONUS_DUE:
            table.say(f"{turn.total}! A bonus on {turn.total - TARGET}s")
            psion.pause(READ)
        self.referee.roll()
        if not turn.fixed:
            table.clear()
            if not turn.bonus:
                table.say(f"{memory.name(memory.game.seat)} rolls")
        elif not turn.bonus:
            table.lift_finger()
        self._tumble()
        self._prompt()
        if not self.referee.awaits_human:
            psion.pause(LOOK)
        for slot in range(turn.fixed, len(turn.aside)):  # the hits of a bonus
            table.slot(slot)
            table.total(slot + 1)
            psion.pause(GLANCE)

    def _tumble(self) -> None:
        psion = self.psion
        psion.start_countdown(TUMBLE)  # sound slows the drawing, but must not slow the game
        frame = 1
        self.table.dice(frame)
        if self.memory.sound:
            rattle(psion, DICE - self.memory.game.turn.fixed)
        while not psion.pause(FRAME) and psion.counting():
            frame += 1
            self.table.dice(frame)
        self.table.dice()

    def _settle(self) -> None:
        table = self.table
        memory = self.memory
        game = memory.game
        turn = game.turn
        seat = game.seat
        if turn.bonus and game.players == 1:
            table.say(f"A bonus of {turn.points}, but no opponent")
        elif turn.bonus:
            victim = memory.name(1 - seat) if game.players == 2 else "Everyone else"
            table.say(f"{victim} takes {turn.points}")
        elif turn.points:
            table.say(f"Only {turn.total}: {memory.name(seat)} takes {turn.points}")
        else:
            table.say("Just 30: no points")
        charged: Handful = [other for other in range(game.players) if game.charge(other)]
        self.referee.settle()
        for other in charged:
            table.plate(other, other == seat)
            table.flash(other)
        self.psion.pause(READ)
        for other in range(game.players):
            if other in charged or other in (seat, game.seat):
                table.plate(other, other == game.seat)
        if game.is_over:
            self._finish()

    def _finish(self) -> None:
        psion = self.psion
        memory = self.memory
        game = memory.game
        losers = 0
        for seat in range(game.players):
            if game.players > 1 and game.has_lost(seat):
                losers += 1
                self.table.flash(seat)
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
        self.table.ending(headline, moral)
        beeping = memory.sound and not psion.play_sound("woody")
        for hertz in TUNE:
            if beeping:
                psion.beep(hertz, 3)
            if psion.pause(2):
                break
