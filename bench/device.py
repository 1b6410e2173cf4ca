"""How fast an app answers on the real ROM, in emulated time, and how much memory it leaves.

    python bench/device.py bangkok --only master

It plays the app's trials with the log on, which only adds to the times. A key's time runs from
its going down until the app waits again, so it includes whatever the key sets going. A tick is
the work of one tenth of the timer, averaged over each wait of a second or more.
"""

from collections import defaultdict
from pathlib import Path
from statistics import median

import click

from s3a.backends.base import Status, perform
from s3a.backends.mame.emulator import MameEmulator
from s3a.backends.start import Setup, launch_of
from s3a.backends.target import Target
from s3a.cli import _options as options
from s3a.device.models import model_named
from s3a.keyscript import Press, Wait, load_script
from s3a.parity.cases import choose_cases, options_of


@click.command(help=__doc__)
@click.argument("app")
@click.option("--machine", default="psion3a", show_default=True)
@click.option("--only", multiple=True, help="Just this trial.")
@click.option("--each", is_flag=True, help="List every key.")
@options.keys
@options.seed
@options.roms
def main(
    app: str,
    machine: str,
    only: tuple[str, ...],
    each: bool,
    keys: str,
    seed: int | None,
    roms: Path | None,
) -> None:
    target, model = Target(app), model_named(machine)
    times, spare = defaultdict(list), {}
    for case in choose_cases(target, seed=seed, only=only, steps=load_script(keys)):
        if case.games:
            continue
        setup = Setup("mame", model, options_of(case), case.files, timeout=600, roms=roms)
        with MameEmulator(launch_of(target, setup)) as emulator:
            times["start"].append(emulator.elapsed)
            before, was_ticking = emulator.status, emulator.may_go_on
            for step in perform(emulator, case.steps):
                on_own_screens = before is emulator.status is Status.KEY
                if isinstance(step, Press) and not step.hold and on_own_screens:
                    times[str(step)].append(emulator.reaction)
                ticked = on_own_screens and was_ticking and emulator.may_go_on
                if isinstance(step, Wait) and step.seconds >= 1 and ticked:
                    times["tick"].append(emulator.reaction / (10 * step.seconds))
                if each:
                    click.echo(f"{case.name}: {step} {emulator.reaction:.3f} s")
                before, was_ticking = emulator.status, emulator.may_go_on
            spare[case.name] = emulator.spare_memory
    click.echo(f"{'seconds':<10}{'count':>6}{'least':>8}{'median':>8}{'most':>8}")
    for name, each_time in times.items():
        figures = (min(each_time), median(each_time), max(each_time))
        click.echo(f"{name:<10}{len(each_time):>6}" + "".join(f"{time:>8.3f}" for time in figures))
    tightest = min(spare, key=spare.__getitem__)
    click.echo(f"memory to spare: {spare[tightest]:,} bytes at the least, in {tightest}")


if __name__ == "__main__":
    main()
