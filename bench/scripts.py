"""How ordinary Python does on the Series 3a's ROM, in emulated time: python -m bench.scripts"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date, timedelta
from itertools import cycle
from pathlib import Path
from random import Random
from statistics import median
from unittest.mock import patch

import click

from s3a.backends.base import Status, perform
from s3a.backends.mame.emulator import MameEmulator
from s3a.backends.mame.machine import Machine
from s3a.backends.start import Setup, launch_of
from s3a.backends.target import Target
from s3a.cli import _options as options
from s3a.device.input.keys import KeyPress
from s3a.device.models import PSION_3A
from s3a.formats.shades import BLACK
from s3a.formats.sheets import read_csv
from s3a.formats.tables import write_table
from s3a.keyscript import load_script

PROGRAMS = Path(__file__).with_name("programs")
EXAMPLE = Path(__file__).resolve().parents[1] / "examples/expenses"
_NOTES = ("Train to Leeds", "Shell garage", "Café crème", "Stamps", "Birthday present")
_WELL, _CELL = (60, 10, 130, 150), 7  # of Tetris, in pixels
_FALL = 0.625  # seconds between its falls
_GLIMPSE = 0.01  # seconds between looks at its screen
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


def _piece(machine: Machine) -> tuple[int, int] | None:
    """The column and row of Tetris's piece, unless it is half drawn."""
    black = machine.screen().crop(_WELL).point(lambda shade: shade == BLACK)
    box = black.getbbox()
    is_whole = black.histogram()[1] == 4 * (_CELL - 1) ** 2
    return (box[0] // _CELL, box[1] // _CELL) if box and is_whole else None


def _shift(machine: Machine, key: str) -> tuple[float, bool]:
    """The seconds until the piece shows in its new column, and whether it showed a fall first."""
    pressed, shown, step = machine.now, [(machine.now, _piece(machine))], machine.step

    def look(limit: float = _GLIMPSE) -> None:
        step(min(limit, _GLIMPSE))
        shown.append((machine.now, _piece(machine)))

    def places() -> list[tuple[float, tuple[int, int]]]:
        return [(time, place) for time, place in shown if place]

    with patch.object(machine, "step", look):
        machine.strike(KeyPress(key))
        machine.run_until(lambda: len({column for _, (column, _) in places()}) > 1)
    column, row = places()[0][1]
    time, (_, new_row) = next(each for each in places() if each[1][0] != column)
    return time - pressed, new_row != row


def _tetris(roms: Path | None) -> tuple[list[float], list[float]]:
    """Left and Right at chance moments: those that find the game free, and those that do not.

    `reaction` will not do, as it also counts a fall that is drawn after the move.
    """
    free: list[float] = []
    delayed: list[float] = []
    chance, keys = Random(1), cycle(("Left", "Right"))
    while len(free) + len(delayed) < 100:
        with _running("tetris", roms, {}) as emulator:
            machine = emulator._machine
            for _ in range(4):  # pieces: more would pile up into the rows that are used
                while (_piece(machine) or (0, 0))[1] < 8:
                    machine.run_for(chance.uniform(0, _FALL))
                    was_free = emulator._monitor.current_wait() is not None
                    seconds, has_fallen = _shift(machine, next(keys))
                    (free if was_free and not has_fallen else delayed).append(seconds)
                    emulator.wait(0)
                emulator.press(KeyPress("Space"))
    return free, delayed


def _summary(times: list[float], limit: float) -> str:
    over = sum(each > limit for each in times)
    return f"median {median(times):.2f} s, longest {max(times):.3f} s, {over} over {limit} s"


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
        start, moves = emulator.elapsed, _answers(emulator, "Up*999")
    within, scrolling = moves[:8], moves[8:]  # it shows 9 rows, and starts in the last
    click.echo(f"1,000 records: starts in {start:.2f} s, moves in {median(within):.2f} s")
    for some in (scrolling[:200], scrolling):
        click.echo(f"  {len(some)} moves that scroll: {_summary(some, 0.2)}")
    for case, shifts in zip(("free", "busy"), _tetris(roms), strict=True):
        click.echo(f"Tetris, {len(shifts)} keys that find it {case}: {_summary(shifts, 0.25)}")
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
