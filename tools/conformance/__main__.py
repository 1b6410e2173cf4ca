"""Holds our translator and emulator to the ROM: `python -m tools.conformance --help`."""

import os
import sys
from collections import Counter
from pathlib import Path

import click

from s3a.backends.mame.locate import find_roms
from s3a.output import write_atomically
from tools.conformance import floats, recordings, table
from tools.conformance.programs import verdict
from tools.conformance.suite import Suite, suites

_NAMES = [suite.name for suite in suites()]


def _chosen(names: tuple[str, ...]) -> list[Suite]:
    return [suite for suite in suites() if suite.name in names or not names]


@click.group()
def main() -> None:
    """Keep the conformance suite."""


@main.command()
@click.argument("names", nargs=-1, type=click.Choice([*_NAMES, recordings.UNRUN.stem]))
def record(names: tuple[str, ...]) -> None:
    """Translate and run suites on the real ROM, and renew their recordings."""
    for suite in _chosen(names):
        recordings.record(suite, find_roms())
    if not names or recordings.UNRUN.stem in names:
        recordings.record_unrun(find_roms())


@main.command("table")
def write_table() -> None:
    """Write the docs' table of keywords."""
    write_atomically(table.PAGE, table.page().encode())


@main.command()
@click.argument("names", nargs=-1, type=click.Choice(_NAMES))
def check(names: tuple[str, ...]) -> None:
    """Compare our translator and emulator with the recordings. Text needs S3A_ROMS."""
    roms = Path(os.environ["S3A_ROMS"]) if "S3A_ROMS" in os.environ else None
    failed = False
    for suite in _chosen(names):
        found = recordings.differences(suite, roms)
        click.echo("\n".join([f"{suite.name}: {len(found)} of {len(suite.cases)} differ", *found]))
        failed |= bool(found)
    sys.exit(failed)


@main.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--timeout", default=120.0, help="Real seconds for a start or a key.")
@click.option("--pictures", type=click.Path(path_type=Path), help="A folder for what differs.")
def programs(paths: tuple[Path, ...], timeout: float, pictures: Path | None) -> None:
    """Run programs or packages on the ROM and on our emulator, and compare them over ten keys."""
    counts: Counter[str] = Counter()
    for path in paths:
        phrase, detail, picture = verdict(path, find_roms(), timeout)
        if picture and pictures:
            pictures.mkdir(parents=True, exist_ok=True)
            picture.save(pictures / f"{path.name}.png")
        counts[phrase] += 1
        click.echo(f"{path.name}: {phrase}: {detail}")
    click.echo("; ".join(f"{count} {phrase}" for phrase, count in counts.most_common()))


@main.command("floats")
@click.option("--count", default=500, help="Pairs of operands, up to about 700.")
@click.option("--seed", default=1)
def compare_floats(count: int, seed: int) -> None:
    """Compare every bit of float results, and every digit of their formats, with the ROM."""
    found = floats.differences(count, seed, find_roms())
    click.echo("\n".join([*found, f"{len(found)} of {count * len(floats.EXPRESSIONS)} differ"]))
    sys.exit(bool(found))


main()
