"""Runs random scripts on CPython and on the device, and compares what they print."""

import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from unittest.mock import patch

import click

from opl_export.exporter.scripts.lowering import collection
from opl_export.problems import Problem
from s3a.backends.target import Target
from tools.compare_scripts.explore import Session
from tools.compare_scripts.judge import differences, on_cpython
from tools.grammars.scripts import GRAMMAR, SMALL
from tools.random_python import Writer

BATCH = 125
_LARGE = 10  # the first cases of each batch
_SESSION = Session(1, [])


def script(seeds: Sequence[int]) -> str:
    cases = "".join(Writer(n, GRAMMAR if n % BATCH < _LARGE else SMALL).case() for n in seeds)
    return SMALL.header + cases + "\n\n" + "".join(f"case{seed}()\n" for seed in seeds)


def compare(seeds: Sequence[int], on: str) -> str:
    """The first difference, if there is one. Each case prints its name as it ends."""
    # Our emulator has the time to collect at every chance, which shows a root that is missing.
    due = 2**30 if on == "embedded" and seeds[0] // BATCH % 4 == 0 else collection.DUE
    with tempfile.TemporaryDirectory() as folder, patch.object(collection, "DUE", due):
        path = Path(folder, "cases.py")
        path.write_text(script(seeds), "utf-8")
        target = Target(path)
        try:
            assert target.program
        except Problem as refusal:
            return f"refused: {refusal}"
        wanted, _ = on_cpython(path, _SESSION)
        assert not wanted.status, f"the grammar lets a {wanted.error} out of {seeds}"
        return next(differences(target, on, _SESSION, wanted), "")


@click.command()
@click.option("--on", type=click.Choice(["mame", "embedded"]), default="embedded")
@click.option("--cases", default=2000)
@click.option("--seed", default=0, help="Of the first case.")
@click.option("--jobs", default=1, help="Processes to run side by side.")
@click.option("--show", is_flag=True, help="Only print the script.")
def main(on: str, cases: int, seed: int, jobs: int, show: bool) -> None:
    """Example: python -m tools.compare_random_scripts --cases 100"""
    seeds = range(seed, seed + cases)
    if show:
        click.echo(script(seeds))
        return
    faults = 0
    with ProcessPoolExecutor(jobs) as pool:
        batches = [seeds[at : at + BATCH] for at in range(0, cases, BATCH)]
        for batch, found in zip(batches, pool.map(partial(compare, on=on), batches), strict=True):
            if found:
                faults += 1
                click.echo(f"cases {batch[0]} to {batch[-1]}: {found}")
    click.echo(f"{cases} programs compared, in {len(batches)} scripts, of which {faults} differ")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
