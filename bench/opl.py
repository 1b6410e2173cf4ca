"""Our OPL runtime and translator, side by side with a peer's and with the real machine.

    python bench/opl.py --rom \\
        --peer 'lua5.4 opolua/bin/runopo.lua {program}' \\
        --peer-translator 'lua5.4 opolua/bin/compile.lua --format 93 {source} {program}'

Times are the least CPU time of a few runs, less that of starting up.
"""

import re
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from opl_export.translator import translate
from s3a.backends.base import Launch
from s3a.backends.mame.emulator import MameEmulator
from s3a.backends.mame.locate import find_roms
from s3a.device.machine import Machine
from s3a.device.models import PSION_3A
from s3a.device.storage.disks import MemoryDisk
from s3a.device.storage.drives import Drives
from s3a.qcode import process
from s3a.qcode.compiler.procedures import compile_procedure
from s3a.qcode.timing.meter import Meter

PROGRAMS = {
    name: (Path(__file__).parent / f"programs/{name}.opl").read_text()
    for name in ("calls", "sieve", "strings")
}
EMPTY = "PROC empty:\nENDP\n"
COPIES = 20  # of every program, in the source that is translated


def cpu_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def best(action: Callable[[], object], runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        start = cpu_time()
        action()
        times.append(cpu_time() - start)
    return min(times)


def run_ours(program: bytes, timed: bool = False) -> str:
    """All of it counts, from reading the file to compiling each procedure."""
    compile_procedure.cache_clear()
    printed: list[str] = []
    machine = Machine(PSION_3A, Drives({"A": MemoryDisk({"BENCH.OPO": program})}))
    machine.console.on_print = printed.append
    process.run(machine, "A:\\BENCH.OPO", meter=Meter(PSION_3A) if timed else None)
    return "".join(printed).strip()


def run_command(template: str, **paths: Path) -> str:
    command = [word.format(**paths) for word in shlex.split(template)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def time_peer(template: str, program: bytes, folder: Path) -> float:
    path, expected = folder / "bench.opo", run_ours(program)
    path.write_bytes(program)

    def run() -> None:
        if not run_command(template, program=path).endswith(expected):
            raise click.ClickException(f"the peer does not print {expected}")

    return best(run, runs=2)


def time_rom(program: bytes) -> float:
    files = {"OPO/BENCH.OPO": program}
    launch = Launch("OPO/BENCH.OPO", files, PSION_3A, timeout=900, roms=find_roms())
    with MameEmulator(launch) as emulator:
        return emulator.elapsed


def compare_runtimes(peer: str | None, rom: bool, folder: Path) -> None:
    timers: dict[str, Callable[[bytes], float]] = {}
    if peer:
        timers["the peer"] = lambda program: time_peer(peer, program, folder)
    if rom:
        timers["a Series 3a"] = time_rom
    empty = translate(EMPTY, file="bench").data
    start_up = {name: timer(empty) for name, timer in timers.items()}
    for name, source in PROGRAMS.items():
        program = translate(source, file="bench").data
        others = {other: timer(program) - start_up[other] for other, timer in timers.items()}
        for label, timed in (name, False), (f"{name}, counting device time", True):
            ours = best(partial(run_ours, program, timed))
            ratios = [
                f"{took / ours:.0f} times {other} ({took:.2f} s)" for other, took in others.items()
            ]
            click.echo(", ".join([f"{label}: {ours * 1000:.0f} ms", *ratios]))


def long_source(copies: int) -> str:
    text = "".join(PROGRAMS.values())
    return "".join(re.sub(r"\b([a-z]{3})[a-z]*(%?:)", rf"\g<1>{n}\2", text) for n in range(copies))


def compare_translators(peer: str | None, folder: Path) -> None:
    source, longer = long_source(COPIES), long_source(10 * COPIES)
    # Runs of equal length, in turn, so that a busy machine slows both alike.
    pairs = [
        (
            best(lambda: [translate(source, file="bench").data for _ in range(10)], runs=1) / 10,
            best(partial(translate, longer, file="bench"), runs=1),
        )
        for _ in range(5)
    ]
    ours, ours_longer = map(min, zip(*pairs, strict=True))
    click.echo(f"translator: {source.count(chr(10)) / ours:,.0f} lines a second")
    click.echo(f"ten times the source: {ours_longer / ours:.1f} times the time")
    if peer:
        paths, times = {"source": folder / "bench.opl", "program": folder / "bench.opo"}, []
        for text in EMPTY, source:
            paths["source"].write_text(text)
            times.append(best(lambda: run_command(peer, **paths)))
        click.echo(f"translator: {(times[1] - times[0]) / ours:.1f} times the peer")


def time_first_picture(folder: Path) -> None:
    source = folder / "hello.opl"
    source.write_text('PROC hello:\nPRINT "Hello" :GET\nENDP\n')
    command = shlex.quote(str(Path(sys.executable).with_name("s3a")))
    command += " preview {source} -o {picture}"
    took = best(lambda: run_command(command, source=source, picture=folder / "hello.png"), runs=5)
    click.echo(f"from the command to its first PNG: {took:.2f} s")


@click.command(help=__doc__)
@click.option("--peer", help="A command that runs {program}.")
@click.option("--peer-translator", help="A command that translates {source} to {program}.")
@click.option("--rom", is_flag=True, help="Time the real ROM too, in emulated seconds.")
def main(peer: str | None, peer_translator: str | None, rom: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        compare_runtimes(peer, rom, Path(folder))
        compare_translators(peer_translator, Path(folder))
        time_first_picture(Path(folder))


if __name__ == "__main__":
    main()
