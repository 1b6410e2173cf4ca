"""Finding the user's MAME and ROMs."""

import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

from opl_export.problems import Problem
from s3a.host import with_home

OLDEST_VERSION = 276  # 0.276


def program_path(name: str | Path) -> Path:
    """A name with a folder is made absolute, as a Path would drop the `./` of `./mame`."""
    path = with_home(name)
    return path if path.name == os.fspath(name) else path.absolute()


def find_mame(given: Path | None = None) -> Path:
    """The program that was given, else S3A_MAME, else `mame` on the PATH.

    A bare name that was given is looked for in the current folder, and then on the PATH.
    """
    if name := given or os.environ.get("S3A_MAME"):
        path = program_path(name)
        found = shutil.which(path.absolute()) or shutil.which(path)
    else:
        found = shutil.which("mame")
    if found:
        return Path(found).absolute()
    if name:
        raise Problem(f"{name} is not a program: --mame and S3A_MAME take MAME's own file")
    raise Problem("MAME is not on the PATH: install it, or name it with --mame or S3A_MAME")


@cache
def mame_version(mame: Path) -> str:
    """What MAME calls its version. Refuses a MAME that lacks the machines."""
    try:
        answer = subprocess.run(
            [mame, "-version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=60
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Problem(f"{mame} does not run: {error}") from None
    version = re.search(
        r"^(?:MAME v)?(0\.(\d{3})).*", answer.stdout.decode("ascii", "ignore"), re.M
    )
    if version is None:
        raise Problem(f"{mame} does not seem to be MAME: -version gave no version")
    if int(version[2]) < OLDEST_VERSION:
        raise Problem(f"{mame} is MAME {version[1]}: the Psions need 0.{OLDEST_VERSION} or later")
    return version[0].strip()


def find_roms(given: Path | None = None) -> Path:
    """The folder that was given, else S3A_ROMS."""
    name = given or os.environ.get("S3A_ROMS")
    if not name:
        raise Problem("no folder of ROMs: name it with --roms or S3A_ROMS (see `s3a doctor`)")
    return with_home(name)
