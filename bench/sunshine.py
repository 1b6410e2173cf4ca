"""An hour of Sunshine's Demo on the real ROM, with eight players in French, and its memory."""

from pathlib import Path

import click

from s3a.backends.base import perform
from s3a.backends.control import read_log
from s3a.backends.mame.emulator import MameEmulator
from s3a.backends.start import Setup, launch_of
from s3a.backends.target import Target
from s3a.cli import _options as options
from s3a.device.models import model_named
from s3a.keyscript import load_script

FRENCH_DEMO = "Enter Down Left Down Left Up*2 Enter Down*2 Left*2 Down*3 Enter"


@click.command(help=__doc__)
@click.option("--machine", default="psion3a", show_default=True)
@click.option("--minutes", type=click.IntRange(5), default=60, show_default=True)
@options.roms
def main(machine: str, minutes: int, roms: Path | None) -> None:
    setup = Setup("mame", model_named(machine), {"seed": 3}, {}, timeout=600, roms=roms)
    with MameEmulator(launch_of(Target("sunshine"), setup)) as emulator:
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
