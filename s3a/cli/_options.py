"""Options that several commands share."""

import math
from pathlib import Path

import click

from opl_export.problems import Problem
from s3a.device.models import MODELS, SCREENS
from s3a.host import with_home

PATH = click.Path(path_type=Path)


def _not_nan(_: click.Context, __: click.Parameter, seconds: float) -> float:
    if math.isnan(seconds):  # which passes every range
        raise click.BadParameter("nan is not a number of seconds")
    return seconds


def _program(_: click.Context, __: click.Parameter, name: str | None) -> Path | None:
    from s3a.backends.mame.locate import program_path

    return program_path(name) if name else None


screen = click.option(
    "--screen", metavar="|".join(SCREENS), help="The Siena's screen (the default) or the 3a's."
)
machine = click.option(
    "--machine", metavar="NAME", help=f"In place of --screen: {', '.join(MODELS)}."
)
keys = click.option(
    "--keys", default="", help='Keys to press, such as "Enter 1.5s Psion+x Esc:2s", or @FILE.'
)
seed = click.option("--seed", type=click.IntRange(0, 2**31 - 1), help="Where an app's dice start.")
scale = click.option("--scale", type=click.IntRange(1, 16), default=1, help="Enlarge each pixel.")
encoding = click.option(
    "--encoding",
    type=click.Choice(["utf-8", "cp850"], case_sensitive=False),
    default="utf-8",
    help="Of an OPL source: cp850 if it came from a Psion.",
)
timeout = click.option(
    "--timeout",
    type=click.FloatRange(0, 86_400, min_open=True),
    default=60,
    callback=_not_nan,
    show_default=True,
    help="Real seconds that the program may run without waiting for a key.",
)
drive = click.option(
    "--drive", "drives", multiple=True, metavar="A=DIR", help="Mount a folder as drive A, B or M."
)
file = click.option(
    "--file",
    "files",
    multiple=True,
    metavar="PATH=FILE",
    help="Put a copy of FILE on the program's disk first, as in OPD/GAME.SAV=old.sav.",
)
force = click.option(
    "--force", is_flag=True, help="Replace files that s3a did not write, or that were changed."
)
mame = click.option(
    "--mame",
    metavar="PATH",
    callback=_program,
    envvar="S3A_MAME",
    show_envvar=True,
    help="MAME's program.",
)
roms = click.option(
    "--roms", type=PATH, envvar="S3A_ROMS", show_envvar=True, help="The folder of your ROMs."
)


def chosen_files(files: tuple[str, ...]) -> dict[str, bytes]:
    from s3a.formats.volumes import disk_path
    from s3a.input import read_bytes

    chosen = {}
    for each in files:
        path, _, source = each.partition("=")
        if not path or not source:
            raise Problem(f"--file {each}: write PATH=FILE, such as OPD/GAME.SAV=old.sav")
        chosen[disk_path(path)] = read_bytes(with_home(source))
    return chosen


def chosen_mounts(drives: tuple[str, ...]) -> dict[str, Path]:
    mounts = {}
    for drive in drives:
        letter, _, folder = drive.partition("=")
        if letter.upper() not in ("A", "B", "M") or not folder:
            raise Problem(f"--drive {drive}: write A=FOLDER, B=FOLDER or M=FOLDER")
        if not with_home(folder).is_dir():
            raise Problem(f"--drive {drive}: there is no such folder")
        mounts[letter.upper()] = with_home(folder)
    return mounts
