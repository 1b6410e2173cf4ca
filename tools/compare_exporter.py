"""Runs random Python both as Python and exported, and compares what the two trace."""

import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace

import click
from PIL import Image

from opl_export.exporter import Export, export
from opl_export.problems import SourceProblem
from opl_export.support import AppFacts
from s3a.backends.base import Emulator, Launch
from s3a.backends.control import control_path, read_log, write_control
from s3a.backends.embedded import run_embedded
from s3a.backends.local import LocalEmulator, new_machine
from s3a.backends.mame.emulator import MameEmulator
from s3a.build.apps import translated
from s3a.build.program import Program
from s3a.device.models import PSION_3A
from s3a.formats.pic import write_pic
from tools.random_python import HEADER, case

FACTS = AppFacts("Test", "A:\\OPD\\TEST.ICN")
_BATCH = 16
_UNBOUNDED = "no telling how long"


def load(source: str, folder: Path) -> Callable[..., None]:
    path = folder / f"app{len(list(folder.iterdir()))}.py"
    path.write_text(source, "utf-8")
    # The exporter reads annotations through the module, as `dataclasses` does.
    module = sys.modules["exported_app"] = type(sys)("exported_app")
    exec(compile(source, path, "exec"), vars(module))
    main: Callable[..., None] = module.main
    return main


def traced_in_python(main: Callable[..., None]) -> list[str]:
    lines: list[str] = []
    main(SimpleNamespace(option=lambda _: 0, trace=lines.append))
    return [*lines, "end"]


def started(exported: Export, on: str) -> Emulator:
    """`on` is mame, embedded, or faulty: the embedded emulator with MAME's multiplication."""
    icon = write_pic([Image.new("1", (48, 48))] * 2)
    files = {control_path("TEST"): write_control({}), "OPD/TEST.DAT": exported.data}
    sources = {}
    for module, text in exported.modules.items():
        path = "APP/TEST.OPA" if module == "TEST" else f"OPD/{module}.OPO"
        places = {line: place for (of, line), place in exported.places.items() if of == module}
        sources[path] = translated(module, text, icon, places)
        files[path] = sources[path].translation.data
    roms = Path(os.environ["S3A_ROMS"]) if on == "mame" else None
    launch = Launch("APP/TEST.OPA", files, PSION_3A, timeout=300, roms=roms)
    if on == "mame":
        return MameEmulator(launch)
    locate = Program(launch.program, files, sources).place
    return LocalEmulator(
        new_machine(launch),
        lambda m: run_embedded(m, launch, locate, on == "faulty", exported.errors),
        60,
    )


def traced_on_device(exported: Export, on: str) -> list[str]:
    with started(exported, on) as emulator:
        return read_log(emulator.files(), "TEST")


@dataclass
class Tally:
    compared: int = 0
    refused: int = 0
    differences: list[str] = field(default_factory=list)


def compare(seeds: Iterable[int], on: str, folder: Path, tally: Tally) -> None:
    """A case whose list can grow without a Capacity may be refused; it must never differ."""
    cases = {seed: case(seed) for seed in seeds}
    while cases:
        calls = "".join(f"    case{seed}(psion)\n" for seed in cases)
        source = HEADER + "".join(cases.values()) + f"\n\ndef main(psion: Psion) -> None:\n{calls}"
        main = load(source, folder)
        try:
            exported = export(main, FACTS)
            break
        except SourceProblem as problem:
            if _UNBOUNDED not in problem.cause:
                raise
            before = "\n".join(source.splitlines()[: problem.place.line])
            del cases[int(re.findall(r"class Cell(\d+)", before)[-1])]
            tally.refused += 1
    else:
        return
    wanted, found = traced_in_python(main), traced_on_device(exported, on)
    tally.compared += len(cases)
    tally.differences += [
        f"case {[*cases, 'end'][number // 3]}: Python traced {one!r}, and the device {other!r}"
        for number, (one, other) in enumerate(zip(wanted, found, strict=True))
        if one != other
    ]


@click.command()
@click.option("--on", type=click.Choice(["mame", "embedded", "faulty"]), default="mame")
@click.option("--cases", default=1000, help="How many must be compared; each has two functions.")
@click.option("--seed", default=0, help="Of the first case.")
def main(on: str, cases: int, seed: int) -> None:
    """Example: python -m tools.compare_exporter --on embedded --cases 100"""
    tally = Tally()
    with tempfile.TemporaryDirectory() as folder:
        while tally.compared < cases:
            compare(range(seed, seed + _BATCH), on, Path(folder), tally)
            seed += _BATCH
            count = len(tally.differences)
            click.echo(f"{2 * tally.compared} functions compared, {count} lines differ")
    click.echo("\n".join(tally.differences))
    click.echo(f"{tally.refused} more cases were refused")
    sys.exit(bool(tally.differences))


if __name__ == "__main__":
    main()
