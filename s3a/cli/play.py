import math
from pathlib import Path

import click

from s3a.cli import _options as options


@click.command()
@click.argument("program")
@click.option(
    "--on",
    type=click.Choice(["reference", "embedded", "mame"]),
    default="embedded",
    show_default=True,
    help="What runs the program. MAME opens a window of its own.",
)
@options.screen
@options.machine
@options.seed
@click.option("--scale", type=click.IntRange(1, 16), help="The size of a pixel at the start.")
@click.option("--record", type=options.PATH, help="Write what you play to this key script.")
@click.option("--fast", is_flag=True, help="Let work take no time. Pauses and sounds keep theirs.")
@click.option(
    "--speed",
    type=click.FloatRange(0.1, 1000),
    default=1,
    help="Fast-forward: let all time pass so many times as quickly.",
)
@click.option("--mute", is_flag=True, help="Make no sound.")
@click.option("--full-screen", is_flag=True, help="Fill the display.")
@click.option("--watch", is_flag=True, help="Start again whenever a source or asset is saved.")
@click.option("--replay", is_flag=True, help="As --watch, and press the keys so far again.")
@options.drive
@options.encoding
@options.mame
@options.roms
def command(
    program: str,
    on: str,
    screen: str | None,
    machine: str | None,
    seed: int | None,
    scale: int | None,
    record: Path | None,
    fast: bool,
    speed: float,
    mute: bool,
    full_screen: bool,
    watch: bool,
    replay: bool,
    drives: tuple[str, ...],
    encoding: str,
    mame: Path | None,
    roms: Path | None,
) -> None:
    """Play an app, an OPL, OPO or OPA file, or a ZIP or folder, in a window.

    The program runs at the machine's speed, and the window lists the keys. Closing it lets a game
    save, and the next play goes on from there.

    \b
    Example:
      s3a play bangkok --screen 480x160
    """
    from s3a.backends.start import Setup
    from s3a.backends.target import Target
    from s3a.device.models import choose_model
    from s3a.window.play import Play, need_pygame, play_in_mame

    if math.isnan(speed):
        raise click.BadParameter("nan is no speed", param_hint="--speed")
    ours = {"--record": record, "--fast": fast, "--speed": speed != 1, "--full-screen": full_screen}
    ours |= {"--watch": watch, "--replay": replay}
    for option, is_given in ours.items():
        if on == "mame" and is_given:
            raise click.UsageError(f"{option} needs our own window: leave out --on mame")
    model, mounts = choose_model(screen, machine), options.chosen_mounts(drives)
    if record and (watch or replay):
        raise click.UsageError("--record is for one play: leave out --watch and --replay")
    if replay and mounts:
        raise click.UsageError("--replay would change your folder again: leave out --drive")
    setup = Setup(on, model, mounts=mounts, mame=mame, roms=roms)
    if on == "mame":
        play_in_mame(Target(program, encoding), setup, seed, scale, mute)
    elif watch or replay:
        need_pygame()
        from s3a.window.switches import Switches
        from s3a.window.watch import WatchingDesktop

        switches = Switches(speed, fast, mute, full_screen)
        WatchingDesktop(program, encoding, setup, seed, replay, scale, switches).loop()
    else:
        play = Play(Target(program, encoding), setup, seed, record)
        play.in_window(scale, speed=speed, fast=fast, mute=mute, full_screen=full_screen)
