"""How ordinary Python does on the Series 3a's ROM, in emulated time: python -m bench.scripts"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from statistics import median

import click

from s3a.backends.base import Status, perform
from s3a.backends.mame.emulator import MameEmulator
from s3a.backends.start import Setup, launch_of
from s3a.backends.target import Target
from s3a.cli import _options as options
from s3a.device.models import PSION_3A
from s3a.formats.sheets import read_csv
from s3a.formats.tables import write_table
from s3a.keyscript import load_script

PROGRAMS = Path(__file__).with_name("programs")
EXAMPLE = Path(__file__).resolve().parents[1] / "examples/expenses"
_NOTES = ("Train to Leeds", "Shell garage", "Café crème", "Stamps", "Birthday present")
_CATEGORIES = ("Food", "Fuel", "Travel", "Home", "Fun", "Other")


def expenses(count: int) -> dict[str, bytes]:
    lines = (
        f"{date(1996, 1, 1) + timedelta(at)}\t{at * 7919 % 50000 / 100:.2f}"
        f"\t{_CATEGORIES[at % 6]}\t{_NOTES[at % 5]}\r\n"
        for at in range(count)
    )
    return {"OPD/EXPENSES.TXT": "".join(lines).encode("cp850")}


def records(count: int) -> dict[str, bytes]:
    lines = (
        f"{date(1994, 1, 1) + timedelta(at)},{at % 1440},{at % 5},{_NOTES[at % 5]},"
        f"{at * 7919 % 50000},{100000 + at}\n"
        for at in range(count)
    )
    text = "Day,Minute (long),Kind (long),What,Pence (long),Receipt (long)\n" + "".join(lines)
    return {"EXP/EXPENSES.EXP": write_table(read_csv(text, typed=True), for_data=False)}


@contextmanager
def _running(
    name: str | Path, roms: Path | None, files: Mapping[str, bytes]
) -> Iterator[MameEmulator]:
    target = Target(PROGRAMS / name)
    setup = Setup("mame", PSION_3A, None, files, timeout=3600, roms=roms)  # as it is shipped
    with MameEmulator(launch_of(target, setup)) as emulator:
        yield emulator


def _answers(emulator: MameEmulator, keys: str) -> list[float]:
    return [emulator.reaction for _ in perform(emulator, load_script(keys))]


@click.command(help=__doc__)
@click.option("--minutes", default=0, help="Also make and drop objects for so long.")
@options.roms
def main(minutes: int, roms: Path | None) -> None:
    times = []
    for name in ("split.py", "split_by_hand.opl"):
        with _running(name, roms, expenses(70)) as emulator:
            times += _answers(emulator, "Enter")
    click.echo(f"split.py: {times[0]:.2f} s, {times[0] / times[1]:.2f} times the OPL by hand")
    for count in (70, 300):
        with _running("expenses", roms, expenses(count)) as emulator:
            start, (down,) = emulator.elapsed, _answers(emulator, "Down")
            assert emulator.status is Status.KEY
            click.echo(f"expenses with {count}: starts in {start:.2f} s, moves in {down:.1f} s")
    with _running(EXAMPLE, roms, records(1000)) as emulator:
        start, moves = emulator.elapsed, _answers(emulator, "Up*208")
        within, scrolling = moves[:8], sorted(moves[8:])  # it shows 9 rows, and starts in the last
        click.echo(f"1,000 records: starts in {start:.2f} s, moves in {median(within):.2f} s")
        click.echo(
            f"  200 moves that scroll: median {median(scrolling):.2f} s, longest "
            f"{scrolling[-1]:.2f} s, {sum(each > 0.2 for each in scrolling)} over 0.2 s"
        )
    if minutes:
        with _running("churn.py", roms, {}) as emulator:
            spare = []
            while emulator.elapsed < 60 * minutes:
                _answers(emulator, "Enter")
                spare.append(emulator.spare_memory)
        click.echo(f"churn, bytes to spare: {spare[0]:,} at first, then {min(spare):,} at least")
        click.echo(f"{spare[len(spare) // 2]:,} half-way, and {spare[-1]:,} at the end")


if __name__ == "__main__":
    main()
