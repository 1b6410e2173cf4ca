"""Tunes for two voices: the text that a person writes, and the TUN file that an app plays.

A TUN file is 16-bit words: "TN", the version, the size in bytes, the tempo, and for each voice the
number of the word after its last, counting from 1. The notes of both follow, as SND: takes them.
opl_export/portable/tunes.py reads it.
"""

import re
import struct
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import NamedTuple

from opl_export.problems import Problem

VERSION = 1
SIGNATURE = b"TN"
MOST_NOTES = 250  # in both voices together: they fill the player's array
MOST_SECONDS = 60  # an idle machine waits for the end of the tune
TEMPOS = range(30, 241)
STEP = 4  # half a beat, in the eighths of a beat that SND: counts

_HEADER = struct.Struct("<2s5H")
_NOTE_WORDS = struct.Struct("<2H")
_FIRST = 7  # the word at which the notes start
_NOTE = re.compile(r"([a-g])([#b]?)([2-7])", re.IGNORECASE)
_SEMITONES = {"c": -9, "d": -7, "e": -5, "f": -4, "g": -2, "a": 0, "b": 2}
_COMMENT = re.compile(r"(?:^|\s)#.*")
_LINE = re.compile(r"(format|tempo|[12]\s*:)\s*(.*)", re.IGNORECASE)


class Note(NamedTuple):
    hertz: int  # 0 is a rest
    eighths: int  # of a beat


@dataclass(frozen=True)
class Tune:
    tempo: int  # beats a minute
    voices: tuple[tuple[Note, ...], tuple[Note, ...]]


def parse_tune(text: str, file: str) -> Tune:
    """Read the notation of docs/sound.md. `file` is for the messages."""
    reader, line = _Reader(), 1
    try:
        for number, written in enumerate(text.split("\n"), 1):
            if written := _COMMENT.sub("", written).strip():
                line = number
                reader.read(written)
        return reader.finish()
    except Problem as problem:
        raise Problem(f"{file}:{line}: {problem}") from None


class _Reader:
    def __init__(self) -> None:
        self._has_format = False
        self._tempo = 0
        self._voices: tuple[list[Note], list[Note]] = [], []
        self._bars: list[int] = []  # the steps in each bar of a first voice that awaits its second

    def read(self, line: str) -> None:
        match = _LINE.fullmatch(line)
        word, rest = (match[1].lower(), match[2]) if match else ("", "")
        if not self._has_format:
            if (word, rest) != ("format", str(VERSION)):
                raise Problem(f"a tune starts with 'format {VERSION}'")
            self._has_format = True
        elif not self._tempo:
            if word != "tempo" or rest not in map(str, TEMPOS):
                raise Problem(
                    f"'tempo' comes next, with {TEMPOS[0]} to {TEMPOS[-1]} beats a minute"
                )
            self._tempo = int(rest)
        elif word.startswith("1"):
            self._accompany_with_rests()
            self._bars = self._add(self._voices[0], rest)
        elif word.startswith("2") and self._bars:
            self._compare(self._add(self._voices[1], rest))
        else:
            raise Problem("a line of notes starts with '1:', or with '2:' below such a line")

    def finish(self) -> Tune:
        self._accompany_with_rests()
        first, second = self._voices
        if not any(note.hertz for note in first):
            raise Problem("the tune has no notes: write a line such as '1: C5 E5 G5 -'")
        return Tune(self._tempo, (tuple(first), tuple(second)))

    def _compare(self, bars: list[int]) -> None:
        for bar, (above, steps) in enumerate(zip(self._bars, bars, strict=False), 1):
            if above != steps:
                raise Problem(f"bar {bar} has {steps} steps, but {above} in the first voice")
        if len(bars) != len(self._bars):
            raise Problem(f"this line has {len(bars)} bars, but the one above {len(self._bars)}")
        self._bars = []

    def _accompany_with_rests(self) -> None:
        if self._bars:
            self._add(self._voices[1], ". " * sum(self._bars))
            self._bars = []

    def _add(self, voice: list[Note], line: str) -> list[int]:
        bars = [steps for bar in line.split("|") if (steps := bar.split())]
        if not bars:
            raise Problem("the line has no steps: write notes, '-' to hold one or '.' to rest")
        for step in chain(*bars):
            _extend(voice, step)
            if sum(map(len, self._voices)) > MOST_NOTES:
                raise Problem(f"a tune has at most {MOST_NOTES} notes and rests")
            if sum(note.eighths for note in voice) * 7.5 > MOST_SECONDS * self._tempo:
                raise Problem(f"a tune lasts at most {MOST_SECONDS} seconds")
        return [len(bar) for bar in bars]


def _extend(voice: list[Note], step: str) -> None:
    if step == "-" and not voice:
        raise Problem("'-' holds a note, but none comes before it")
    hertz = voice[-1].hertz if step == "-" else 0 if step == "." else _hertz(step)
    if not voice or voice[-1].hertz != hertz:
        voice.append(Note(hertz, STEP))
    elif step in ("-", "."):
        voice[-1] = Note(hertz, voice[-1].eighths + STEP)
    else:  # without a gap, a repeated note would sound as one
        voice[-1:] = Note(hertz, voice[-1].eighths - 1), Note(0, 1), Note(hertz, STEP)


def _hertz(name: str) -> int:
    if not (match := _NOTE.fullmatch(name)):
        raise Problem(f"{name[:20]!r} is no note: write one like C5, F#4 or Bb3, in octave 2 to 7")
    letter, accidental, octave = (part.lower() for part in match.groups())
    semitones = _SEMITONES[letter] + {"#": 1, "b": -1, "": 0}[accidental]
    return round(440 * 2 ** (int(octave) - 4 + semitones / 12))


def write_tun(tune: Tune) -> bytes:
    body = b"".join(_NOTE_WORDS.pack(*note) for note in chain(*tune.voices))
    ends = accumulate(2 * len(voice) for voice in tune.voices)
    size = _HEADER.size + len(body)
    return _HEADER.pack(SIGNATURE, VERSION, size, tune.tempo, *(_FIRST + n for n in ends)) + body
