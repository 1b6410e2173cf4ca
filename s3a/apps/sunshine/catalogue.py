"""Reads the catalogues into tables that stay on the device's disk, one language after another.

Lines are broken here, for the small font on the small screen, since the device is slow at it.
"""

import tomllib
from collections.abc import Iterable
from pathlib import Path

from s3a import OnDisk
from s3a.apps.kit.names import NAME_LETTERS
from s3a.apps.sunshine.words import MENUS, Entry, Label, Line, Page
from s3a.formats.bdf import read_bdf

LANGUAGES = ("en", "de", "fr")
BREAK = "|"
SPEECH_WIDTH = 200
PAGE_WIDTH = 228
COMMON_LABELS = Label.KEY_ENDS_DEMO  # those before it stay in memory, once read from the disk
RUN = 13  # so many of them are read at once

_WIDEST_NAME = "W" * NAME_LETTERS
_HERE = Path(__file__).parent
_FONT = read_bdf((_HERE.parent / "kit" / "small.bdf").read_bytes())
_WIDTHS = {bytes([code]).decode("cp850"): glyph.width for code, glyph in _FONT.glyphs.items()}
_CATALOGUES = [
    tomllib.loads((_HERE / "texts" / f"{language}.toml").read_text("utf-8"))
    for language in LANGUAGES
]


def _width(text: str) -> int:
    return sum(
        _WIDTHS[letter] for letter in text.replace("%", _WIDEST_NAME).replace("#", _WIDEST_NAME)
    )


def _broken(text: str) -> str:
    lines = []
    for given in text.split("\n"):
        line, *words = given.split(" ")
        for word in words:
            if _width(f"{line} {word}") <= PAGE_WIDTH:
                line += f" {word}"
            else:
                lines.append(line)
                line = word
        lines.append(line)
    return BREAK.join(lines)


def _spoken(text: str) -> str:
    """Two lines of like length, broken after a sentence or a clause if that fits."""
    if _width(text) <= SPEECH_WIDTH:
        return text

    def fault(at: int) -> tuple[bool, bool, bool, int]:
        longer = max(_width(text[:at]), _width(text[at + 1 :]))
        return longer > SPEECH_WIDTH, text[at - 1] not in ".!?", text[at - 1] not in ",:", longer

    at = min((at for at, letter in enumerate(text) if letter == " "), key=fault)
    return text[:at] + BREAK + text[at + 1 :]


def _joined(texts: Iterable[str]) -> str:
    """Several texts for one look-up, which takes as long as a dozen letters on the screen."""
    return "".join(text + BREAK for text in texts)


LABELS: OnDisk[str] = OnDisk(
    texts["labels"][label.name.lower()] for texts in _CATALOGUES for label in Label
)
_RUN_STARTS = range(0, COMMON_LABELS, RUN)
RUN_COUNT = len(_RUN_STARTS)
LABEL_RUNS = OnDisk(
    _joined(texts["labels"][label.name.lower()] for label in [*Label][:COMMON_LABELS][first:][:RUN])
    for texts in _CATALOGUES
    for first in _RUN_STARTS
)
CAPTIONS = OnDisk(
    _joined(texts["entries"][entry.name.lower()][0] for entry in menu)
    for texts in _CATALOGUES
    for menu in MENUS
)
LINES = OnDisk(_spoken(texts["lines"][line.name.lower()]) for texts in _CATALOGUES for line in Line)
ENTRIES = OnDisk(
    _spoken(text)
    for texts in _CATALOGUES
    for entry in Entry
    for text in texts["entries"][entry.name.lower()]
)
PAGES = OnDisk(
    _broken(text)
    for texts in _CATALOGUES
    for page in Page
    for text in texts["pages"][page.name.lower()]
)
LABEL_COUNT = len(Label)
LINE_COUNT = len(Line)
ENTRY_COUNT = len(Entry)
PAGE_COUNT = len(Page)
MENU_COUNT = len(MENUS)

TYPED = "".join(
    letter if letter in _WIDTHS and letter not in "%#|\xa0" else "#"
    for letter in bytes(range(32, 256)).decode("cp850")
)
"""The letter of each key code from 32 on, or # where names cannot have one."""
KEYBOARD = OnDisk([TYPED])
