"""Pictures of a program: one screen, a whole run, or every named screen."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from PIL import Image

from opl_export.problems import Problem
from s3a.backends.base import Emulator, Fault, ProgramError, perform
from s3a.backends.errors import with_source_line
from s3a.backends.film import Film
from s3a.backends.gallery import write_gallery
from s3a.backends.headless import keeping_last_screen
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
    """Write what the name of `output` asks for, and give the files.

    If the program fails, the screen at its fault is the last, and the fault is raised afterwards.
    """
    faults: list[Fault] = []
    written = [output]
    match output.suffix.lower():
        case _ if output.is_dir() or not output.suffix:
            screens = _up_to_fault(_named_screens(target, setup, steps), faults)
            pictures = _pictures_of(target)
            written = write_gallery(output, target.name, screens, scale, pictures, force)
        case ".png":
            with keeping_last_screen(output, scale):
                write_atomically(output, png(screen_after(target, setup, steps), scale))
        case ".gif":
            write_atomically(output, _film(target, setup, steps, faults).gif(scale))
        case _:
            raise Problem(f"{output}: a preview is a .png, a .gif or a folder")
    if faults:
        raise faults[0]
    return written


def screen_after(target: Target, setup: Setup, steps: Sequence[Step]) -> Image.Image:
    with _started(target, setup, steps) as emulator:
        for _ in perform(emulator, steps):
            pass
        return emulator.frame()


@contextmanager
def _started(
    target: Target,
    setup: Setup,
    steps: Sequence[Step],
    prepare: Callable[[Machine], None] | None = None,
) -> Iterator[Emulator]:
    try:
        with start(target, setup, prepare) as emulator:
            yield emulator
    except ProgramError as error:
        raise with_source_line(error, target, setup, steps) from None


def _up_to_fault(screens: Screens, faults: list[Fault]) -> Screens:
    try:
        yield from screens
    except Fault as fault:
        if not fault.screen:
            raise
        faults.append(fault)
        yield "fault", fault.screen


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
    with _started(target, setup, steps) as emulator:
        yield "000", emulator.frame()
        for number, _ in enumerate(perform(emulator, steps), 1):
            yield f"{number:03}", emulator.frame()


def _film(target: Target, setup: Setup, steps: Sequence[Step], faults: list[Fault]) -> Film:
    film = Film()

    def watch(machine: Machine) -> None:
        def on_sleep(seconds: float) -> None:
            if not film.is_too_long:
                film.add(machine.frame(), seconds)

        machine.on_sleep = on_sleep

    def screens() -> Screens:
        with _started(target, setup, steps, watch) as emulator:
            yield "", emulator.frame()
            for _ in perform(emulator, steps):
                if film.is_too_long:
                    break
                yield "", emulator.frame()

    for _, screen in _up_to_fault(screens(), faults):
        film.add(screen, SECONDS_A_KEY)
    film.add(screen, LAST_SECONDS)
    return film
