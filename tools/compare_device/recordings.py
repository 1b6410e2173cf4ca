"""The groups of scenes, and the hashes of what the ROMs made of them."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

from s3a.device.models import Model
from tools.compare_device import cases, driver, scenes
from tools.compare_device.driver import Result, Scene, Step

FOLDER = Path(__file__).parents[2] / "fixtures" / "device"
VERSION = 1
RANDOM = {
    scenes.lines: 40,
    scenes.clipped_lines: 20,
    scenes.areas: 60,
    scenes.shapes: 60,
    scenes.copies: 50,
    scenes.windows: 15,
    scenes.loaded_fonts: 80,
    scenes.rom_fonts: 80,
    scenes.console: 30,
    scenes.cursors: 8,
    scenes.sprites: 15,
}
GROUPS = {kind.__name__: scenes.random_scenes(kind, count) for kind, count in RANDOM.items()} | {
    "bad_modes": cases.BAD_MODES,
    "drawables": cases.DRAWABLES,
    "text_window": cases.TEXT_WINDOW,
    "paths": cases.PATHS,
    "files": cases.FILES,
}
NEED_ROM_FONTS = ("rom_fonts", "console", "text_window")


def steps_of(group: Sequence[Scene]) -> list[Step]:
    return [step for scene in group for step in scene]


def fingerprint(group: Sequence[Scene]) -> str:
    return _digest(ascii(group).encode(), *scenes.disk().values())


def hashes(group: Sequence[Scene], results: Iterable[Result]) -> list[str]:
    """For each scene, a hash of its results and errors, and one of its pixels."""
    results = iter(results)
    pairs = []
    for scene in group:
        own = list(islice(results, len(scene)))
        words = "\n".join(result for result in own if isinstance(result, str))
        pixels = [result for result in own if isinstance(result, bytes)]
        pairs.append(f"{_digest(words.encode())} {_digest(*pixels)}")
    return pairs


def our_results(group: Sequence[Scene], model: Model, rom: bytes | None = None) -> list[Result]:
    machine = driver.Driver(model, scenes.disk(), rom)
    return [machine.perform(*step) for step in steps_of(group)]


def recorded(name: str, model: Model) -> list[str]:
    recording = json.loads((FOLDER / f"{model.name}.json").read_text("ascii"))
    entry = recording["groups"][name]
    is_current = (recording["version"], entry["steps"]) == (VERSION, fingerprint(GROUPS[name]))
    assert is_current, "the scenes have changed: run python -m tools.compare_device record"
    return list(entry["scenes"])


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:10]
