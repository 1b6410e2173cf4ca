"""How the time to export grows with the program, in processor time.

    python bench/export.py

Each kind of program is exported with 10 and with 100 of its parts. A ratio near 10 is linear.
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click

from opl_export.exporter import export
from tools.compare_exporter import FACTS, load

HEADER = """from dataclasses import dataclass

@dataclass
class Cell:
    value: int

@dataclass
class Holder:
    cell: Cell

def made(n: int) -> Cell:
    cell = Cell(n)
    cell.value += 1
    return cell

def bump(cell: Cell) -> None:
    cell.value += 1

def main(psion):
    z = psion.option("z")
"""


def _each(count: int, *lines: str) -> str:
    """Each line `count` times, with {n} for its number and {m} for the next one's."""
    filled = (line.format(n=n, m=(n + 1) % count) for line in lines for n in range(count))
    return HEADER + "".join(f"    {line}\n" for line in filled)


def _functions(count: int) -> str:
    """A chain of calls, in which each function has a loop and passes a number on."""
    step = """
def step{n}(psion, x: int) -> int:
    for n in range(x):
        psion.trace(str(n * {n}))
    return step{m}(psion, x + 1) + 1 if x < {n} else x
"""
    steps = "".join(step.format(n=n, m=n + 1) for n in range(count))
    last = f"def step{count}(psion, x: int) -> int:\n    return x\n"
    return HEADER + "    psion.trace(str(step0(psion, z)))\n" + steps + last


PROGRAMS: dict[str, Callable[[int], str]] = {
    "objects with an alias each": lambda count: _each(
        count, "a{n} = Cell(z)", "b{n} = a{n}", "bump(b{n})", "psion.trace(str(a{n}.value))"
    ),
    "objects from one function": lambda count: _each(
        count, "a{n} = made(z); b{n} = a{n}", "bump(b{n})", "psion.trace(str(a{n}.value))"
    ),
    "objects that trade their parts": lambda count: _each(
        count,
        "h{n} = Holder(Cell(z))",
        "h{n}.cell = h{m}.cell",
        "bump(h{n}.cell)",
        "psion.trace(str(h{n}.cell.value))",
    ),
    "aliases replaced in a loop": lambda count: _each(
        count,
        "a{n} = Cell(z)",
        "for _ in range(z): b = a{n}; a{n} = Cell(1); bump(b); a{m} = b",
        "psion.trace(str(a{n}.value))",
    ),
    "a chain of functions": _functions,
}


def seconds_to_export(source: str) -> float:
    """The least of three."""
    times = []
    with tempfile.TemporaryDirectory() as folder:
        main = load(source, Path(folder))
        for _ in range(3):
            start = time.process_time()
            export(main, FACTS)
            times.append(time.process_time() - start)
    return min(times)


@click.command(help=__doc__)
def main() -> None:
    click.echo(f"{'seconds':<32}{10:>8}{100:>8}{'ratio':>8}")
    for name, program in PROGRAMS.items():
        small, large = (seconds_to_export(program(count)) for count in (10, 100))
        click.echo(f"{name:<32}{small:>8.3f}{large:>8.3f}{large / small:>8.1f}")


if __name__ == "__main__":
    main()
