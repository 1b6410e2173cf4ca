"""The keys that work everywhere: Menu, Help and the Psion hotkeys."""

from s3a import Align, Key, Shade
from s3a.apps.sunshine.game import Game, NewGame, Quit
from s3a.apps.sunshine.pages import show_pages
from s3a.apps.sunshine.results import draw_results, draw_statistics
from s3a.apps.sunshine.screen import Mood
from s3a.apps.sunshine.settings import MUSIC, SAMPLES
from s3a.apps.sunshine.words import Entry, Label, Line, Page

OPTIONS_KEY = ord("o")
QUESTION_HEIGHT = 56


def wait_key(game: Game, tenths: int = 0) -> int:
    """The next key that the screen itself must answer. Letters come in lower case."""
    while True:
        key = game.read_key(tenths)
        if key == Key.MENU:
            key = Key.PSION + menu_bar(game)
        if key == Key.HELP:
            show_pages(game, Page.GREETING)
        elif key == Key.PSION + OPTIONS_KEY:
            return OPTIONS_KEY
        elif Key.PSION <= key < Key.PSION + 256:
            obey(game, key - Key.PSION)
        else:
            return key + 32 if ord("A") <= key <= ord("Z") else key


def menu_bar(game: Game) -> int:
    psion = game.psion
    screen = game.screen
    screen.light_bar(True)
    psion.menu()
    psion.menu_card(
        screen.label(Label.GAME),
        screen.label(Label.NEW_GAME), ord("n"),
        screen.label(Label.OPTIONS), OPTIONS_KEY,
        screen.label(Label.SOUND), ord("s"),
        screen.label(Label.QUIT), ord("x"),
    )  # fmt: skip
    info = screen.label(Label.INFO)
    statistics = screen.label(Label.STATISTICS)
    rules = screen.label(Label.RULES)
    about = screen.label(Label.ABOUT)
    if game.under_way:
        standings = screen.label(Label.STANDINGS)
        psion.menu_card(
            info, standings, ord("t"), statistics, ord("i"), rules, ord("r"), about, ord("a")
        )
    else:
        psion.menu_card(info, statistics, ord("i"), rules, ord("r"), about, ord("a"))
    screen.light_bar(False)
    return psion.show_menu()


def obey(game: Game, hotkey: int) -> None:
    screen = game.screen
    if hotkey == ord("x"):
        raise Quit
    if hotkey == ord("n"):
        give_up(game)
    elif hotkey == ord("s"):
        silent = not game.settings.on(Entry.SOUND)
        game.settings.values[Entry.SOUND] = MUSIC | SAMPLES if silent else 0
        game.speaker.obey_settings()
        screen.say(Line.SOUND_ON if silent else Line.SOUND_OFF)
    elif hotkey == ord("t") and game.under_way:
        screen.cover_up()
        draw_results(game, "")
        screen.say(Line.ANY_KEY, Mood.WINKING)
        game.read_key()
        screen.close_sheet()
    elif hotkey == ord("i"):
        screen.cover_up()
        all_matches = not game.under_way
        draw_statistics(game, all_matches)
        screen.say(Line.OTHER_FIGURES if game.under_way else Line.ANY_KEY)
        while game.read_key() in (Key.LEFT, Key.RIGHT) and game.under_way:
            all_matches = not all_matches
            draw_statistics(game, all_matches)
            screen.say(Line.OTHER_FIGURES)
        screen.close_sheet()
    elif hotkey == ord("r"):
        show_pages(game, Page.GREETING)
    elif hotkey == ord("a"):
        show_pages(game, Page.ABOUT)


def give_up(game: Game) -> None:
    if not game.under_way or ask(game, Label.ASK_GIVE_UP, Label.NO, 2) == 1:
        raise NewGame


def ask_to_leave(game: Game) -> None:
    """What Esc does."""
    game.screen.light_bar(True)  # even fetching `ask` from the disk takes too long
    if game.under_way:
        answer = ask(game, Label.ASK_LEAVE, Label.PLAY_ON, 3)
        if answer == 1:
            raise NewGame
        if answer == 2:
            raise Quit
    elif ask(game, Label.ASK_QUIT, Label.BACK, 2) == 1:
        raise Quit


def ask(game: Game, question: Label, first: Label, answers: int) -> int:
    """Offer the labels from `first` on. Gives the number of the answer, and 0 for Esc."""
    pose(game, question, first, answers)
    return await_answer(game, answers)


def buttons(width: int, answers: int) -> tuple[int, int]:
    """Where the first answer begins in a question of that width, and the step to the next."""
    pitch = (width - 14) // 3
    return (width - answers * pitch) // 2 + 2, pitch


def pose(game: Game, question: Label, first: Label, answers: int) -> None:
    psion = game.psion
    screen = game.screen
    width = 290 if screen.wide else 224
    x, pitch = buttons(width, answers)
    y = 74 if screen.on_title else 46  # not across the presenter's face
    screen.light_bar(True)
    screen.open_sheet((screen.width + screen.left - width) // 2, y, width, QUESTION_HEIGHT)
    for inset in range(3):
        shade = Shade.GREY if inset == 2 else Shade.BLACK
        psion.box(inset, inset, width - 2 * inset, QUESTION_HEIGHT - 2 * inset, shade)
    psion.font(screen.large)
    psion.text(width // 2, 21, screen.label(question), align=Align.CENTRE)
    psion.font(screen.body)
    for answer in range(answers):
        screen.button(x + answer * pitch, 32, pitch - 4, screen.label(first + answer))
    screen.press(x, 32, pitch - 4)
    screen.reveal()


def await_answer(game: Game, answers: int) -> int:
    screen = game.screen
    game.psion.use(screen.sheets[-1])
    x, pitch = buttons(game.psion.width(), answers)
    chosen = 0
    while (key := game.read_key()) not in (Key.ENTER, Key.ESC):
        if key in (Key.RIGHT, Key.LEFT):
            screen.press(x + chosen * pitch, 32, pitch - 4)
            chosen = (chosen + (1 if key == Key.RIGHT else answers - 1)) % answers
            screen.press(x + chosen * pitch, 32, pitch - 4)
    screen.close_sheet()
    return chosen if key == Key.ENTER else 0
