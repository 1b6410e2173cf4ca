"""A human's turn: with the Psion's dice, or with real ones."""

from rules.sunshine.hands import hand_of
from rules.sunshine.turn import ALL_DICE, BIT, DICE, STOP, TURN_SIXES
from s3a import Key, Shade
from s3a.apps.sunshine.felt import BUTTON_Y, Button, Felt
from s3a.apps.sunshine.game import Game
from s3a.apps.sunshine.hint import DECLINED, show_hint
from s3a.apps.sunshine.pace import match_key
from s3a.apps.sunshine.screen import Mood
from s3a.apps.sunshine.words import Entry, Label, Line

# The cursor's places are the three dice, and then the buttons.
THROW = DICE + Button.THROW
HALT = DICE + Button.STOP
TURN = DICE + Button.TURN
HINT = DICE + Button.HINT
PLACES = HINT + 1
SHORT_CUTS = b"123 s6h"  # by place


def prompt(game: Game, line: int) -> None:
    """Say which keys to press, unless the player knows."""
    if not game.settings.on(Entry.PROMPTS):
        line = Line.THROWS
    game.tell(line, game.match.table.player, Mood.SMILING)


def first_loose(aside: int) -> int:
    return 0 if not aside & 1 else 1 if not aside & 2 else 2


def ask_move(game: Game, felt: Felt) -> int:
    """Let the player arrange the dice, until they throw or stop."""
    screen = game.screen
    turn = game.match.table.turn
    turnable = turn.turnable()
    game.psion.font(screen.body)
    felt.clear_buttons()
    for button in range(Button.HINT + 1):
        ground = Shade.GREY if button == Button.TURN and not turnable else Shade.WHITE
        felt.button(button, screen.label(Label.THROW + button), ground)
    move = turn.aside
    place = first_loose(move)
    objection = -1
    while True:
        felt.point(place, True)
        if objection >= 0:
            screen.say(objection, Mood.AMAZED)
        elif place >= DICE:
            prompt(game, Line.ON_THROW + place - DICE)
        elif turn.aside & BIT[place]:
            prompt(game, Line.STAYS_ASIDE)
        else:
            prompt(game, Line.ON_DIE_ASIDE if move & BIT[place] else Line.ON_DIE)
        objection = -1
        key = match_key(game)
        felt.point(place, False)
        if key == Key.TAB:  # as in Bangkok
            key = SHORT_CUTS[HINT]
        for short in range(PLACES):
            if key == SHORT_CUTS[short]:
                place = short
                key = Key.ENTER
        if key == Key.RIGHT or key == Key.LEFT:
            place = (place + (1 if key == Key.RIGHT else PLACES - 1)) % PLACES
        elif key == Key.UP or key == Key.DOWN:
            place = THROW if place < DICE else first_loose(turn.aside)
        elif key != Key.ENTER:
            continue
        elif place in (THROW, HALT):
            felt.clear_buttons()
            return move if place == THROW else STOP
        elif place == HINT:
            advised = show_hint(game, felt.x + felt.width)
            if advised != DECLINED:
                move = turn.aside if advised == STOP else advised
                place = HALT if advised == STOP else THROW
                felt.dice(move)
        elif place == TURN and not turnable:
            objection = Line.CANNOT_TURN
        elif place == TURN:
            others = move & (ALL_DICE - turn.sixes())
            move = others if move & TURN_SIXES else others | turnable | TURN_SIXES
            place = THROW
            felt.dice(move)
        elif turn.allows(move ^ BIT[place]):
            move ^= BIT[place]
            felt.die(place, turn.faces[place], move & BIT[place] != 0)
            if move & BIT[place]:
                place += 1
        else:
            objection = Line.STAYS_ASIDE if turn.aside & BIT[place] else Line.MUST_ROLL


def declare_turn(game: Game, felt: Felt) -> None:
    """Realmode: ask what the real dice showed, and the first player also for the tries."""
    screen = game.screen
    table = game.match.table
    first = table.player == table.starter
    faces = [1, 2, 3]
    tries = table.turn.limit
    for die in range(DICE):
        felt.die(die, faces[die], False)
    felt.lone_button(Label.GO_ON)
    prompt(game, Line.ENTER_HAND)
    place = 0
    key = 0
    while key != Key.ENTER:
        felt.plate(tries, hand_of(faces[0], faces[1], faces[2]))
        felt.point(place, True)
        key = match_key(game)
        felt.point(place, False)
        if key == Key.UP or key == Key.DOWN:
            faces[place] = (faces[place] + (0 if key == Key.UP else 4)) % 6 + 1
        elif ord("1") <= key <= ord("6"):
            faces[place] = key - ord("0")
            key = Key.RIGHT
        felt.die(place, faces[place], False)
        if key == Key.RIGHT or key == Key.LEFT:
            place = (place + (1 if key == Key.RIGHT else 2)) % DICE
    if first:
        prompt(game, Line.ENTER_TRIES)
    while first:
        felt.plate(tries, hand_of(faces[0], faces[1], faces[2]))
        screen.button(
            felt.x + 3, BUTTON_Y, felt.width - 7, f"« {screen.label(Label.TRIES)}: {tries} »"
        )
        screen.press(felt.x + 3, BUTTON_Y, felt.width - 7)
        key = match_key(game)
        if key == Key.ENTER:
            break
        if key == Key.UP or key == Key.RIGHT:
            tries = tries % 3 + 1
        elif key == Key.DOWN or key == Key.LEFT:
            tries = (tries + 1) % 3 + 1
        elif ord("1") <= key <= ord("3"):
            tries = key - ord("0")
    felt.clear_buttons()
    table.turn.declare(faces[0], faces[1], faces[2], tries)
