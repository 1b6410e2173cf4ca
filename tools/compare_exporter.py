"""Runs random Python both as Python and exported, and compares what the two trace."""

import gc
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby, zip_longest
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
from s3a.backends.mame.locate import find_mame, find_roms
from s3a.build.apps import translated
from s3a.build.program import Program
from s3a.device.models import PSION_3A
from s3a.formats.pic import write_pic
from tools.random_python import BATCH, case, grammar_of

FACTS = AppFacts("Test", "A:\\OPD\\TEST.ICN")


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
    roms = find_roms() if on == "mame" else None
    launch = Launch("APP/TEST.OPA", files, PSION_3A, timeout=300, roms=roms)
    if on == "mame":
        return MameEmulator(launch)
    program = Program(launch.program, files, sources, exported.errors, symbols=exported.symbols)
    return LocalEmulator(
        new_machine(launch),
        lambda m: run_embedded(m, launch, program, on == "faulty"),
        60,
    )


def traced_on_device(exported: Export, on: str) -> list[str]:
    with started(exported, on) as emulator:
        return read_log(emulator.files(), "TEST")


@dataclass
class Tally:
    compared: int = 0
    refusals: Counter[str] = field(default_factory=Counter)
    differences: list[str] = field(default_factory=list)


def _app(cases: Mapping[int, str]) -> str:
    calls = "".join(f"    case{seed}(psion)\n    psion.trace('{seed}')\n" for seed in cases)
    header = grammar_of(min(cases)).header
    return header + "".join(cases.values()) + f"\n\ndef main(psion: Psion) -> None:\n{calls}"


def _compare(cases: Mapping[int, str], on: str, folder: Path, tally: Tally) -> None:
    """All in one app. If that is refused or differs, each part, down to the case at fault."""
    source = _app(cases)
    main = load(source, folder)
    refusal = difference = ""
    items = list(cases.items())
    parts = [items[: len(items) // 2], items[len(items) // 2 :]]
    try:
        exported = export(main, FACTS)
        pairs = zip_longest(traced_in_python(main), traced_on_device(exported, on))
        unlike = (f"Python traced {a!r}, and the device {b!r}" for a, b in pairs if a != b)
        difference = next(unlike, "")
    except SourceProblem as problem:
        refusal = problem.cause
        before = len("\n".join(source.split("\n")[: problem.place.line]))
        blamed = [item for item in items if 0 < before - source.index(item[1]) <= len(item[1])]
        parts = [blamed, [item for item in items if item not in blamed]] if blamed else parts
    except Exception as error:
        difference = f"{type(error).__name__}: {error}"
    if not refusal and not difference:
        tally.compared += len(cases)
    elif len(cases) > 1:
        known = len(tally.differences)
        for part in parts:
            _compare(dict(part), on, folder, tally)
        if difference and len(tally.differences) == known:
            tally.differences.append(f"cases {min(cases)} to {max(cases)} together: {difference}")
    elif refusal:
        tally.refusals[re.sub(r"(?<=[a-z])\d+", "", refusal)] += 1
    else:
        tally.compared += 1
        tally.differences.append(f"case {min(cases)}: {difference}")


def compare(seeds: Iterable[int], on: str) -> Tally:
    """A case may be refused, as when a list can grow without a Capacity. It must never differ."""
    tally = Tally()
    with tempfile.TemporaryDirectory() as folder:
        for _, batch in groupby(seeds, lambda seed: seed // BATCH):
            _compare({seed: case(seed) for seed in batch}, on, Path(folder), tally)
    return tally


@click.command()
@click.option("--on", type=click.Choice(["mame", "embedded", "faulty"]), default="mame")
@click.option("--cases", default=2000, help="How many must be compared.")
@click.option("--seed", default=0, help="Of the first case.")
@click.option("--jobs", default=1, help="Processes to run side by side.")
def main(on: str, cases: int, seed: int, jobs: int) -> None:
    """Example: python -m tools.compare_exporter --on embedded --cases 100"""
    if on == "mame":  # or the lack of either would count as a difference in every case
        find_mame()
        find_roms()
    total = Tally()
    # The exporter makes many small objects, and searching them for cycles would take a third more.
    with ProcessPoolExecutor(jobs, initializer=gc.set_threshold, initargs=(200_000,)) as pool:
        while (wanted := min(cases - total.compared, 1024)) > 0:
            batches = [range(at, at + BATCH) for at in range(seed, seed + wanted, BATCH)]
            seed = batches[-1].stop
            for tally in pool.map(partial(compare, on=on), batches):
                total.compared += tally.compared
                total.refusals += tally.refusals
                total.differences += tally.differences
                for difference in tally.differences:
                    click.echo(difference)
            click.echo(f"{total.compared} programs compared, {len(total.differences)} differ")
    for cause, count in total.refusals.most_common():
        click.echo(f"{count} more were refused: {cause}")
    sys.exit(bool(total.differences))


if __name__ == "__main__":
    main()
