"""What Master would do, and the odds of the other moves."""

from rules.levels import Level
from rules.sunshine.players import Prospects, aim, choose, prospects
from rules.sunshine.turn import Move
from s3a import Align, Key, Shade
from s3a.apps.sunshine import sprites
from s3a.apps.sunshine.game import Game
from s3a.apps.sunshine.screen import ROOM, TOP, Mood
from s3a.apps.sunshine.words import Label, Line

MOST_SHOWN = 7


def ranked(found: Prospects, best: Move) -> Prospects:
    """Moves that differ in what they keep: the best first, and then by their odds."""
    rows: Prospects = [prospect for prospect in found if prospect.move == best]
    for prospect in found:
        if all(row.kept != prospect.kept for row in rows):
            at = len(rows)
            rows.append(prospect)
            while at > 1 and rows[at - 1].chance < prospect.chance:
                rows[at] = rows[at - 1]
                at -= 1
            rows[at] = prospect
    return rows


def show_hint(game: Game, x: int) -> Move | None:
    """Cover the screen right of `x` with the advice. Gives Master's move if it is taken."""
    psion = game.psion
    screen = game.screen
    table = game.match.table
    screen.say(Line.HINT, Mood.WINKING)
    psion.pause(0)
    best = choose(Level.MASTER, table)
    hand = aim(table, best)
    rows = ranked(prospects(table, hand), best)
    width = screen.width - x
    screen.open_sheet(x, TOP, width, ROOM)
    psion.fill(0, 0, width, 13, Shade.GREY)
    psion.font(screen.body)
    psion.text_box(0, 10, width, f"{screen.label(Label.ODDS)} {hand.digits}", Align.CENTRE)
    point = screen.label(Label.DECIMAL_POINT)
    throw = screen.label(Label.THROW)
    count = min(len(rows), MOST_SHOWN)
    pitch = min((ROOM - 14) // count, 26)
    for row in range(count):
        move, kept, chance = rows[row]
        y = 14 + row * pitch + (pitch - 12) // 2
        action = throw
        if move == Move.STOP or move.turns_sixes:
            action = screen.label(Label.TURN if move.turns_sixes else Label.STOP)
        screen.hand(sprites.DICE_12, kept, 5, y)
        psion.text(46, y + 10, action)
        psion.text(width - 5, y + 10, f"{chance // 10}{point}{chance % 10}%", align=Align.RIGHT)
        if screen.wide:
            psion.fill(90, y + 2, chance // 12 + 1, 8)
    psion.box(2, 14, width - 4, pitch + 1)
    key = game.read_key()
    screen.close_sheet()
    return best if key == Key.ENTER else None
