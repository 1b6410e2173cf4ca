"""What Master would do, and the odds of the other moves."""

from dataclasses import dataclass
from typing import Annotated

from rules.levels import Level
from rules.sunshine.hands import DIGITS
from rules.sunshine.players import aim, choose, odds
from rules.sunshine.turn import BIT, DICE, MOVES, STOP, TURN_SIXES, Turn
from s3a import Align, Capacity, Key, Shade
from s3a.apps.sunshine import sprites
from s3a.apps.sunshine.game import Game
from s3a.apps.sunshine.screen import ROOM, TOP, Mood
from s3a.apps.sunshine.words import Label, Line

MOST_SHOWN = 7
MOST_MOVES = 10
DECLINED = -1


def kept(turn: Turn, move: int) -> int:
    """The dice that a move keeps, as falling digits; a die to be thrown is a 0."""
    turned = turn.turnable() if move & TURN_SIXES else 0
    faces = [0] * DICE
    for die in range(DICE):
        if move & BIT[die]:
            faces[die] = 1 if turned & BIT[die] else turn.faces[die]
    highest = max(faces)
    lowest = min(faces)
    return 100 * highest + 10 * (sum(faces) - highest - lowest) + lowest


@dataclass
class Advice:
    """Moves that differ in what they keep: Master's first, and then by their odds."""

    hand: int  # that the odds are for
    moves: Annotated[list[int], Capacity(MOST_MOVES)]
    digits: Annotated[list[int], Capacity(MOST_MOVES)]
    chances: Annotated[list[int], Capacity(MOST_MOVES)]

    def consider(self, game: Game, move: int) -> None:
        table = game.match.table
        digits = kept(table.turn, move)
        if digits not in self.digits:
            chance = odds(table, move, self.hand)
            at = len(self.moves)
            while at > 1 and self.chances[at - 1] < chance:
                at -= 1
            self.moves.insert(at, move)
            self.digits.insert(at, digits)
            self.chances.insert(at, chance)


def show_hint(game: Game, x: int) -> int:
    """Cover the screen right of `x` with the advice. Gives the move that is taken, or DECLINED."""
    psion = game.psion
    screen = game.screen
    table = game.match.table
    screen.say(Line.HINT, Mood.WINKING)
    width = screen.width - x
    screen.open_sheet(x, TOP, width, ROOM)
    psion.fill(0, 0, width, 13, Shade.GREY)
    psion.font(screen.body)
    psion.pause(0)
    best = choose(Level.MASTER, table)
    advice = Advice(aim(table, best), [], [], [])
    heading = f"{screen.label(Label.ODDS)} {DIGITS[advice.hand]}"
    psion.text(width // 2, 10, heading, align=Align.CENTRE)
    advice.consider(game, best)
    for move in range(MOVES):
        if table.turn.allows(move):
            advice.consider(game, move)
    count = min(len(advice.moves), MOST_SHOWN)
    pitch = min((ROOM - 14) // count, 26)
    for row in range(count):
        y = 14 + row * pitch + (pitch - 12) // 2
        move = advice.moves[row]
        chance = advice.chances[row]
        action = Label.STOP if move == STOP else Label.TURN if move & TURN_SIXES else Label.THROW
        screen.hand(sprites.DICE_12, advice.digits[row], 5, y)
        psion.text(46, y + 10, screen.label(action))
        psion.text(width - 5, y + 10, f"{chance // 10}.{chance % 10}%", align=Align.RIGHT)
        if screen.wide:
            psion.fill(90, y + 2, chance // 12 + 1, 8, Shade.GREY)
            psion.box(89, y + 1, 86, 10)
    psion.box(2, 14, width - 4, pitch + 1)
    key = game.read_key()
    screen.close_sheet()
    return advice.moves[0] if key == Key.ENTER else DECLINED
