"""Pictures of a program: one screen, a whole run, or every named screen."""

import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PIL import Image, ImageDraw

from opl_export.problems import Problem
from s3a.backends.base import perform
from s3a.backends.start import Setup, start
from s3a.backends.target import Target
from s3a.device.machine import Machine
from s3a.keyscript import Step
from s3a.output import write_atomically

CONTACT_SHEET = "contact-sheet.png"
SECONDS_A_KEY = 0.7  # how long a film shows the screen before each key
LAST_SECONDS = 3
MAX_FRAMES = 3000
_GAP, _CAPTION, _SHEET_WIDTH = 8, 14, 1000


def preview(
    target: Target, setup: Setup, steps: Sequence[Step], scale: int, output: Path
) -> list[Path]:
    """Write what the name of `output` asks for, and give the files."""
    match output.suffix.lower():
        case _ if output.is_dir() or not output.suffix:
            pictures = _named_screens(target, setup, steps)
            files = {output / f"{name}.png": png(each, scale) for name, each in pictures.items()}
            files[output / CONTACT_SHEET] = png(contact_sheet(pictures), scale)
        case ".png":
            files = {output: png(screen_after(target, setup, steps), scale)}
        case ".gif":
            files = {output: _film(target, setup, steps).gif(scale)}
        case _:
            raise Problem(f"{output}: a preview is a .png, a .gif or a folder")
    for path, data in files.items():
        write_atomically(path, data)
    return list(files)


def screen_after(target: Target, setup: Setup, steps: Sequence[Step]) -> Image.Image:
    with start(target, setup) as emulator:
        for _ in perform(emulator, steps):
            pass
        return emulator.frame()


def png(picture: Image.Image, scale: int = 1) -> bytes:
    buffer = io.BytesIO()
    _scaled(picture, scale).save(buffer, "PNG")
    return buffer.getvalue()


def contact_sheet(pictures: dict[str, Image.Image]) -> Image.Image:
    """Pictures of one size in rows, each under its name."""
    width, height = next(iter(pictures.values())).size
    across, down = width + _GAP, height + _GAP + _CAPTION
    columns = min(len(pictures), _SHEET_WIDTH // across) if len(pictures) > 3 else len(pictures)
    rows = -(-len(pictures) // columns)
    sheet = Image.new("RGB", (columns * across + _GAP, rows * down + _GAP), "#445")
    for index, (name, picture) in enumerate(pictures.items()):
        x, y = _GAP + index % columns * across, _GAP + index // columns * down
        ImageDraw.Draw(sheet).text((x, y), name, "white")
        sheet.paste(picture.convert("RGB"), (x, y + _CAPTION))
    return sheet


def _scaled(picture: Image.Image, scale: int) -> Image.Image:
    return picture.resize((picture.width * scale, picture.height * scale), Image.Resampling.NEAREST)


def _named_screens(target: Target, setup: Setup, steps: Sequence[Step]) -> dict[str, Image.Image]:
    if steps or not (target.is_app and target.app.screens):
        return _screen_at_each_step(target, setup, steps)
    pictures = {}
    for screen in target.app.screens:
        options = {"seed": screen.seed, **screen.options, **(setup.options or {})}
        staged = replace(setup, options=options, files=screen.files)
        pictures[screen.name] = screen_after(target, staged, screen.steps)
    return pictures


def _screen_at_each_step(
    target: Target, setup: Setup, steps: Sequence[Step]
) -> dict[str, Image.Image]:
    if len(steps) > MAX_FRAMES:
        raise Problem(f"a folder takes the screens of at most {MAX_FRAMES} keys")
    with start(target, setup) as emulator:
        frames = [emulator.frame(), *(emulator.frame() for _ in perform(emulator, steps))]
    return {f"{index:03}": frame for index, frame in enumerate(frames)}


class _Film:
    def __init__(self) -> None:
        self._frames: list[Image.Image] = []
        self._seconds: list[float] = []

    def add(self, frame: Image.Image, seconds: float) -> None:
        if self._frames and self._frames[-1] == frame:
            self._seconds[-1] += seconds
        else:
            self._frames.append(frame)
            self._seconds.append(seconds)

    def watch(self, machine: Machine) -> None:
        def on_sleep(seconds: float) -> None:
            if len(self._frames) <= MAX_FRAMES:
                self.add(machine.frame(), seconds)

        machine.on_sleep = on_sleep

    def gif(self, scale: int) -> bytes:
        if len(self._frames) > MAX_FRAMES:
            raise Problem(f"this run is too long for a GIF of {MAX_FRAMES} frames")
        first, *rest = (_scaled(frame, scale) for frame in self._frames)
        # Browsers slow a frame under 20 ms down, and the format ends at 655 s.
        times = [min(max(round(seconds * 100) * 10, 20), 600_000) for seconds in self._seconds]
        buffer = io.BytesIO()
        first.save(buffer, "GIF", save_all=True, append_images=rest, duration=times, loop=0)
        return buffer.getvalue()


def _film(target: Target, setup: Setup, steps: Sequence[Step]) -> _Film:
    film = _Film()
    with start(target, setup, film.watch) as emulator:
        film.add(emulator.frame(), SECONDS_A_KEY)
        for _ in perform(emulator, steps):
            film.add(emulator.frame(), SECONDS_A_KEY)
        film.add(emulator.frame(), LAST_SECONDS)
    return film
