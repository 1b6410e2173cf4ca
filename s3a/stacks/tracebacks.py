"""Writes frames as Python writes a traceback, with their variables."""

import linecache
import traceback
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import opl_export
from opl_export.problems import Place
from s3a.stacks.frames import Frame

_WIDEST = 100
_MOST_VARIABLES = 20
_ENDS = 10  # frames that are shown at each end of a longer stack
_REPEATS = 3
_OURS = Path(opl_export.__file__).parent, Path(__file__).parents[1] / "backends"


def written(frames: Sequence[Frame]) -> str:
    entries: list[str] = []
    for _, run in groupby(frames, lambda frame: (frame.place.file, frame.place.line)):
        same = list(run)
        entries += map(_entry, same[:_REPEATS])
        if len(same) > _REPEATS + 1:
            entries.append(f"  [Previous line repeated {len(same) - _REPEATS - 1} more times]\n")
        entries += map(_entry, same[_REPEATS:][-1:])
    if len(entries) > 2 * _ENDS + 1:
        entries[_ENDS:-_ENDS] = [f"  [{len(entries) - 2 * _ENDS} more calls]\n"]
    return "".join(["Traceback (most recent call last):\n", *entries]) if frames else ""


def _entry(frame: Frame) -> str:
    place, variables = frame.place, list(frame.variables().items())
    line = f", line {place.line}" if place.line else ""
    lines = [f'  File "{place.file}"{line}, in {frame.function}']
    lines += [f"    {place.text.strip()}"] if place.text.strip() else []
    for name, value in variables[:_MOST_VARIABLES]:
        text = f"      {name} = {value!r}"
        lines.append(text if len(text) <= _WIDEST else f"{text[: _WIDEST - 3]}...")
    if len(variables) > _MOST_VARIABLES:
        lines.append(f"      and {len(variables) - _MOST_VARIABLES} more")
    return "".join(f"{line}\n" for line in lines)


def python_frames(error: BaseException, folder: Path) -> list[Frame]:
    """Those of an app's own code, when it runs as Python, and then of its own OPL."""
    frames = []
    for frame, line in traceback.walk_tb(error.__traceback__):
        file = Path(frame.f_code.co_filename)
        if file.is_relative_to(folder) and not any(map(file.is_relative_to, _OURS)):
            linecache.checkcache(str(file))
            place = Place(str(file), line, 1, linecache.getline(str(file), line))
            frames.append(Frame(place, frame.f_code.co_qualname.replace("<locals>.", "")))
    return [*frames, *vars(error).get("opl_frames", ())]
