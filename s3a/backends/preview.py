"""Pictures of a program: one screen, a whole run, or every named screen."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from PIL import Image

from opl_export.problems import Problem
from s3a.backends.base import perform
from s3a.backends.film import Film
from s3a.backends.gallery import write_gallery
from s3a.backends.start import Setup, start
from s3a.backends.target import Target
from s3a.device.machine import Machine
from s3a.formats.pictures import png
from s3a.keyscript import Step
from s3a.output import write_atomically

SECONDS_A_KEY = 0.7  # how long a film shows the screen before each key
LAST_SECONDS = 3
MAX_FOLDER_STEPS = 3000

Screens = Iterator[tuple[str, Image.Image]]


def preview(
    target: Target,
    setup: Setup,
    steps: Sequence[Step],
    scale: int,
    output: Path,
    force: bool = False,
) -> list[Path]:
    """Write what the name of `output` asks for, and give the files."""
    match output.suffix.lower():
        case _ if output.is_dir() or not output.suffix:
            screens = _named_screens(target, setup, steps)
            return write_gallery(output, target.name, screens, scale, _pictures_of(target), force)
        case ".png":
            write_atomically(output, png(screen_after(target, setup, steps), scale))
        case ".gif":
            write_atomically(output, _film(target, setup, steps).gif(scale))
        case _:
            raise Problem(f"{output}: a preview is a .png, a .gif or a folder")
    return [output]


def screen_after(target: Target, setup: Setup, steps: Sequence[Step]) -> Image.Image:
    with start(target, setup) as emulator:
        for _ in perform(emulator, steps):
            pass
        return emulator.frame()


def _pictures_of(target: Target) -> list[Path]:
    if not target.is_app:
        return []
    return [asset.path for asset in (*target.app.pictures, *target.app.sprites)]


def _named_screens(target: Target, setup: Setup, steps: Sequence[Step]) -> Screens:
    if steps or not (target.is_app and target.app.screens):
        yield from _screen_at_each_step(target, setup, steps)
        return
    for screen in target.app.screens:
        options = {"seed": screen.seed, **screen.options, **(setup.options or {})}
        staged = replace(setup, options=options, files=screen.files)
        yield screen.name, screen_after(target, staged, screen.steps)


def _screen_at_each_step(target: Target, setup: Setup, steps: Sequence[Step]) -> Screens:
    if len(steps) > MAX_FOLDER_STEPS:
        raise Problem(f"a folder takes the screens of at most {MAX_FOLDER_STEPS} keys")
    with start(target, setup) as emulator:
        yield "000", emulator.frame()
        for number, _ in enumerate(perform(emulator, steps), 1):
            yield f"{number:03}", emulator.frame()


def _film(target: Target, setup: Setup, steps: Sequence[Step]) -> Film:
    film = Film()

    def watch(machine: Machine) -> None:
        def on_sleep(seconds: float) -> None:
            if not film.is_too_long:
                film.add(machine.frame(), seconds)

        machine.on_sleep = on_sleep

    with start(target, setup, watch) as emulator:
        film.add(emulator.frame(), SECONDS_A_KEY)
        for _ in perform(emulator, steps):
            if film.is_too_long:
                break
            film.add(emulator.frame(), SECONDS_A_KEY)
        film.add(emulator.frame(), LAST_SECONDS)
    return film
