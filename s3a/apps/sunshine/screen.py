"""What all screens have: a title bar, the presenter and her speech bubble, and the texts."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Annotated

from s3a import SCREEN, Align, Capacity, Psion, Shade, Style, opl
from s3a.apps.sunshine import catalogue, sprites
from s3a.apps.sunshine.catalogue import BREAK, COMMON_LABELS
from s3a.apps.sunshine.settings import Settings
from s3a.apps.sunshine.sprites import Sprite
from s3a.apps.sunshine.words import Entry

HEIGHT = 160
TOP = 14  # of the room between the title bar and the speech bubble
BOTTOM = 134
ROOM = BOTTOM - TOP
MOST_SHEETS = 4
LONGEST_SPEECH = 100

ShortLabel = Annotated[str, Capacity(18)]


class Mood(IntEnum):
    SMILING = 0
    TALKING = 1
    WINKING = 2
    AMAZED = 3


def filled(text: str, at: int, word: str) -> str:
    """The text with `word` in place of the mark found at `at`, if one was.

    The caller looks for it, since the device finds only a constant mark quickly.
    """
    return text if at < 0 else text[:at] + word + text[at + 1 :]


@dataclass
class Screen:
    psion: Psion
    settings: Settings
    wide: bool = False
    width: int = 0
    left: int = 0  # of the room; on the wide screen the presenter stands beside it
    large: int = 0  # fonts
    small: int = 0
    body: int = 0  # whichever of them suits the screen
    sprites: int = 0  # the picture
    on_title: bool = False
    bar_lit: bool = False
    page_sheet: int = 0  # kept hidden between uses, with the presenter on it
    hidden: bool = False  # the top sheet is still being drawn
    speech: Annotated[str, Capacity(LONGEST_SPEECH)] = ""  # in that bubble
    last_line: Annotated[str, Capacity(LONGEST_SPEECH)] = ""  # most keys want it again
    last_at: int = -1
    mood: Mood = Mood.SMILING  # of her face, while there is a speech
    common_labels: Annotated[list[ShortLabel], Capacity(COMMON_LABELS)] = field(
        default_factory=list
    )
    sheets: Annotated[list[int], Capacity(MOST_SHEETS)] = field(default_factory=list)

    def load(self) -> None:
        """Load what the title needs, and show the cover as soon as it is there."""
        self.width = self.psion.width()
        self.wide = self.width > 240
        self.left = sprites.PRESENTER_WIDTH if self.wide else 0
        self.sprites = self.psion.load_picture("sprites")
        self.show_cover()
        opl.gUPDATE()
        self.body = self.psion.load_font("sunlarge" if self.wide else "sunsmall")

    def load_rest(self) -> None:
        other = self.psion.load_font("sunsmall" if self.wide else "sunlarge")
        self.large = self.body if self.wide else other
        self.small = other if self.wide else self.body

    def label(self, label: int) -> str:
        if label >= COMMON_LABELS:
            language = self.settings.values[Entry.LANGUAGE]
            return catalogue.LABELS[language * catalogue.LABEL_COUNT + label]
        if not self.common_labels:
            self.read_labels()
        return self.common_labels[label]

    def read_labels(self) -> None:
        """Keep the common labels of the present language in memory."""
        first = self.settings.values[Entry.LANGUAGE] * catalogue.RUN_COUNT
        self.common_labels.clear()
        for run in range(catalogue.RUN_COUNT):
            rest = catalogue.LABEL_RUNS[first + run]
            while (cut := rest.find(BREAK)) >= 0:
                self.common_labels.append(rest[:cut])
                rest = rest[cut + 1 :]

    def captions(self, topic: int) -> str:
        """Those of a whole menu, each with a BREAK after it."""
        language = self.settings.values[Entry.LANGUAGE]
        return catalogue.CAPTIONS[language * catalogue.MENU_COUNT + topic]

    def line(self, line: int) -> str:
        at = self.settings.values[Entry.LANGUAGE] * catalogue.LINE_COUNT + line
        if at != self.last_at:
            self.last_at = at
            self.last_line = catalogue.LINES[at]
        return self.last_line

    def caption(self, entry: int) -> str:
        language = self.settings.values[Entry.LANGUAGE]
        return catalogue.ENTRIES[2 * (language * catalogue.ENTRY_COUNT + entry)]

    def explain(self, entry: int) -> None:
        """Have the presenter say what an entry of a menu is for."""
        language = self.settings.values[Entry.LANGUAGE]
        self.speak(catalogue.ENTRIES[2 * (language * catalogue.ENTRY_COUNT + entry) + 1])

    def page(self, page: int, part: int) -> str:
        language = self.settings.values[Entry.LANGUAGE]
        return catalogue.PAGES[3 * (language * catalogue.PAGE_COUNT + page) + part]

    def open_sheet(self, x: int, y: int, width: int, height: int) -> None:
        """Draw on a new window, so that what lies below it need not be drawn again.

        It stays hidden until `reveal`, which halves the time of drawing.
        """
        self.sheets.append(self.psion.create_window(x, y, width, height, False))
        self.hidden = True

    def light_bar(self, lit: bool) -> None:
        """The title bar is lit from a key until the sheet or the menu that it opens is ready."""
        if lit != self.bar_lit:
            self.bar_lit = lit
            self.psion.invert(self.left, 0, self.width, TOP)
            opl.gUPDATE()

    def prepare_page(self) -> None:
        """Make the sheet that `cover_up` takes first. A moment of leisure is best for it."""
        if not self.page_sheet:
            self.page_sheet = self.psion.create_window(0, 0, self.width, HEIGHT, False)
            self.dress()
            self.psion.use(SCREEN)

    def go_backstage(self) -> None:
        """Draw on the hidden page, in half the time, what `bring_forward` is to show."""
        self.prepare_page()
        self.psion.use(self.page_sheet)

    def bring_forward(self) -> None:
        """Show the title bar and the room that were drawn backstage."""
        self.psion.use(SCREEN)
        left = self.left
        self.psion.copy(self.page_sheet, left, 0, self.width - left, BOTTOM, left, 0)
        self.bar_lit = False

    def cover_up(self) -> None:
        """Open a sheet as large as the screen."""
        self.light_bar(True)
        if self.sheets:
            self.open_sheet(0, 0, self.width, HEIGHT)
            self.dress()
        else:
            self.go_backstage()
            self.sheets.append(self.page_sheet)
            self.hidden = True
        self.speech = ""

    def reveal(self) -> None:
        if self.hidden:
            psion = self.psion
            self.hidden = False
            psion.show_window(True)
            psion.use(self.sheets[-2] if len(self.sheets) > 1 else SCREEN)
            self.light_bar(False)
            psion.use(self.sheets[-1])

    def close_sheet(self) -> None:
        psion = self.psion
        sheet = self.sheets.pop()
        if sheet == self.page_sheet:
            psion.show_window(False)
        else:
            psion.close_window(sheet)
        opl.gUPDATE()
        psion.use(self.sheets[-1] if self.sheets else SCREEN)
        self.speech = ""

    def blit(self, sprite: Sprite, x: int, y: int, frame: int = 0) -> None:
        left = sprite.left + frame * sprite.width
        self.psion.copy(self.sprites, left, sprite.top, sprite.width, sprite.height, x, y)

    def hand(self, dice: Sprite, digits: int, x: int, y: int) -> None:
        """Three dice in a row. In the small sizes a digit 0 is a die still to be thrown."""
        size = dice.width
        first = dice.left - size if size > 16 else dice.left
        top = dice.top
        sheet = self.sprites
        self.psion.copy(sheet, first + digits // 100 * size, top, size, size, x, y)
        self.psion.copy(sheet, first + digits // 10 % 10 * size, top, size, size, x + size, y)
        self.psion.copy(sheet, first + digits % 10 * size, top, size, size, x + 2 * size, y)

    def show_cover(self) -> None:
        self.blit(sprites.COVER, 0, 0)
        for x in range(sprites.COVER.width, self.width, sprites.PALM.width):
            self.blit(sprites.PALM, x, 0)

    def beach(self, x: int) -> None:
        """Fill the wide screen's room from `x` on with a view."""
        left = sprites.PALM.left + sprites.PALM.width + x - self.width
        self.psion.copy(self.sprites, left, 2, self.width - x, ROOM, x, TOP)
        self.psion.fill(x, TOP, 1, ROOM)

    def frame(self, title: str, detail: str = "") -> None:
        """Begin a screen with an empty room."""
        psion = self.psion
        psion.fill(self.left, 0, self.width - self.left, BOTTOM, Shade.WHITE)
        if title:
            psion.font(self.large, Style.BOLD)
            psion.text(self.left + 4, 11, title)
        if detail:
            psion.font(self.body)
            psion.text(self.width - 4, 11, detail, align=Align.RIGHT)
        psion.invert(self.left, 0, self.width, TOP)  # white letters would take twice as long
        if not self.hidden:
            opl.gUPDATE()  # so that a key is seen to be answered, while the rest is drawn

    def leave_title(self) -> None:
        if self.on_title:
            self.on_title = False
            if self.wide:  # she and her bubble are in their places already
                self.psion.fill(self.left - 1, 0, 1, BOTTOM)
            else:
                self.bubble()

    def dress(self) -> None:
        """Put the presenter and her bubble on a new sheet."""
        if self.wide:
            self.psion.copy(self.sprites, sprites.COVER.left, 0, self.left, BOTTOM, 0, 0)
            self.psion.fill(self.left - 1, 0, 1, BOTTOM)
        self.bubble()

    def bubble(self) -> None:
        psion = self.psion
        self.speech = ""
        psion.fill(0, BOTTOM, self.width, HEIGHT - BOTTOM, Shade.GREY)
        psion.fill(0, BOTTOM, self.width, 1)
        x = 98 if self.wide else 31
        y = BOTTOM + (4 if self.wide else 2)
        height = HEIGHT + BOTTOM + 1 - 2 * y
        psion.fill(x, y, self.width - x - 1, height, Shade.WHITE)
        psion.box(x, y, self.width - x - 1, height)
        self.blit(sprites.BUBBLE_TAIL, x - 6, BOTTOM + 10)
        if self.wide:
            psion.fill(0, BOTTOM, self.left, HEIGHT - BOTTOM)
            psion.font(self.body, Style.BOLD_ITALIC)
            psion.text(self.left // 2, BOTTOM + 17, "Sunny", Shade.WHITE, Align.CENTRE)

    def say(self, line: int, mood: Mood = Mood.SMILING) -> None:
        self.speak(self.line(line), mood)

    def speak(self, speech: str, mood: Mood = Mood.SMILING) -> None:
        if speech == self.speech:
            return
        psion = self.psion
        if not self.hidden:
            opl.gUPDATE()  # letters are slow, so whatever else has changed is shown first
        if mood != self.mood or not self.speech:
            if self.wide or (self.on_title and not self.sheets):
                self.blit(sprites.FEATURES, sprites.FEATURES_X, sprites.FEATURES_Y, mood)
            else:
                self.blit(sprites.HEAD, 1, BOTTOM + 2, mood)
        self.speech = speech
        self.mood = mood
        psion.font(self.body)
        if self.wide:
            psion.text_box(103, BOTTOM + 17, 374, filled(speech, speech.find(BREAK), " "))
        else:
            psion.fill(32, BOTTOM + 3, 206, 21, Shade.WHITE)
            self.paragraph(35, BOTTOM + (11 if BREAK in speech else 16), 202, speech, 10)
        opl.gUPDATE()

    def paragraph(
        self, x: int, y: int, width: int, lines: str, pitch: int, align: Align = Align.LEFT
    ) -> int:
        """Write from the baseline `y` down, and give the next free baseline."""
        rest = lines + BREAK
        while (cut := rest.find(BREAK)) >= 0:
            self.psion.text_box(x, y, width, rest[:cut], align)
            rest = rest[cut + 1 :]
            y += pitch
        return y

    def button(self, x: int, y: int, width: int, text: str, ground: Shade = Shade.WHITE) -> None:
        """In the present font. A grey one is of no use just now."""
        self.psion.fill(x, y, width, 14, ground)
        self.psion.box(x, y, width, 14)
        self.psion.text(
            x + (width + 1) // 2, y + (11 if self.wide else 10), text, align=Align.CENTRE
        )

    def press(self, x: int, y: int, width: int) -> None:
        """Light a button up, or put it out again."""
        self.psion.invert(x + 1, y + 1, width - 2, 12)
