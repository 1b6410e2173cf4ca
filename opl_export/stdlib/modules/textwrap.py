"""Python's `textwrap`."""

from typing import Any

from opl_export.stdlib.runtime.characters import is_letter, is_numeric


def dedent(text: str) -> str:
    lines = text.split("\n")
    margin = ""
    found = False
    for line in lines:
        blanks = len(line) - len(line.lstrip(" \t"))
        if blanks < len(line):
            if not found:
                margin = line[:blanks]
                found = True
            while line[: len(margin)] != margin:
                margin = margin[:-1]
    return "\n".join([line[len(margin) :] if line.lstrip(" \t") else "" for line in lines])


def indent(text: str, prefix: str, predicate: Any = None) -> str:
    made = ""
    for line in text.splitlines(True):
        if line.strip() if predicate is None else predicate(line):
            made += prefix
        made += line
    return made


def _is_letter(text: str, at: int) -> bool:
    return 0 <= at < len(text) and (is_letter(ord(text[at])) or text[at] == "_")


def _is_word(text: str, at: int) -> bool:
    return _is_letter(text, at) or (at < len(text) and is_numeric(ord(text[at])))


def _dash_end(word: str, at: int) -> int:
    """The end of a dash, two hyphens or more between words, that starts here; or 0."""
    end = at
    while word[end : end + 1] == "-":
        end += 1
    if at and end > at + 1 and _is_word(word, end):
        return end if _is_word(word, at - 1) or word[at - 1] in "!\"'&.,?" else 0
    return 0


def _is_break(word: str, at: int) -> bool:
    """Whether this hyphen has two letters on each side; another hyphen may lie between them."""
    return (
        _is_letter(word, at - 1)
        and _is_letter(word, at - (3 if word[at - 2] == "-" else 2))
        and _is_letter(word, at + 1)
        and _is_letter(word, at + (3 if word[at + 2 : at + 3] == "-" else 2))
    )


def _pieces(text: str, hyphens: bool) -> list[str]:
    """Words, parts of words and runs of spaces."""
    pieces: list[str] = []
    at = 0
    while at < len(text):
        end = text.find(" ", at)
        if end < 0:
            end = len(text)
        if end == at:
            while end < len(text) and ord(text[end]) == 32:
                end += 1
        word = text[at:end]
        done = 0
        hyphen = word.find("-") if hyphens else -1
        while hyphen >= 0:
            after = _dash_end(word, hyphen)
            if after:
                pieces.append(word[done:hyphen])
                pieces.append(word[hyphen:after])
                done = after
            elif _is_break(word, hyphen):
                pieces.append(word[done : hyphen + 1])
                done = hyphen + 1
            hyphen = word.find("-", max(after, hyphen + 1))
        pieces.append(word[done:])
        at = end
    return pieces


def wrap(
    text: str,
    width: int = 70,
    *,
    initial_indent: str = "",
    subsequent_indent: str = "",
    break_long_words: bool = True,
    break_on_hyphens: bool = True,
) -> list[str]:
    if width <= 0:
        raise ValueError(f"invalid width {width!r} (must be > 0)")
    text = text.expandtabs()
    for blank in "\n\r\x0b\x0c":
        text = text.replace(blank, " ")
    pieces = _pieces(text, break_on_hyphens)
    lines: list[str] = []
    at = 0
    while at < len(pieces):
        margin = subsequent_indent if lines else initial_indent
        room = width - len(margin)
        if lines and not pieces[at].strip():
            at += 1
        line = ""
        last = ""
        while at < len(pieces) and len(line) + len(last) + len(pieces[at]) <= room:
            line += last
            last = pieces[at]
            at += 1
        if at < len(pieces) and len(pieces[at]) > room and (break_long_words or not last):
            line += last
            last = pieces[at]
            if break_long_words:
                cut = _cut(last, room - len(line) if room > 0 else 1, break_on_hyphens)
                pieces[at] = last[cut:]
                last = last[:cut]
            else:
                at += 1
        if last.strip():
            line += last
        if line:
            lines.append(margin + line)
    return lines


def _cut(word: str, room: int, hyphens: bool) -> int:
    """Where to cut a word that is longer than a line."""
    hyphen = word[:room].rfind("-") if hyphens and len(word) > room else -1
    return hyphen + 1 if hyphen > 0 and word[:hyphen].strip("-") else room


def fill(text: str, width: int = 70, **options: Any) -> str:
    return "\n".join(wrap(text, width, **options))


def shorten(text: str, width: int, *, placeholder: str = " [...]") -> str:
    if len(placeholder.lstrip()) > width:
        raise ValueError("placeholder too large for max width")
    text = " ".join(text.split())
    if len(text) <= width:
        return text
    line = kept = ""
    for piece in _pieces(text, True):
        if len(piece) > width:
            piece = piece[: _cut(piece, width - len(line), True)]
            width = min(width, len(line) + len(piece) + len(placeholder))
        line += piece
        if len(line) + len(placeholder) > width:
            break
        if piece.strip():
            kept = line
    return kept + placeholder if kept else placeholder.lstrip()
