"""A human's turn: with the Psion's dice, or with real ones."""

from rules.dice import FACES
from rules.sunshine.hands import Hand, hand_of
from rules.sunshine.turn import ALL_DICE, BIT, DICE, MOST_TRIES, Move, Turn
from s3a import Key
from s3a.apps.sunshine.felt import Button, Felt
from s3a.apps.sunshine.game import Game
from s3a.apps.sunshine.hint import show_hint
from s3a.apps.sunshine.pace import match_key
from s3a.apps.sunshine.screen import Mood
from s3a.apps.sunshine.words import Entry, Label, Line

# The cursor's places are the three dice, and then the buttons.
THROW = DICE + Button.THROW
HALT = DICE + Button.STOP
TURN = DICE + Button.TURN
HINT = DICE + Button.HINT
PLACES = HINT + 1
SHORT_CUTS = tuple(b"123 s6h")  # by place
BLANK = 0  # a face, or a number of tries, that has not been entered


def prompt(game: Game, line: int) -> None:
    """Say which keys to press, unless the player knows."""
    if not game.settings.on(Entry.PROMPTS):
        line = Line.THROWS
    game.tell(line, game.match.table.player, Mood.SMILING)


def first_loose(aside: int) -> int:
    return 0 if not aside & 1 else 1 if not aside & 2 else 2


def objection(turn: Turn, move: Move, place: int) -> Line | None:
    """Why Enter can do nothing at `place`, with the dice arranged for `move`."""
    if place < DICE and not turn.allows(move ^ BIT[place]):
        return Line.STAYS_ASIDE if turn.aside & BIT[place] else Line.TURNED
    if place == THROW and move == Move.STOP:
        return Line.ALL_ASIDE
    if place == HALT and move.turns_sixes:
        return Line.TURNED
    if place == TURN and not turn.turnable():
        return Line.CANNOT_TURN
    return None


def offer(move: Move, place: int) -> int:
    """What the presenter says at a place where Enter does something."""
    if move.turns_sixes and place != HINT:
        return Line.TURNED
    if place >= DICE:
        return Line.ON_THROW + place - DICE
    if move == Move.STOP:
        return Line.ALL_ASIDE
    return Line.ON_DIE_ASIDE if move.keeps(place) else Line.ON_DIE


def ask_move(game: Game, felt: Felt) -> Move:
    """Let the player arrange the dice, until they throw or stop."""
    turn = game.match.table.turn
    move = shown = Move(turn.aside)
    place = first_loose(move)
    refused = False
    felt.clear_buttons()
    for button in range(len(Button)):
        felt.button(button, button != Button.TURN or turn.turnable() != 0)
    while True:
        if (move == Move.STOP) != (shown == Move.STOP):
            felt.button(Button.THROW, move != Move.STOP)
        if move.turns_sixes != shown.turns_sixes:
            felt.button(Button.STOP, not move.turns_sixes)
            felt.plate(turn.tries, Hand.NONE if move.turns_sixes else turn.hand)
        shown = move
        felt.point(place, True)
        why_not = objection(turn, move, place)
        if why_not is None:
            prompt(game, offer(move, place))
        elif refused:
            game.screen.say(why_not, Mood.AMAZED)
        else:
            prompt(game, why_not)
        key = match_key(game)
        felt.point(place, False)
        if key == Key.TAB:  # as in Bangkok
            key = SHORT_CUTS[HINT]
        if key in SHORT_CUTS:
            place = SHORT_CUTS.index(key)
            key = Key.ENTER
        refused = key == Key.ENTER and objection(turn, move, place) is not None
        if key in (Key.RIGHT, Key.LEFT):
            place = (place + (1 if key == Key.RIGHT else PLACES - 1)) % PLACES
        elif key in (Key.UP, Key.DOWN):
            place = THROW if place < DICE else first_loose(turn.aside)
        elif key != Key.ENTER or refused:
            continue
        elif place in (THROW, HALT):
            felt.clear_buttons()
            return move if place == THROW else Move.STOP
        elif place == HINT:
            advised = show_hint(game, felt.x + felt.width)
            if advised is not None:
                move = Move(turn.aside) if advised == Move.STOP else advised
                place = HALT if advised == Move.STOP else THROW
                felt.dice(move)
        elif place == TURN:
            others = move & (ALL_DICE - turn.sixes())
            move = others if move.turns_sixes else others | turn.turnable() | Move.TURN_SIXES
            place = THROW
            felt.dice(move)
        else:
            move ^= BIT[place]
            felt.die(place, turn.faces[place], move.keeps(place))
            if move.keeps(place):
                place = HALT if move == Move.STOP else place + 1


def declare_turn(game: Game, felt: Felt) -> None:
    """Realmode: ask what the real dice showed, and the first player also for the tries."""
    table = game.match.table
    faces = [BLANK] * DICE
    tries = BLANK if table.player == table.starter else table.turn.limit
    for die in range(DICE):
        felt.die(die, BLANK, False)
        felt.blank(die)
    enter_faces(game, felt, faces, tries)
    while not tries:
        tries = enter_tries(game, felt, hand_of(faces[0], faces[1], faces[2]))
        if not tries:
            enter_faces(game, felt, faces, tries)
    felt.clear_buttons()
    table.turn.declare(faces[0], faces[1], faces[2], tries)


def entered(key: int, value: int, highest: int) -> int:
    """A number from 1 to `highest` after a digit, Up or Down."""
    if key == Key.UP:
        return value % highest + 1
    if key == Key.DOWN:
        return value - 1 if value > 1 else highest
    return key - ord("0") if ord("0") < key <= ord("0") + highest else value


def enter_faces(game: Game, felt: Felt, faces: list[int], tries: int) -> None:
    """Until Enter confirms all three. Delete steps back."""
    felt.lone_button(game.screen.label(Label.ENTER_GOES_ON))
    place = 0 if BLANK in faces else DICE - 1
    while True:
        is_whole = BLANK not in faces
        felt.plate(tries, hand_of(faces[0], faces[1], faces[2]) if is_whole else Hand.NONE)
        prompt(game, Line.CONFIRM_HAND if is_whole else Line.ENTER_HAND)
        felt.point(place, True)
        key = match_key(game)
        felt.point(place, False)
        if key == Key.ENTER:
            if is_whole:
                return
            place = faces.index(BLANK)
        elif key in (Key.RIGHT, Key.LEFT):
            place = (place + (1 if key == Key.RIGHT else DICE - 1)) % DICE
        elif key == Key.DELETE:
            if faces[place] == BLANK:
                place = max(0, place - 1)
            faces[place] = BLANK
            felt.blank(place)
        elif key in (Key.UP, Key.DOWN) or ord("1") <= key <= ord("6"):
            faces[place] = entered(key, faces[place], FACES)
            felt.die(place, faces[place], False)
            if key <= ord("6"):
                place = min(place + 1, DICE - 1)


def enter_tries(game: Game, felt: Felt, hand: Hand) -> int:
    """Gives BLANK for a step back to the dice."""
    tries = BLANK
    prompt(game, Line.ENTER_TRIES)
    while True:
        felt.plate(tries, hand)
        felt.lone_button(f"{game.screen.label(Label.TRIES)}: {str(tries) if tries else '?'}")
        key = match_key(game)
        if key in (Key.DELETE, Key.LEFT):
            return BLANK
        if key == Key.ENTER and tries:
            return tries
        tries = entered(key, tries, MOST_TRIES)
