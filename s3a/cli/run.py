import io
import sys
from functools import partial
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
    help="What runs the program.",
)
@click.option("--screenshot", type=options.PATH, help="Write the last screen to this PNG file.")
@click.option("--trace", is_flag=True, help="Show what an app gives to psion.trace().")
@options.screen
@options.machine
@options.keys
@options.seed
@options.drive
@options.file
@options.encoding
@options.timeout
@options.mame
@options.roms
def command(
    program: str,
    on: str,
    screenshot: Path | None,
    trace: bool,
    screen: str | None,
    machine: str | None,
    keys: str,
    seed: int | None,
    drives: tuple[str, ...],
    files: tuple[str, ...],
    encoding: str,
    timeout: float,
    mame: Path | None,
    roms: Path | None,
) -> None:
    """Run a script, an app, an OPL, OPO or OPA file, or a ZIP or folder, with no window.

    PRINT goes to standard output, and an OPL error gives a non-zero exit. The run also ends,
    without an error, when the program wants a key and the script has none left.
    A Python script has standard input, output and error, and its own exit status.

    \b
    Example:
      s3a run hangman.py --seed 1 < answers.txt
      s3a run hello.opl --keys "y Enter" --drive A=data --screenshot last.png
    """
    from s3a.backends.headless import run_headless
    from s3a.backends.start import Setup
    from s3a.backends.target import Target
    from s3a.device.models import choose_model
    from s3a.keyscript import read_script

    model, mounts = choose_model(screen, machine), options.chosen_mounts(drives)
    steps, seed = read_script(keys, seed=seed)
    seeded = None if seed is None else {"seed": seed}
    setup = Setup(
        on,
        model,
        seeded,
        options.chosen_files(files),
        mounts,
        timeout=timeout,
        mame=mame,
        roms=roms,
    )
    target = Target(program, encoding)
    tell = (lambda event: click.echo(f"trace: {event}", err=True)) if trace else None
    if target.is_script:
        from s3a.backends.scripts.piped import Streams, run_piped

        streams = Streams(sys.stdin or io.StringIO(), sys.stdout, sys.stderr)
        status = run_piped(target, setup, streams, steps, screenshot, trace=tell)
        if status:
            raise click.exceptions.Exit(status)
        has_ended = status is not None
    else:
        has_ended = run_headless(target, setup, steps, partial(print, end=""), screenshot, tell)
    if not has_ended:
        click.echo("Stopped: the program waits for a key, and there are no more.", err=True)
