from pathlib import Path

import click

from s3a.cli import _options as options


@click.command()
@click.argument("program")
@click.option("-o", "--output", type=options.PATH, required=True, help="F.png, F.gif or a folder.")
@click.option(
    "--on",
    type=click.Choice(["reference", "embedded", "mame"]),
    default="embedded",
    show_default=True,
    help="What runs the program.",
)
@options.screen
@options.machine
@options.keys
@options.seed
@options.scale
@options.force
@options.drive
@options.encoding
@options.timeout
@options.mame
@options.roms
def command(
    program: str,
    output: Path,
    on: str,
    screen: str | None,
    machine: str | None,
    keys: str,
    seed: int | None,
    scale: int,
    force: bool,
    drives: tuple[str, ...],
    encoding: str,
    timeout: float,
    mame: Path | None,
    roms: Path | None,
) -> None:
    """Take pictures of a program's screen.

    A .png shows the screen after the keys, and a .gif the whole run. A folder gets every screen
    that the app names (with --keys, the screen after each key) and a contact sheet.

    \b
    Example:
      s3a preview bangkok --screen 480x160 --keys "Enter*3" --scale 2 -o table.png
    """
    from s3a.backends.preview import preview
    from s3a.backends.start import Setup
    from s3a.backends.target import Target
    from s3a.device.models import choose_model
    from s3a.keyscript import read_script

    model, mounts = choose_model(screen, machine), options.chosen_mounts(drives)
    steps, seed = read_script(keys, seed=seed)
    seeded = None if seed is None else {"seed": seed}
    setup = Setup(on, model, seeded, mounts=mounts, timeout=timeout, mame=mame, roms=roms)
    for path in preview(Target(program, encoding), setup, steps, scale, output, force):
        click.echo(path)
