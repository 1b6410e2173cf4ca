import io
import sys
from dataclasses import replace
from pathlib import Path

import click

from opl_export.problems import Problem
from s3a.cli import _options as options

_PROGRAMS = ".PY", ".TOML", ".OPL", ".OPO", ".OPA", ".SSD", ".ZIP"


@click.command()
@click.argument("program")
@click.option("--json", "as_json", is_flag=True, help="Print every figure as JSON.")
@click.option("-o", "--output", type=options.PATH, help="Write folded stacks, for a flame graph.")
@click.option(
    "--top", type=click.IntRange(1), default=10, show_default=True, help="Rows in each table."
)
@click.option(
    "--run",
    "run_name",
    metavar="NAME",
    help="Begin with this screen or trial of app.toml: its files, seed, options and keys.",
)
@click.option("--opl", is_flag=True, help="Show an app's procedures and OPL, not its Python.")
@click.option(
    "--on",
    type=click.Choice(["embedded"]),
    expose_value=False,
    help="Only our emulator counts device time.",
)
@click.option("--screenshot", type=options.PATH, help="Write the last screen to this PNG file.")
@options.screen
@options.machine
@options.keys
@options.seed
@options.drive
@options.file
@options.encoding
@options.timeout
@options.roms
def command(
    program: str,
    as_json: bool,
    output: Path | None,
    top: int,
    run_name: str | None,
    opl: bool,
    screenshot: Path | None,
    screen: str | None,
    machine: str | None,
    keys: str,
    seed: int | None,
    drives: tuple[str, ...],
    files: tuple[str, ...],
    encoding: str,
    timeout: float,
    roms: Path | None,
) -> None:
    """Show how long a program would take on a Psion, and where its time and memory go.

    It runs as with `s3a run`, but what it prints is not shown. A Python script takes its answers
    from standard input. The times are estimates of the real ROM's in MAME.

    \b
    Example:
      s3a profile bangkok --machine psion3a --keys "Enter*4 Space"
      s3a profile hangman.py --seed 1 -o hangman.folded < answers.txt
    """
    from s3a.backends.headless import check_screenshot
    from s3a.backends.start import Setup
    from s3a.backends.target import Target
    from s3a.device.models import choose_model
    from s3a.formats.pictures import png
    from s3a.keyscript import read_script
    from s3a.output import Outputs
    from s3a.parity.cases import options_of, scene_named
    from s3a.profiling import report
    from s3a.profiling.run import plan_answers, plan_keys, profile

    check_screenshot(screenshot)
    model, mounts = choose_model(screen, machine), options.chosen_mounts(drives)
    steps, seed = read_script(keys, seed=seed)
    seeded = None if seed is None else {"seed": seed}
    setup = Setup(
        "embedded", model, seeded, options.chosen_files(files), mounts, timeout=timeout, roms=roms
    )
    target = Target(program, encoding)
    if output and output.suffix.upper() in _PROGRAMS:
        raise Problem(f"{output} has the name of a program: -o takes one such as out.folded")
    if run_name is not None:
        scene = scene_named(target, run_name)
        numbers = options_of(scene) | (seeded or {})
        setup = replace(setup, options=numbers, files={**scene.files, **setup.files})
        steps = (*scene.steps, *steps)
    if target.is_script and not steps:
        plan = plan_answers(target, setup, sys.stdin or io.StringIO())
    else:
        plan = plan_keys(setup, steps)
    result, last_screen, fault = profile(target, plan, opl)
    outputs = Outputs()
    if output:
        outputs.write(output, report.as_stacks(result).encode())
    if screenshot:
        outputs.write(screenshot, png(last_screen))
    outputs.commit()
    click.echo(report.as_json(result) if as_json else report.as_text(result, top))
    if fault:
        raise fault
