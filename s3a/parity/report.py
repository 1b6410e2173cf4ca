"""Tells of a difference: its cause, its picture, and the command that repeats it."""

import os
from pathlib import Path

from PIL import Image

from opl_export.problems import Problem
from s3a.backends.gallery import looks_like_a_sheet
from s3a.backends.start import Setup
from s3a.backends.target import Target
from s3a.build.manifest import Scene
from s3a.formats.pictures import png
from s3a.host import command_line
from s3a.output import write_atomically
from s3a.parity.compare import Difference


class Mismatch(Problem):
    """The two runs of a case differ."""


def title_of(target: Target, setup: Setup) -> str:
    return f"{target.name} on {setup.model.name} ({setup.on})"


def mismatch(
    target: Target, setup: Setup, case: Scene, difference: Difference, pictures: Path
) -> Mismatch:
    lines = [f"{title_of(target, setup)}, {case.name}: {difference.cause}"]
    if difference.picture:
        path = pictures / f"{target.name}-{setup.model.name}-{case.name}.png".lower()
        lines.append(keep_picture(difference.picture, path))
    return Mismatch("\n".join([*lines, f"repeat: {command_line(_repeat(target, setup, case))}"]))


def keep_picture(panels: Image.Image, path: Path) -> str:
    """Says where it is, or why not: a fault here must not hide the difference."""
    try:
        if path.exists() and not looks_like_a_sheet(path):
            return f"no picture: {path} is another file"
        write_atomically(path, png(panels, 2))
    except OSError as error:
        return f"no picture: {path}: {error.strerror}"
    return f"picture: {path}"


def _repeat(target: Target, setup: Setup, case: Scene) -> list[str]:
    command = ["s3a", "parity", target.given, "--on", setup.on, "--machine", setup.model.name]
    if target.encoding != "utf-8":
        command += ["--encoding", target.encoding]
    for option, path in (("mame", setup.mame), ("roms", setup.roms)):
        if path and path != Path(os.environ.get(f"S3A_{option.upper()}", "")):
            command += [f"--{option}", str(path)]
    is_listed = case.games or (target.is_app and case in target.app.trials)
    if case.name == "keys" and not is_listed:
        return [*command, "--seed", str(case.seed), "--keys", " ".join(map(str, case.steps))]
    if case.games and setup.on != "recorded":
        command += ["--seed", str(case.seed), "--games", str(case.games)]
    return [*command, "--only", case.name]
