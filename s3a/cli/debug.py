from pathlib import Path

import click

from s3a.cli import _options as options


@click.command()
@click.argument("program")
@click.option("--window", is_flag=True, help="Show the screen in a window, and take keys there.")
@click.option("--opl", is_flag=True, help="Step through an app's OPL, not through its Python.")
@click.option(
    "-c", "--command", "commands", multiple=True, help="A command to run first, as in pdb."
)
@options.screen
@options.machine
@options.keys
@options.seed
@options.drive
@options.encoding
@options.roms
def command(
    program: str,
    window: bool,
    opl: bool,
    commands: tuple[str, ...],
    screen: str | None,
    machine: str | None,
    keys: str,
    seed: int | None,
    drives: tuple[str, ...],
    encoding: str,
    roms: Path | None,
) -> None:
    """Step through a script, an app or an OPL source, with pdb's commands.

    It stops before the first line, at breakpoints, and at a fault. `help` lists the commands.

    \b
    Example:
      s3a debug hangman.py --window -c "break guess" -c continue
    """
    from s3a.backends.start import Setup
    from s3a.backends.target import Target
    from s3a.debugger.run import debug
    from s3a.device.models import choose_model
    from s3a.keyscript import read_script

    model, mounts = choose_model(screen, machine), options.chosen_mounts(drives)
    steps, seed = read_script(keys, seed=seed)
    setup = Setup(
        "embedded", model, None if seed is None else {"seed": seed}, {}, mounts, roms=roms
    )
    if not debug(Target(program, encoding), setup, steps, commands, opl, window):
        raise click.exceptions.Exit(1)
