"""Lets a script print a character that the device lacks, such as a curly quote or an emoji.

It becomes an escape sequence with its number, which the console hides, and then one character that
looks like it. Whoever reads the console's log puts the real one back.
"""

# ruff: noqa: RUF001

import re
import unicodedata

from opl_export.language.charset import CHARACTERS

_LOOK_ALIKES = {
    "-": "‐‑‒–—―−", "'": "‘’‚′", '"': "“”„″", "·": "•∙◦", "■": "●⬛◼▪◆⚫", "o": "○◯□⬜⚪◇",
    ">": "→⇒➡➜➔➤▶►👉", "<": "←⇐⬅◀◄👈", "^": "↑⬆▲", "v": "↓⬇▼✓✔✅☑", "x": "✗✘✖❌", "!": "⚠❗",
    "E": "€", "─": "━┄╌", "│": "┃┆╎", "┌": "┏╭", "┐": "┓╮", "└": "┗╰", "┘": "┛╯", "├": "┣╟╞",
    "┤": "┫╢╡", "┬": "┳╤╥", "┴": "┻╧╨", "┼": "╋╪╫", "█": "▌▐", "♥": "♡❤", "♦": "♢", "♣": "♧",
    "♠": "♤",
}  # fmt: skip
_STAND_INS = {each: ours for ours, theirs in _LOOK_ALIKES.items() for each in theirs}
_SPELT = re.compile(r"\x1b\[=(\d+)(?:y.|z)")
UNFINISHED = re.compile(r"\x1b(\[(=\d*y?)?)?\Z")


def _spelt(character: str) -> str:
    if character in CHARACTERS:
        return character
    kind, base = unicodedata.category(character), unicodedata.normalize("NFKD", character)[0]
    if kind[0] == "M" or kind == "Cf":
        return f"\x1b[={ord(character)}z"  # it takes no room
    shown = _STAND_INS.get(character, base if base in CHARACTERS else "*")
    is_unreadable = kind[0] in "LC" and shown == "*" and kind != "Cn"
    return character if is_unreadable else f"\x1b[={ord(character)}y{shown}"


def spelt(text: str) -> str:
    """Letters of other alphabets are left as they are, since nobody could read their stand-ins."""
    return "".join(map(_spelt, text))


def restored(text: str) -> str:
    return _SPELT.sub(lambda found: chr(min(int(found[1]), 0x10FFFF)), text)
