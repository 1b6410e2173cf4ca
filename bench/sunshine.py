"""Sunshine on the real ROM, in emulated time.

python bench/sunshine.py answers    when the screen first changes after a key, and when it is done
python bench/sunshine.py demo       an hour of Demo with eight players in French, and its memory
"""

from pathlib import Path

import click

from s3a.backends.base import perform
from s3a.backends.control import read_log
from s3a.backends.mame.emulator import MameEmulator
from s3a.backends.start import Setup, launch_of
from s3a.backends.target import Target
from s3a.cli import _options as options
from s3a.device.models import model_named
from s3a.keyscript import Press, load_script

TOUR = """Enter Up Down Enter Down Right Left Down Right Left Up*2 Enter Enter Enter 3s
Right Right 1 1 Down Right Right Enter h Esc o Down Right Esc Help Right Esc Esc Esc Psion+t Esc"""
FRENCH_DEMO = "Enter Down Left Down Left Up*2 Enter Down*2 Left*2 Down*3 Enter"
GLIMPSE = 0.01  # seconds between looks at the screen

machine_option = click.option("--machine", default="psion3a", show_default=True)


def started(machine: str, roms: Path | None) -> MameEmulator:
    setup = Setup("mame", model_named(machine), {"seed": 3}, {}, timeout=600, roms=roms)
    return MameEmulator(launch_of(Target("sunshine"), setup))


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@machine_option
@options.roms
def answers(machine: str, roms: Path | None) -> None:
    with started(machine, roms) as emulator:
        click.echo(f"the title waits for a key after {emulator.elapsed:.2f} s")
        hardware = emulator._machine
        step_on = hardware.step
        changes: list[float] = []

        def step_and_look(limit: float = GLIMPSE) -> None:
            step_on(min(limit, GLIMPSE))
            if not changes and hardware.screen() != before:
                changes.append(hardware.now)

        hardware.step = step_and_look  # type: ignore[method-assign]
        click.echo(f"{'key':<10}{'first':>8}{'done':>8}")
        for step in load_script(TOUR):
            before, start = hardware.screen(), hardware.now
            changes.clear()
            list(perform(emulator, [step]))
            if isinstance(step, Press):
                click.echo(f"{step!s:<10}{changes[0] - start:>8.2f}{emulator.reaction:>8.2f}")


@main.command()
@machine_option
@click.option("--minutes", default=60, show_default=True)
@options.roms
def demo(machine: str, minutes: int, roms: Path | None) -> None:
    with started(machine, roms) as emulator:
        list(perform(emulator, load_script(FRENCH_DEMO)))
        for mark in range(5, minutes + 1, 5):
            while emulator.elapsed < 60 * mark:
                emulator.wait(5)
            click.echo(f"after {mark} minutes: {emulator.spare_memory:,} bytes to spare")
        events = read_log(emulator.files(), "SUNSHINE")
        matches = sum(event.startswith("match") for event in events)
        click.echo(f"{len(events):,} events in {matches} matches")


if __name__ == "__main__":
    main()
