"""No text is cut off, or touches anything else, in any language at either size."""

from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest

from opl_export.portable import Align, Key, Shade
from opl_export.portable.host import current
from rules.sunshine.hands import Hand
from rules.sunshine.match import GameMode
from rules.sunshine.table import NOBODY
from s3a import Psion
from s3a.apps import kit
from s3a.apps.kit.names import NAME_LETTERS
from s3a.apps.sunshine import browse, commands, human, main, pages, results, setup
from s3a.apps.sunshine.catalogue import LANGUAGES, PAGE_COUNT
from s3a.apps.sunshine.game import TALLIES, Game
from s3a.apps.sunshine.hint import show_hint
from s3a.apps.sunshine.menus import Topic
from s3a.apps.sunshine.screen import LONGEST_SPEECH
from s3a.apps.sunshine.settings import OWNER_LETTERS, RANGES, SETTINGS, owner_key
from s3a.apps.sunshine.words import Entry, Label, Line
from s3a.formats.bdf import read_bdf


@cache
def ink_rows(font_name, letter):
    """From the baseline, where a letter's ink begins and ends."""
    font = read_font(font_name)
    box = font.glyphs[letter.encode("cp850")[0]].getbbox()
    return (box[1] - font.ascent, box[3] - font.ascent) if box else (-1, 0)


@cache
def read_font(name):
    return read_bdf((Path(kit.__file__).parent / f"{name}.bdf").read_bytes())


class Inspector:
    """Watches the drawing. Text needs plain ground, and is later covered whole or not at all."""

    def __init__(self, monkeypatch):
        self.faults = set()
        self.checked = 0
        self.fonts = {}
        self.texts = defaultdict(list)
        for name in ("load_font", "font", "text", "text_box", "fill", "copy", "create_window"):
            monkeypatch.setattr(Psion, name, self.watched(name))

    def watched(self, name):
        method = getattr(Psion, name)

        def watching(psion, *arguments, **keywords):
            self.window = current().machine.graphics.current
            if name == "load_font":
                font = method(psion, *arguments)
                self.fonts[font] = "pub" if "large" in arguments[0] else "small"
                return font
            getattr(self, name)(psion, *arguments, **keywords)
            return method(psion, *arguments, **keywords)

        return watching

    def create_window(self, psion, x, y, width, height, visible):
        if visible and (x < 0 or x + width > current().machine.model.width or y + height > 160):
            self.faults.add("a window is off the screen")

    def font(self, psion, font, style=0):
        self.font_name = self.fonts[font]

    def text(self, psion, x, y, text, shade=Shade.BLACK, align=Align.LEFT):
        if not text:
            return
        self.checked += 1
        width = psion.text_width(text)
        left = x - (0, width // 2, width)[align]
        tops, bottoms = zip(*(ink_rows(self.font_name, letter) for letter in text), strict=True)
        # The last column of a letter is blank. So is the one before the text, if nothing touches.
        box = (left - 1, y + min(tops), left + width, y + max(bottoms))
        if min(box) < 0 or box[2] > psion.width() or box[3] > psion.height():
            self.faults.add(f"{text!r} is clipped")
            return
        ground = self.window.planes[0].cut(box[0], box[1], width + 1, box[3] - box[1]).to_image()
        if len(ground.getcolors()) > 1 or bool(ground.getbbox()) != (shade == Shade.WHITE):
            self.faults.add(f"{text!r} runs into something")
        self.texts[self.window].append((left, box[1], left + width - 1, box[3], text))

    def text_box(self, psion, x, y, width, text, align=Align.LEFT):
        self.checked += 1
        font = read_font(self.font_name)
        self.fill(psion, x, y - font.ascent, width, font.height)
        if not text:
            return
        spare = width - psion.text_width(text)
        if spare < 0 or x + width > psion.width():
            self.faults.add(f"{text!r} is clipped")
        tops, bottoms = zip(*(ink_rows(self.font_name, letter) for letter in text), strict=True)
        left = x + (0, spare // 2, spare)[align]
        right = left + width - spare - 1
        self.texts[self.window].append((left, y + min(tops), right, y + max(bottoms), text))

    def fill(self, psion, x, y, width, height, shade=Shade.BLACK):
        left_alone = []
        for written in self.texts[self.window]:
            left, top, right, bottom, text = written
            if right <= x or left >= x + width or bottom <= y or top >= y + height:
                left_alone.append(written)
            elif left < x or right > x + width or top < y or bottom > y + height:
                self.faults.add(f"{text!r} is partly covered")
        self.texts[self.window] = left_alone

    def copy(self, psion, source, left, top, width, height, x, y):
        self.fill(psion, x, y, width, height)


def draw_speech(game):
    game.screen.frame("")
    for line in Line:
        game.tell(line, 0, more=game.name(1))
        assert len(game.screen.speech) <= LONGEST_SPEECH
    for entry in Entry:
        game.screen.explain(entry)
    for page in range(PAGE_COUNT):
        pages.draw_page(game.screen, page)
    commands.ask(game, Label.ASK_RESUME, Label.PLAY_ON, 2)
    commands.ask(game, Label.ASK_LEAVE, Label.PLAY_ON, 3)
    commands.ask(game, Label.ASK_GIVE_UP, Label.NO, 2)
    commands.ask(game, Label.ASK_QUIT, Label.BACK, 2)


def draw_menus(game):
    values, menu = game.settings.values, game.menu
    for topic in Topic:
        browse.show_menu(game, topic, 0)
        for index in range(menu.count):
            menu.move(game.screen, index)
            entry = menu.entry
            if entry < SETTINGS:
                before = values[entry]
                for value in range(RANGES[entry].lowest, RANGES[entry].highest + 1):
                    values[entry] = value
                    browse.redraw_entry(game)
                values[entry] = before
            elif entry in (Entry.OWNER, Entry.NAME):
                browse.edit(game, OWNER_LETTERS if entry == Entry.OWNER else NAME_LETTERS)
    browse.show_menu(game, Topic.MATCH, browse.LAST_ENTRY)
    menu.again = True
    menu.move(game.screen, menu.cursor)
    browse.redraw_entry(game)


def draw_match(show, mode, players):
    game = show.game
    match, table = game.match, game.match.table
    match.begin(mode, players, 9, 0)
    for player in range(players if match.is_knock_out else 0):
        match.enter(player)
    match.begin_round()
    game.tallies[:] = [199] * (8 * TALLIES) + [30000] * (2 * TALLIES)
    for seat, digits in zip(table.seats, (111, 665, 666, 654, 611, 421, 221, 111), strict=True):
        seat.hand, seat.tries, seat.cards = Hand[f"H{digits}"], 3, 15
        seat.plus, seat.minus = (999, 100) if players < 5 else (100, 199)
    show.table()
    for note in (Label.N_SKIPS, Label.KEY_ENDS_DEMO):
        show.felt.clear_buttons()
        show.felt.note(note)
    table.low = table.high = 1
    for digits, cards in (665, 0), (611, 0), (611, 9):
        table.seats[1].hand, table.seats[table.player].cards = Hand[f"H{digits}"], cards
        show.stake()
    table.low = table.high = NOBODY
    if players == 2:
        for seat in table.seats:
            show.felt.plate(3, seat.hand)
        for die, face in enumerate((6, 6, 3)):
            table.turn.land(die, face)
        human.ask_move(game, show.felt)
        table.seats[table.player].cards = 0  # Master knows only tables with 15 cards in all
        show_hint(game, show.roster.x)
    for keys in (Label.ENTER_GOES_ON, Label.KEY_ENDS_DEMO):
        results.draw_results(game, game.screen.label(keys))
    results.draw_statistics(game, players == 2)
    match.left = 0
    match.standings[0].took_part = match.standings[1].took_part = players < 4
    match.standings[1].place = 2
    results.draw_results(game, "")


@pytest.mark.parametrize("screen", ["240x160", "480x160"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_all_text_fits_with_the_widest_names(sunshine, monkeypatch, language, screen):
    def draw_everything(show):
        game = show.game
        settings = game.settings
        settings.values[Entry.LANGUAGE] = LANGUAGES.index(language)
        game.screen.read_labels()
        settings.names[:] = ["W" * NAME_LETTERS] * len(settings.names)
        settings.owner = "W" * OWNER_LETTERS
        settings.key = owner_key(settings.owner)
        game.seated[:] = settings.names[:8]
        setup.draw_title(game)
        game.screen.leave_title()
        draw_speech(game)
        draw_menus(game)
        for players in (3, 4, 5, 8):
            draw_match(show, GameMode.POINTS, players)
            draw_match(show, GameMode.TABLEAU, players)
        monkeypatch.setattr(Game, "read_key", lambda *_: Key.SPACE)
        draw_match(show, GameMode.LAST, 2)
        keys = iter([*b"666", Key.ENTER, ord("3"), Key.ENTER])
        monkeypatch.setattr(Game, "read_key", lambda *_: next(keys))
        game.match.table.begin_bout()
        show.table()
        human.declare_turn(game, show.felt)

    inspector = Inspector(monkeypatch)
    monkeypatch.setattr(main, "host", draw_everything)
    monkeypatch.setattr(Game, "read_key", lambda *_: Key.ENTER)
    sunshine(screen=screen)
    assert inspector.checked > 1500
    assert sorted(inspector.faults) == []


def test_the_inspector_finds_faults(sunshine, monkeypatch):
    def draw_badly(show):
        psion = show.game.psion
        show.game.screen.frame("")
        psion.font(show.game.screen.large)
        psion.text(230, 50, "edge")
        psion.text(10, 50, "under")
        psion.text(20, 50, "over")
        psion.text(10, 90, "half")
        psion.fill(20, 70, 40, 40)
        psion.text_box(100, 50, 20, "boxed")

    inspector = Inspector(monkeypatch)
    monkeypatch.setattr(main, "host", draw_badly)
    sunshine()
    assert inspector.faults == {
        "'edge' is clipped",
        "'boxed' is clipped",
        "'over' runs into something",
        "'half' is partly covered",
    }
