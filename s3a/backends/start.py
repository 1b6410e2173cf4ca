"""Starts a target on a back end. Each back end is imported only when it is asked for."""

import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from opl_export.portable.errors import PsionError
from opl_export.problems import Problem
from s3a.backends.base import Emulator, Launch, ProgramError
from s3a.backends.control import control_path, write_control
from s3a.backends.local import Halt, LocalEmulator, Runner, new_machine
from s3a.backends.target import Target
from s3a.build.program import Program
from s3a.device.machine import Machine
from s3a.device.models import SIENA, Model
from s3a.device.roms import find_rom
from s3a.formats.volumes import disk_path
from s3a.host import psion_name, with_home
from s3a.input import read_bytes

if TYPE_CHECKING:
    from s3a.backends.embedded import Inspector
    from s3a.qcode.timing.meter import Meter

BACK_ENDS = ("reference", "embedded", "mame")
_TOO_WIDE = "The program draws beyond the Siena's screen: try --screen 480x160."


@dataclass(frozen=True)
class Setup:
    on: str = "embedded"
    model: Model = SIENA
    options: Mapping[str, int] | None = None  # for the control file; None leaves trace mode off
    files: Mapping[str, bytes | None] = field(default_factory=dict)  # None takes a file away
    mounts: Mapping[str, Path] = field(default_factory=dict)
    timeout: float = 60
    mame: Path | None = None
    roms: Path | None = None
    like_mame: bool = False  # the embedded emulator copies MAME's fault in multiplying
    traced: bool = True  # False gives the app its options, and has it keep no log
    report: Callable[[str], None] = lambda _: None  # gets a script's traceback, except in MAME
    inspector: "Inspector | None" = None  # a debugger, for the embedded emulator
    stop: Event = field(default_factory=Event)  # another thread sets it to break off a run in MAME
    meter: "Meter | None" = None  # counts device time on the embedded emulator, for one run

    def __post_init__(self) -> None:
        if self.roms and not with_home(self.roms).is_dir():
            raise Problem(f"{self.roms} is not a folder: check --roms and S3A_ROMS")

    @property
    def has_rom(self) -> bool:
        return self.roms is not None and find_rom(self.model, self.roms) is not None


def start(
    target: Target, setup: Setup, prepare: Callable[[Machine], None] | None = None
) -> Emulator:
    """`prepare` sees the simulated machine before the program does; MAME has none."""
    if setup.on == "mame":
        from s3a.backends.mame.emulator import MameEmulator

        return MameEmulator(launch_of(target, setup), setup.mame)
    machine, runner = local_run(target, setup)
    if prepare:
        prepare(machine)
    return LocalEmulator(machine, runner, setup.timeout, target.is_application)


def local_run(target: Target, setup: Setup) -> tuple[Machine, Runner]:
    launch = launch_of(target, setup)
    if setup.on == "reference":
        runner = _reference_runner(target, setup.report)
        return new_machine(launch), partial(_run_python, runner, target.app.folder)
    machine = new_machine(launch)
    if setup.model == SIENA and not target.is_app:
        machine.graphics.on_beyond = partial(logging.getLogger("s3a").warning, _TOO_WIDE)
    return machine, partial(_run_embedded, target.program, launch, setup)


def launch_of(target: Target, setup: Setup) -> Launch:
    if setup.on not in BACK_ENDS:
        raise Problem(f"unknown back end {setup.on!r}: choose from {', '.join(BACK_ENDS)}")
    if setup.on == "reference":
        if "A" in setup.mounts:
            raise Problem("the reference keeps the app on drive A: mount the folder as B or M")
        entry, files = f"APP/{target.name}.OPA", dict(target.assets)
    else:
        entry, files = target.program.entry, dict(target.program.files)
    if setup.options is not None:
        lockstep = {"lockstep": 1} if setup.on == "mame" else {}
        files[control_path(target.name)] = write_control(
            {**setup.options, **lockstep}, setup.traced
        )
    if inside := _path_in(target, setup.mounts.get("A")):
        if setup.options is not None:
            raise Problem("a seed needs a control file, and we put none into the folder of drive A")
        if setup.files and setup.on != "mame":
            raise Problem("the program runs from the folder of drive A, and we put no file there")
        entry, files = inside, {}
    changed = files | {disk_path(path): data for path, data in setup.files.items()}
    files = {path: data for path, data in changed.items() if data is not None}
    roms = setup.roms if setup.on == "mame" or setup.has_rom else None
    launch = Launch(entry, files, setup.model, setup.mounts, setup.timeout, roms, setup.stop)
    return launch if target.is_app else _installed(launch, target, setup.on)


def _installed(launch: Launch, target: Target, on: str) -> Launch:
    program = target.program
    if program.is_native and on != "mame":
        raise Problem(
            f"{target.given}: a program in 8086 machine code, not translated OPL: try --on mame"
        )
    launch = replace(launch, installed=program.installed, loose=program.loose)
    if on == "mame" and program.loose and not program.is_native:
        from s3a.backends.rehearsal import rehearsed

        return rehearsed(launch)
    return launch


def _path_in(target: Target, folder: Path | None) -> str | None:
    """A translated program runs from the folder that is drive A, if a Psion can name it there."""
    if target.is_app or folder is None or not Path(target.given).is_file():
        return None
    path, program = Path(target.given).resolve(), target.program
    is_the_module = read_bytes(path) == program.files[program.entry]  # no source, no disk image
    if is_the_module and path.is_relative_to(folder.resolve()):
        with suppress(Problem):
            return disk_path("/".join(map(psion_name, path.relative_to(folder.resolve()).parts)))
    return None


def _reference_runner(target: Target, report: Callable[[str], None]) -> Runner:
    from opl_export.language.errors import error_text
    from s3a.backends.reference import run_reference
    from s3a.build.assets import app_facts
    from s3a.build.loading import describe_failure, import_main
    from s3a.stacks.tracebacks import python_frames, written

    app = target.app
    if app.is_script:
        from s3a.backends.scripts.reference import run_script

        return partial(run_script, app, report)
    main = import_main(app)

    def run(machine: Machine) -> None:
        try:
            run_reference(main, app_facts(app), machine)
        except (Exception, SystemExit) as error:
            if isinstance(error, PsionError):
                error.args = (f"{error_text(error.code)} ({error.code})",)
            traceback = written(python_frames(error, app.folder))
            message = f"{describe_failure(error, app.folder)}\n{traceback}"
            raise ProgramError(message.rstrip()) from error

    return run


def _run_python(runner: Runner, folder: Path, machine: Machine) -> None:
    from s3a.stacks.tracebacks import python_frames, written

    try:
        runner(machine)
    except Halt as halt:
        halt.traceback = partial(written, python_frames(halt, folder))
        raise


def _run_embedded(program: Program, launch: Launch, setup: Setup, machine: Machine) -> None:
    from s3a.backends.embedded import run_embedded

    run_embedded(
        machine, launch, program, setup.like_mame, setup.meter, setup.report, setup.inspector
    )
