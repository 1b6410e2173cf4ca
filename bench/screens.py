"""Emulated seconds on the real ROM from a key until a game's screen is whole.

Each game starts with a saved game of its most players, and the log on. A screen is whole at its
last change before the game waits again. Each is drawn for the first time since the start.
"""

from pathlib import Path
from unittest.mock import patch

import click

from s3a.backends.base import perform
from s3a.backends.mame.emulator import MameEmulator
from s3a.backends.mame.machine import Machine
from s3a.backends.start import Setup, launch_of
from s3a.backends.target import Target
from s3a.cli import _options as options
from s3a.device.models import model_named
from s3a.keyscript import load_script

GLIMPSE = 0.01  # seconds between looks at the screen
SAVES = {"bangkok": "five.sav", "sunshine": "eight.sav"}
# What is timed; the keys that lead there, and the timed key.
OPENINGS = {
    "bangkok": [("table", "2s", "Enter")],
    "sunshine": [("question", "3s", "Enter"), ("table", "", "Enter")],
}
BOUTS = {"bangkok": "Enter*3", "sunshine": "s Enter*3"}  # up to a later choice of a human
TOURS = {
    "bangkok": [
        ("move: finger", "", "Right"),
        ("move: set aside", "", "Enter"),
        ("move: take back", "", "Delete"),
        ("hint", "", "Tab"),
        ("help", "Esc", "Help"),
        ("statistics", "Esc", "Psion+t"),
    ],
    "sunshine": [
        ("move: cursor", "", "Right"),
        ("move: set aside", "", "1"),
        ("move: to a button", "", "Down"),
        ("hint", "", "h"),
        ("options", "Esc", "o"),
        ("move: in a menu", "", "Down"),
        ("help", "Esc", "Help"),
        ("standings", "Esc", "Psion+t"),
        ("statistics", "Esc", "Psion+i"),
        ("menu of the match", "Esc Psion+n Right", "Enter"),
        ("menu of the players", "Up*4 Left*2 Down*4", "Enter"),  # all eight are human now
        ("table of a new match", "", "Enter"),
    ],
}


class Watch:
    """Looks at the screen whenever the machine has run for a glimpse."""

    def __init__(self) -> None:
        self.seen: object = None
        self.changed = 0.0
        self.step_on = Machine.step

    def step(self, machine: Machine, limit: float = GLIMPSE) -> None:
        self.step_on(machine, min(limit, GLIMPSE))
        if (screen := machine.screen()) != self.seen:
            self.seen, self.changed = screen, machine.now


@click.command(help=__doc__)
@click.option("--machine", default="psion3a", show_default=True)
@click.option("--later", is_flag=True, help="Play on for a turn first, which fills the cache.")
@options.roms
def main(machine: str, later: bool, roms: Path | None) -> None:
    for game, tour in TOURS.items():
        target = Target(game)
        assert target.app
        saved = (target.app.folder / "trials" / SAVES[game]).read_bytes()
        files = {f"OPD/{game.upper()}.SAV": saved}
        setup = Setup("mame", model_named(machine), {"seed": 3}, files, timeout=600, roms=roms)
        watch = Watch()
        with (
            patch.object(Machine, "step", lambda *given, watch=watch: watch.step(*given)),
            MameEmulator(launch_of(target, setup)) as emulator,
        ):
            start = watch.changed - emulator._wait.since + emulator.elapsed
            click.echo(f"{game:<10}{'start':<20}{start:6.2f}, ready at {emulator.elapsed:.2f}")
            (first, _, first_key), *rest = tour
            for name, before, key in [
                *OPENINGS[game],
                (first, BOUTS[game] * later, first_key),
                *rest,
            ]:
                list(perform(emulator, load_script(before)))
                pressed = emulator._machine.now
                list(perform(emulator, load_script(key)))
                whole = watch.changed - pressed
                click.echo(f"{game:<10}{name:<20}{whole:6.2f}, ready at {emulator.reaction:.2f}")
            click.echo(f"{game:<10}{emulator.spare_memory:,} bytes to spare")


if __name__ == "__main__":
    main()
