"""Waiting during a match: for a key, for the eye to follow, or for the next frame."""

from s3a import Key
from s3a.apps.sunshine.commands import OPTIONS_KEY, ask_to_leave, wait_key
from s3a.apps.sunshine.game import Game, NewGame
from s3a.apps.sunshine.settings import FASTEST
from s3a.apps.sunshine.setup import options
from s3a.apps.sunshine.words import Entry

# How long to linger, in tenths of a second at the middle speed.
GLANCE = 5
LOOK = 10
READ = 24
STUDY = 45

SKIP_KEYS = (ord("n"), ord("N"))


def match_key(game: Game, tenths: int = 0) -> int:
    """The next key. Esc and the options are dealt with, and then handed on."""
    if game.demo:
        key = game.read_key(tenths)
        if key != Key.TIMER:
            raise NewGame
        return key
    key = wait_key(game, tenths)
    if key == Key.ESC:
        ask_to_leave(game)
    elif key == OPTIONS_KEY:
        options(game)
    return key


def unattended(game: Game) -> bool:
    """Whether no human will be asked anything before the round ends."""
    for seat in range(game.humans()):
        if game.match.table.seats[seat].playing and game.in_round:
            return False
    return True


def linger(game: Game, tenths: int) -> None:
    """Leave time to take something in, unless a key says that it is enough."""
    tenths = tenths * (FASTEST + 1 - game.settings.values[Entry.SPEED]) // 3
    if not game.settings.on(Entry.DELAYS):
        tenths = 0
    if not game.hurried and not unattended(game) and not is_cut_short(game, tenths):
        return
    # Only `wait_key` answers Esc, Menu or Close, and only it rests in the background.
    if not game.skipping:
        game.skipping = match_key(game, 1 if game.hurried else max(1, tenths)) in SKIP_KEYS


def is_cut_short(game: Game, tenths: int) -> bool:
    """Pause, and note what a key asks for."""
    game.hurried = game.psion.pause(tenths)
    if game.hurried and tenths > 0 and game.psion.pause_key() in SKIP_KEYS:
        game.skipping = True
    return game.hurried


def next_frame(game: Game) -> None:
    """Show a frame of an animation, unless a key has asked to skip the rest."""
    if not game.hurried and is_cut_short(game, 1) and game.demo:
        game.read_key(1)  # an Esc is still waiting, and is meant for the demo
        raise NewGame


def asks(game: Game) -> bool:
    """Whether the game waits for Enter even where there is no choice."""
    return game.humans() > 0 and not game.settings.on(Entry.AUTOMATIC)


def wait_for_enter(game: Game) -> int:
    """Gives Enter, or Left or Right. The key that skips ahead counts as Enter."""
    while True:
        key = match_key(game)
        game.skipping = key in SKIP_KEYS
        if key in (Key.ENTER, Key.SPACE) or game.skipping:
            return Key.ENTER
        if key in (Key.LEFT, Key.RIGHT):
            return key
