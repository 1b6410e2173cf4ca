"""The greeting, the rules, the keys and the credits."""

from rules.sunshine.hands import Kind
from s3a import Align, Key, Shade
from s3a.apps.sunshine import sprites
from s3a.apps.sunshine.catalogue import PAGE_COUNT, PAGE_WIDTH
from s3a.apps.sunshine.game import Game
from s3a.apps.sunshine.screen import TOP, Screen
from s3a.apps.sunshine.words import Label, Line, Page

EXAMPLES = (665, 654, 666, 611, 421, 111)  # by Kind
SHOWN_FIRST = (221, 0, 662, 211, 111)  # by Page
PICTURE_X = 386


def show_pages(game: Game, first: int) -> None:
    """Leaf through the pages, on top of whatever is on the screen."""
    screen = game.screen
    screen.cover_up()
    page = first
    while page < PAGE_COUNT:
        draw_page(screen, page)
        key = game.read_key()
        if key == Key.ESC or key == Key.HELP:
            break
        page = max(0, page - 1) if key == Key.LEFT or key == Key.UP else page + 1
    screen.close_sheet()


def draw_page(screen: Screen, page: int) -> None:
    psion = screen.psion
    screen.frame(screen.page(page, 0), f"{page + 1}/{PAGE_COUNT}")
    psion.font(screen.body)
    if page == Page.HANDS:
        draw_hands(screen)
    else:
        width = 291 if screen.wide else PAGE_WIDTH
        pitch = 12 if page < Page.KEYS else 15
        y = screen.paragraph(screen.left + 6, TOP + pitch + 1, width, screen.page(page, 1), pitch)
        screen.paragraph(screen.left + 6, y + 6, width, screen.page(page, 2), pitch)
        if page < Page.KEYS:
            draw_example(screen, page, 240 if screen.wide else 120, TOP + 99)
        if screen.wide:
            screen.beach(PICTURE_X)
    screen.say(Line.TURN_PAGES)


def draw_example(screen: Screen, page: int, middle: int, y: int) -> None:
    screen.hand(sprites.DICE_16, SHOWN_FIRST[page], middle - 72, y)
    if page == Page.BOUT:
        screen.blit(sprites.HIGH, middle - 82, y + 4)
        screen.blit(sprites.LOW, middle + 14, y + 4)
    else:
        screen.blit(sprites.ARROW, middle - 4, y + 4, 1)
    if page == Page.TURN or page == Page.BOUT:
        screen.hand(sprites.DICE_16, 100 if page == Page.TURN else 666, middle + 24, y)
    else:
        screen.blit(sprites.LOOSE_FAN, middle + 10, y + 3)


def draw_hands(screen: Screen) -> None:
    psion = screen.psion
    x = screen.left
    step = (screen.width - x) // 8
    for kind in range(Kind.GAME_OVER + 1):
        y = TOP + 20 * (Kind.GAME_OVER - kind)
        screen.hand(sprites.DICE_16, EXAMPLES[kind], x + 6, y + 2)
        psion.text(x + 2 * step + 2, y + 14, screen.label(Label.NUMBER + kind))
        screen.blit(sprites.SMALL_CARD, screen.width - 15, y + 5)
        psion.fill(x, y + 19, screen.width - x, 1, Shade.GREY)
    screen.paragraph(x + 5 * step - 36, TOP + 14, 64, screen.page(Page.HANDS, 1), 20, Align.CENTRE)
    screen.paragraph(screen.width - 60, TOP + 14, 40, screen.page(Page.HANDS, 2), 20, Align.RIGHT)
