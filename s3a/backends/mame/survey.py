"""What this computer has of MAME and the ROMs, for `s3a doctor`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from opl_export.problems import Problem
from s3a.backends.mame.locate import OLDEST_VERSION, find_mame, find_roms, mame_version
from s3a.backends.mame.machine import Machine
from s3a.device.models import MODELS, Model
from s3a.device.roms import ROM_FILES, require_rom

_PATIENCE = 120  # real seconds for a first boot, which takes a few


@dataclass(frozen=True)
class Finding:
    subject: str
    is_ready: bool
    detail: str

    def __str__(self) -> str:
        return f"{'ok' if self.is_ready else 'NO':4}{self.subject:10}{self.detail}"


@dataclass(frozen=True)
class Survey:
    mame: Finding
    roms: list[Finding]

    @property
    def is_ready(self) -> bool:
        """Whether at least one machine can run."""
        return self.mame.is_ready and any(rom.is_ready for rom in self.roms)

    def __str__(self) -> str:
        advice = []
        if not self.mame.is_ready:
            advice += [
                f"Get MAME 0.{OLDEST_VERSION} or later from https://www.mamedev.org/, with "
                "`brew install mame`,",
                "or with `apt install mame` on Debian 13 or later.",
            ]
        if not all(rom.is_ready for rom in self.roms):
            advice += [
                "The ROMs are Psion's, so you supply them. One is enough. They may lie in your",
                "folder of ROMs under any name, loose or in a ZIP (unpack a 7z). MAME calls them:",
                *(f"  {name}/{rom.name}" for name, rom in ROM_FILES.items()),
            ]
        if not self.is_ready:
            advice.append("Only `--on mame` needs MAME: everything else works without it.")
        findings = map(str, [self.mame, *self.roms])
        return "\n".join([*findings, "", *advice]).strip()


def survey(mame: Path | None, roms: Path | None) -> Survey:
    program = _finding("MAME", partial(_describe_mame, mame))
    try:
        folder = find_roms(roms)
    except Problem:
        return Survey(program, [Finding("ROMs", False, "name a folder with --roms or S3A_ROMS")])
    describe = partial(_describe_machine, folder=folder, mame=mame, can_start=program.is_ready)
    return Survey(program, [_finding(name, partial(describe, MODELS[name])) for name in MODELS])


def _finding(subject: str, describe: Callable[[], str]) -> Finding:
    try:
        return Finding(subject, True, describe())
    except (Problem, OSError) as problem:
        return Finding(subject, False, str(problem))


def _describe_mame(given: Path | None) -> str:
    mame = find_mame(given)
    return f"{mame}, version {mame_version(mame)}"


def _describe_machine(model: Model, folder: Path, mame: Path | None, can_start: bool) -> str:
    path = require_rom(model, folder).path
    if not can_start:
        return f"{path}, not started"
    try:
        Machine(model, mame=mame, roms=folder, timeout=_PATIENCE).close()
    except Problem as problem:
        raise Problem(f"{path} is the ROM, but the machine does not start: {problem}") from None
    return f"{path}, started"
