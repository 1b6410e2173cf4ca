"""Reads what the console of a script has put into the log."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from opl_export.language import charset
from opl_export.language.stand_ins import UNFINISHED, restored
from opl_export.portable.console import CONTROL_LETTERS, ERROR, EXIT, OUTPUT, TYPED
from opl_export.portable.terminal import PAUSES

_LABELS = {OUTPUT: "print", ERROR: "error", TYPED: "input"}
EVENT = 0


class Record(NamedTuple):
    kind: int  # one of the console's, or EVENT for a line that the app has traced
    text: str


def records(log: bytes) -> Iterator[Record]:
    """With the characters that the screen had stand-ins for."""
    for kind, run in groupby(_lines(log), attrgetter("kind")):
        held = ""
        for record in run:
            held += record.text
            if kind not in _LABELS or not UNFINISHED.search(held):
                yield Record(kind, restored(held))
                held = ""
        if held:
            yield Record(kind, held)


def _lines(log: bytes) -> Iterator[Record]:
    for line in log.splitlines():
        kind = line[0] if line else EVENT
        if kind in _LABELS and len(line) > 1:
            end = b"" if line[1] < CONTROL_LETTERS else bytes([line[1] - CONTROL_LETTERS])
            yield Record(kind, charset.decode(line[2:] + end))
        elif OUTPUT <= kind <= PAUSES:
            yield Record(kind, line[1:].decode("cp850"))
        else:
            yield Record(EVENT, line.decode("cp850"))


def printed(log: bytes) -> str:
    return "".join(text for kind, text in records(log) if kind == OUTPUT)


def events(log: Iterable[Record]) -> Iterator[str]:
    """One for each line, in however many pieces it was written. A line keeps its end."""
    stream, pieces = EVENT, list[str]()
    for kind, text in log:
        if kind == PAUSES:
            continue
        if pieces and kind != stream:
            yield _event(stream, pieces)
        stream = kind
        if kind in _LABELS:
            pieces.append(text)
            if text.endswith("\n"):
                yield _event(stream, pieces)
        elif kind == EVENT:
            yield text
        elif kind == EXIT and text != "0":
            yield f"exit: {text}"
    if pieces:
        yield _event(stream, pieces)


def _event(stream: int, pieces: list[str]) -> str:
    text = "".join(pieces)
    pieces.clear()
    return f"{_LABELS[stream]}: {text!r}"
