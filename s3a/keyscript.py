"""Key scripts: what to press and how long to wait, as text."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from opl_export.problems import Problem
from s3a.device.input.keys import KeyPress, parse_key
from s3a.input import read_text

VERSION = 1
HEADER = f"# s3a keys {VERSION}"
MAX_STEPS = 100_000
MAX_SECONDS = 86_400
SEEDS = 2**31
_LONGEST_WORD = 200

_HEADER = re.compile(r"\s*#\s*s3a\s+keys\s+(\d{1,9})\s*$", re.IGNORECASE)
_WORD = re.compile(r'"[^"]+"(?!\S)|#.*|\S+')
_SECONDS = r"(\d+(?:\.\d*)?|\.\d+)[sS]"
_WAIT = re.compile(_SECONDS)
_HOLD = re.compile(rf"(.+):{_SECONDS}")
_ESCAPES = {"#": "Hash", '"': "Quote"}  # the two keys that are also syntax
_SEED = re.compile(r"seed=(.*)", re.IGNORECASE)
_REPEAT = re.compile(r"(.+)\*(\d{1,9})")


@dataclass(frozen=True)
class Press:
    key: KeyPress
    hold: float = 0

    def __str__(self) -> str:
        name = _ESCAPES.get(str(self.key), str(self.key))
        return f"{name}:{Wait(self.hold)}" if self.hold else name


@dataclass(frozen=True)
class Wait:
    seconds: float

    def __str__(self) -> str:
        return f"{self.seconds:.3f}".rstrip("0").rstrip(".") + "s"


@dataclass(frozen=True)
class Close:
    """The System screen asks the program to end."""

    def __str__(self) -> str:
        return "Close"


@dataclass(frozen=True)
class NewFile:
    """The System screen has an app that owns files go over to a new one, on drive A."""

    name: str

    def __str__(self) -> str:
        return f"New={self.name}"


Step = Press | Wait | Close | NewFile


class Script(NamedTuple):
    steps: tuple[Step, ...]
    seed: int | None


def read_script(keys: str, folder: Path = Path(), seed: int | None = None) -> Script:
    """`keys`, or the file that it names as `@file`. A given `seed` overrules the script's."""
    if keys.startswith("@") and keys[1:2].strip():
        path = folder / keys[1:]
        script = _parse(read_text(path), str(path))
    else:
        script = _parse(keys, "")
    return script if seed is None else Script(script.steps, seed)


def load_script(keys: str, folder: Path = Path()) -> tuple[Step, ...]:
    return read_script(keys, folder).steps


def parse_script(text: str, file: str = "") -> tuple[Step, ...]:
    return _parse(text, file).steps


def typed(text: str) -> list[Step]:
    _check_length(len(text))
    presses = {
        each: Press(parse_key("Enter" if each == "\n" else each)) for each in dict.fromkeys(text)
    }
    return [presses[each] for each in text]


def _check_length(steps: int) -> None:
    if steps > MAX_STEPS:
        raise Problem(f"a key script has at most {MAX_STEPS:,} steps")


def _parse(text: str, file: str) -> Script:
    steps: list[Step] = []
    seed, words = None, 0
    for number, line in enumerate(text.splitlines(), 1):
        try:
            if (header := _HEADER.match(line)) and int(header[1]) > VERSION:
                raise Problem(f"this key script has version {header[1]}, and needs a newer s3a")
            for word in (match[0] for match in _WORD.finditer(line)):
                if not (directive := _SEED.fullmatch(word)):
                    steps += _steps(word)
                elif steps or seed is not None:
                    raise Problem(f"{word}: a script has one seed, before its first step")
                else:
                    seed = _seed(directive[1])
                words += word[0] != "#"  # even `Esc*0` counts, so that no script is slow to read
                _check_length(max(len(steps), words - (seed is not None)))
        except Problem as problem:
            raise Problem(f"{file}:{number}: {problem}" if file else str(problem)) from None
    return Script(tuple(steps), seed)


def _seed(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,10}", text) or int(text) >= SEEDS:
        raise Problem(f"seed={text}: a seed is a whole number from 0 to {SEEDS - 1}")
    return int(text)


def _steps(word: str) -> list[Step]:
    if word.startswith("#"):
        return []
    if len(word) > 2 and word[0] == word[-1] == '"':
        return typed(word[1:-1])
    if len(word) > _LONGEST_WORD:
        raise Problem(f"{word[:20]}... is too long for a key: put a text in quotes")
    if repeat := _REPEAT.fullmatch(word):
        return [_step(repeat[1])] * min(int(repeat[2]), MAX_STEPS + 1)
    return [_step(word)]


def _step(word: str) -> Step:
    if word.lower() == "close":
        return Close()
    if word.lower().startswith("new="):
        if not re.fullmatch("[A-Za-z0-9]{1,8}", word[4:]):
            raise Problem(f"{word}: the name of a new file is 1 to 8 letters or digits")
        return NewFile(word[4:].upper())
    if wait := _WAIT.fullmatch(word):
        return Wait(_seconds(wait[1]))
    if hold := _HOLD.fullmatch(word):
        return Press(_key(hold[1]), _seconds(hold[2]))
    return Press(_key(word))


def _key(word: str) -> KeyPress:
    return parse_key(next((key for key, name in _ESCAPES.items() if name == word.title()), word))


def _seconds(text: str) -> float:
    if float(text) > MAX_SECONDS:
        raise Problem(f"{text}s is too long: one step lasts at most {MAX_SECONDS}s")
    return float(text)
