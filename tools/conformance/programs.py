"""Anyone's programs, on the ROM and on our emulator: the same screens, over the same keys?"""

from dataclasses import replace
from operator import ne
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from opl_export.problems import Problem
from s3a.backends.base import Launch
from s3a.backends.start import Setup, launch_of
from s3a.backends.target import Target
from s3a.build.foreign import likely_encoding
from s3a.device.input.keys import parse_key
from s3a.device.models import PSION_3A
from tools.conformance.replay import Run, following, on_rom

_KEYS = "1 Enter Down Right Space Enter Menu Down Esc Esc"


class Verdict(NamedTuple):
    phrase: str  # one of a few
    detail: str
    picture: Image.Image | None = None  # the first screen that differs: the ROM's, above ours


def verdict(path: Path, roms: Path, timeout: float) -> Verdict:
    try:
        for_rom, launch = _launches(path, roms, timeout)
    except Problem as problem:
        return Verdict("does not load", str(problem).splitlines()[0])
    keys = [parse_key(name) for name in _KEYS.split()]
    theirs = on_rom(for_rom, keys)
    return _compared(theirs, following(theirs, launch, keys))


def _launches(path: Path, roms: Path, timeout: float) -> tuple[Launch, Launch]:
    """For the ROM, and for our emulator."""
    target = Target(path, "utf-8" if path.is_dir() else likely_encoding(path.read_bytes()))
    setup = Setup(model=PSION_3A, timeout=timeout, roms=roms)
    return launch_of(target, replace(setup, on="mame")), launch_of(target, setup)


def _compared(theirs: Run, ours: Run) -> Verdict:
    detail = f"ROM {theirs.steps}, ours {ours.steps}"
    if not theirs.stops:
        same = theirs.steps == ours.steps
        return Verdict(f"fails on the ROM, {'as' if same else 'but not as'} on ours", detail)
    if theirs.steps != ours.steps:
        return Verdict("takes keys differently", detail)
    pairs = [(a.screen, b.screen) for a, b in zip(theirs.stops, ours.stops, strict=True)]
    pixels = [sum(map(ne, a.tobytes(), b.tobytes())) for a, b in pairs]
    for count, pair in zip(pixels, pairs, strict=True):
        if count:
            phrase = f"{'first' if pixels[0] else 'a later'} screen differs"
            return Verdict(phrase, f"pixels: {pixels}", _stacked(*pair))
    return Verdict("same", ", ".join(ours.steps))


def _stacked(upper: Image.Image, lower: Image.Image) -> Image.Image:
    both = upper.crop((0, 0, upper.width, upper.height + lower.height))
    both.paste(lower, (0, upper.height))
    return both
