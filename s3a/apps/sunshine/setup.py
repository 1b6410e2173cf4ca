"""The screens before a match, and the options."""

from s3a import Align, Key, Shade
from s3a.apps.kit.names import NAME_LETTERS
from s3a.apps.sunshine import sprites
from s3a.apps.sunshine.browse import (
    ESCAPED,
    LAST_ENTRY,
    WANTS_OPTIONS,
    browse,
    edit,
    redraw_entry,
    show_menu,
)
from s3a.apps.sunshine.commands import OPTIONS_KEY, ask_to_leave, give_up, wait_key
from s3a.apps.sunshine.game import Game, Quit
from s3a.apps.sunshine.menus import Topic
from s3a.apps.sunshine.pages import show_pages
from s3a.apps.sunshine.screen import BOTTOM, Mood
from s3a.apps.sunshine.settings import KEY_DIGITS, OWNER_LETTERS
from s3a.apps.sunshine.sound import Call, Tune
from s3a.apps.sunshine.words import Entry, Label, Line, Page

PATTER_TENTHS = 50


def draw_title(game: Game) -> None:
    psion = game.psion
    screen = game.screen
    screen.bubble()
    screen.on_title = True
    if not screen.wide:  # she is above the bubble, not beside it
        psion.fill(1, BOTTOM + 2, 32, 23)
        psion.fill(2, BOTTOM + 3, 31, 21, Shade.WHITE)
        screen.blit(sprites.DICE_16, 10, BOTTOM + 6, 1)
        screen.blit(sprites.RISING_TAIL, 39, BOTTOM - 4)
    screen.say(Line.HELLO, Mood.TALKING)
    psion.pause(0)
    screen.load_rest()
    if game.settings.registered():
        psion.font(screen.small)
        owner = f"{screen.label(Label.REGISTERED_TO)} {game.settings.owner}"
        width = psion.text_width(owner) + 7
        psion.fill(screen.width - width, BOTTOM - 11, width, 11)
        psion.text(screen.width - 3, BOTTOM - 2, owner, Shade.WHITE, Align.RIGHT)
        psion.pause(0)


def title(game: Game) -> None:
    """The presenter chats for a while, and then lets the machine rest."""
    psion = game.psion
    screen = game.screen
    key = wait_key(game, 1)  # sound slows everything down, so it begins after the title is up
    if key == Key.TIMER:
        screen.prepare_page()
        screen.read_labels()
        game.speaker.play(Tune.TITLE)
        game.speaker.call(Call.WELCOME)
        key = 0
    line: int = Line.HELLO
    while True:
        key = key or wait_key(game, PATTER_TENTHS if line < Line.PRESS_ENTER else 0)
        if key == Key.TIMER:
            line += 1
            screen.say(line, Mood.WINKING if line == Line.MORE_PATTER else Mood.SMILING)
        elif key == Key.ESC:
            ask_to_leave(game)
        elif key == OPTIONS_KEY:
            options(game)
        else:
            screen.blit(sprites.FEATURES, sprites.FEATURES_X, sprites.FEATURES_Y, Mood.WINKING)
            psion.pause(0)
            return
        key = 0


def options(game: Game) -> None:
    menu = game.menu
    topic = menu.topic
    cursor = menu.cursor
    game.screen.cover_up()
    show_menu(game, Topic.OPTIONS, 0)
    while (entry := browse(game)) == Entry.NEW_GAME:
        give_up(game)
    if entry == Entry.QUIT:
        raise Quit
    game.screen.close_sheet()
    menu.lay_out(game.screen, topic)
    menu.move(game.screen, cursor)


def choose(game: Game, explained: bool = False) -> int:
    while (entry := browse(game, explained)) == WANTS_OPTIONS:
        options(game)
    return entry


def register(game: Game) -> None:
    settings = game.settings
    show_menu(game, Topic.REGISTRATION, LAST_ENTRY)
    judged = False
    while (entry := choose(game, judged)) != Entry.VERSION:
        if entry == ESCAPED:
            ask_to_leave(game)
        elif entry == Entry.OWNER:
            settings.owner = edit(game, OWNER_LETTERS)
        else:
            settings.key = edit(game, KEY_DIGITS)
        redraw_entry(game)
        judged = entry != ESCAPED and settings.key != ""
        if judged and settings.registered():
            game.screen.say(Line.GOOD_KEY, Mood.WINKING)
        elif judged:
            game.screen.say(Line.BAD_KEY, Mood.AMAZED)


def set_up(game: Game) -> None:
    """Go through the two menus, until a match or a demo is to begin."""
    while True:
        game.menu.again = False
        show_menu(game, Topic.MATCH, LAST_ENTRY)
        entry = choose(game)
        game.demo = entry == Entry.DEMO
        if entry == Entry.QUIT:
            raise Quit
        if entry == ESCAPED:
            register(game)
        elif entry != Entry.GO_ON or line_up(game):
            return


def line_up(game: Game) -> bool:
    """The second menu. False if Esc leaves it."""
    show_menu(game, Topic.LINE_UP, LAST_ENTRY)
    while (entry := choose(game)) == Entry.NAMES or entry == Entry.RULES:
        if entry == Entry.RULES:
            show_pages(game, Page.GREETING)
        else:
            cursor = game.menu.cursor
            name_players(game)
            show_menu(game, Topic.LINE_UP, cursor)
    return entry == Entry.START


def name_players(game: Game) -> None:
    show_menu(game, Topic.NAMES, 0)
    while choose(game) == Entry.NAME:
        seat = game.menu.cursor
        name = edit(game, NAME_LETTERS)
        if name != game.given_name(seat):
            game.settings.names[game.name_slot(seat)] = name
        redraw_entry(game)
