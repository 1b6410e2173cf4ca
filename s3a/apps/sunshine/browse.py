"""A menu at work: Up and Down move, Left and Right change a setting, Enter acts."""

from rules.sunshine.match import GameMode
from s3a import Align, Key, Shade, Style
from s3a.apps.sunshine import sprites
from s3a.apps.sunshine.catalogue import BREAK, KEYBOARD
from s3a.apps.sunshine.commands import OPTIONS_KEY, wait_key
from s3a.apps.sunshine.game import Game
from s3a.apps.sunshine.menus import Topic
from s3a.apps.sunshine.screen import ROOM, TOP, Mood
from s3a.apps.sunshine.settings import RANGES, SETTINGS
from s3a.apps.sunshine.sound import Call
from s3a.apps.sunshine.words import Entry, Label, Line

ESCAPED = -1  # what `browse` gives in place of an entry
WANTS_OPTIONS = -2
LAST_ENTRY = -1


def show_menu(game: Game, topic: Topic, cursor: int) -> None:
    psion = game.psion
    screen = game.screen
    menu = game.menu
    menu.lay_out(screen, topic)
    screen.frame(screen.label(Label.REGISTRATION + topic))
    if screen.wide and topic == Topic.OPTIONS:
        psion.fill(screen.left + menu.width - 1, TOP, 1, ROOM)
    elif screen.wide:
        screen.beach(screen.left + menu.width)
    if menu.pitch > 12:
        right = screen.left + menu.width * (menu.count // menu.rows) - 5
        for row in range(1, menu.rows):
            y = TOP + row * menu.pitch
            psion.line(screen.left + 4, y, right, y, Shade.GREY)
    draw_entries(game, 0, screen.captions(topic))
    menu.move(screen, cursor)


def redraw_entry(game: Game) -> None:
    draw_entries(game, game.menu.cursor, BREAK)


def draw_entries(game: Game, index: int, captions: str) -> None:
    """From `index` on, one for each caption. An empty caption is looked up."""
    psion = game.psion
    screen = game.screen
    menu = game.menu
    arrows = sprites.ARROWS
    psion.font(menu.font)
    while (cut := captions.find(BREAK)) >= 0:
        menu.move(screen, index)
        entry = menu.entry
        right = menu.x + menu.width
        y = menu.baseline
        if (entry >= Entry.GO_ON or entry == Entry.VERSION) and menu.pitch > 12:
            psion.font(menu.font, Style.BOLD)  # it leads on, and is the last
        psion.text_box(menu.x + 7, y, menu.width - 14, captions[:cut] if cut else caption(game))
        if entry < SETTINGS:
            psion.copy(
                screen.sprites,
                arrows.left,
                arrows.top,
                arrows.width,
                arrows.height,
                right - 74,
                y - 7,
            )
            draw_value(game)
        elif entry <= Entry.NAME:
            psion.text(right - 8, y, entry_text(game) or "...", align=Align.RIGHT)
        elif entry == Entry.GO_ON or entry == Entry.AGAIN:
            screen.blit(sprites.ARROW, right - 12, y - 7, int(entry == Entry.GO_ON))
        captions = captions[cut + 1 :]
        index += 1


def draw_value(game: Game) -> None:
    menu = game.menu
    value = game.settings.values[menu.entry]
    first = RANGES[menu.entry].label
    text = "-" if fixed(game) else str(value) if first < 0 else game.screen.label(first + value)
    game.psion.text_box(menu.x + menu.width - 68, menu.baseline, 56, text, Align.CENTRE)


def fixed(game: Game) -> bool:
    return game.menu.entry == Entry.ROUNDS and game.settings.values[Entry.MODE] == GameMode.LAST


def caption(game: Game) -> str:
    if game.menu.entry != Entry.NAME:
        return game.screen.caption(game.menu.entry)
    seat = game.menu.cursor
    kind = Label.HUMAN if seat < game.humans() else Label.COMPUTER
    if seat >= game.settings.values[Entry.PLAYERS]:
        kind = Label.RESERVE
    return f"{seat + 1}. {game.screen.label(kind)}"


def entry_text(game: Game) -> str:
    if game.menu.entry == Entry.NAME:
        return game.given_name(game.menu.cursor)
    return game.settings.owner if game.menu.entry == Entry.OWNER else game.settings.key


def light(game: Game) -> None:
    """Light the entry at the cursor up, or put it out again."""
    menu = game.menu
    gap = 1 if menu.pitch > 12 else 0
    game.psion.invert(menu.x + 2, menu.y + gap, menu.width - 5, menu.pitch - gap)


def explain(game: Game) -> None:
    screen = game.screen
    values = game.settings.values
    match game.menu.entry:
        case Entry.MODE:
            screen.say(Line.NORMAL + values[Entry.MODE])
        case Entry.ROUNDS:
            screen.say(Line.ROUNDS_NORMAL + values[Entry.MODE])
        case Entry.LEVEL:
            screen.say(Line.PUB + values[Entry.LEVEL])
        case _:
            screen.explain(game.menu.entry)


def browse(game: Game, explained: bool = False) -> int:
    """Let the player change settings, until an entry that acts is chosen."""
    menu = game.menu
    while True:
        light(game)
        if not explained:
            explain(game)
        explained = False
        key = wait_key(game)
        light(game)
        if key == Key.ENTER:
            game.psion.pause(0)  # show that the key was taken, however long the next screen needs
        sideways = key == Key.LEFT or key == Key.RIGHT
        if key == Key.ESC:
            return ESCAPED
        if key == OPTIONS_KEY:
            return WANTS_OPTIONS
        if key == Key.UP or key == Key.DOWN:
            menu.move(game.screen, menu.cursor + (1 if key == Key.DOWN else -1))
        elif menu.entry < SETTINGS and (sideways or key == Key.ENTER):
            change(game, -1 if key == Key.LEFT else 1)
        elif key == Key.ENTER:
            return menu.entry
        elif sideways and (menu.entry == Entry.GO_ON or menu.entry == Entry.AGAIN):
            menu.again = key == Key.RIGHT
            redraw_entry(game)


def change(game: Game, by: int) -> None:
    menu = game.menu
    entry = menu.entry
    if not fixed(game):
        game.settings.step(entry, by)
    if entry == Entry.LANGUAGE:
        game.screen.read_labels()
        show_menu(game, menu.topic, menu.cursor)
        return
    game.psion.font(menu.font)
    draw_value(game)
    game.psion.pause(0)  # a sound is slow to start
    if entry == Entry.PLAYERS or entry == Entry.HUMANS:
        other = 1 if entry == Entry.PLAYERS else -1
        menu.move(game.screen, menu.cursor + other)
        draw_value(game)
        menu.move(game.screen, menu.cursor - other)
    elif entry == Entry.SOUND:
        game.speaker.obey_settings()
    elif entry == Entry.VOICE:
        game.speaker.call(Call.WELCOME)


def spelled(game: Game, text: str, by: int) -> str:
    """Move the last letter on through the alphabet, or a key's through the digits."""
    last = ord(text[-1]) if text else ord("A")
    if game.menu.entry == Entry.KEY:
        return text[:-1] + chr(ord("0") + (last + 2 + by) % 10)
    return text[:-1] + chr(ord("a" if len(text) > 1 else "A") + (last % 32 + 25 + by) % 26)


def edit(game: Game, letters: int) -> str:
    """Edit the text at the cursor, by typing or with the arrows. Esc leaves it as it was."""
    psion = game.psion
    menu = game.menu
    text = entry_text(game)
    width = 8 * letters + 12
    x = menu.x + menu.width - 8 - width
    fresh = True  # then the first letter replaces the text
    game.screen.say(Line.TYPE, Mood.TALKING)
    psion.font(menu.font)
    while True:
        psion.text_box(x, menu.baseline, width, f" {text}_")
        psion.invert(x, menu.baseline - 10, width, 12)
        key = game.read_key()
        if key == Key.ENTER:
            return text
        if key == Key.ESC:
            return entry_text(game)
        if key == Key.DELETE or key == Key.LEFT:
            text = text[:-1]
        elif key == Key.UP or key == Key.DOWN:
            text = spelled(game, text, 1 if key == Key.DOWN else -1)
        elif key == Key.RIGHT and len(text) < letters:
            text = spelled(game, f"{text}A", 0)
        elif Key.SPACE <= key < 256 and (letter := KEYBOARD[0][key - Key.SPACE]) != "#":
            text = (letter if fresh else text + letter)[:letters]
            if text == " ":
                text = ""
        fresh = False
