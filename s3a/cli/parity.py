import sys
from contextlib import closing
from pathlib import Path

import click

from s3a.cli import _options as options


@click.command()
@click.argument("apps", nargs=-1)
@click.option(
    "--on",
    type=click.Choice(["embedded", "mame", "recorded"]),
    default="embedded",
    show_default=True,
    help="What runs the build: our emulator, the real ROM, or a recording of the ROM.",
)
@click.option(
    "--machine",
    "machines",
    metavar="NAME",
    multiple=True,
    default=["psion3a", "siena"],
    show_default=True,
    help="Repeat it for several.",
)
@click.option("--games", type=click.IntRange(1, 10**6), help="How many games each batch plays.")
@click.option("--only", metavar="NAME", multiple=True, help="Just this batch or trial of app.toml.")
@click.option("--record", is_flag=True, help="With --on mame: keep the runs for --on recorded.")
@click.option(
    "--strict", is_flag=True, help="With --on recorded: fail if the ROM has not seen this build."
)
@click.option(
    "--failures",
    type=options.PATH,
    default="parity-failures",
    show_default=True,
    help="The folder for pictures of a difference.",
)
@options.seed
@options.keys
@options.encoding
@options.timeout
@options.mame
@options.roms
def command(
    apps: tuple[str, ...],
    on: str,
    machines: tuple[str, ...],
    games: int | None,
    only: tuple[str, ...],
    record: bool,
    strict: bool,
    failures: Path,
    seed: int | None,
    keys: str,
    encoding: str,
    timeout: float,
    mame: Path | None,
    roms: Path | None,
) -> None:
    """Check that a build does just what its Python does.

    Compares events and frames, by default for both games, and exits with 0 only if all agree.
    Given an OPL, OPO or OPA file and --on mame, it compares our emulator with the ROM.

    \b
    Example:
      s3a parity bangkok --on mame --machine siena --games 20
    """
    from s3a.backends.start import Setup
    from s3a.backends.target import Target
    from s3a.build.manifest import bundled_apps
    from s3a.device.models import model_named
    from s3a.keyscript import read_script
    from s3a.parity.check import Check, Choice

    if record and (on != "mame" or only or keys):
        raise click.UsageError("--record needs --on mame and every run: no --only, no --keys")
    if strict and on != "recorded":
        raise click.UsageError("--strict needs --on recorded")
    steps, seed = read_script(keys, seed=seed)
    choice = Choice(games, seed, only, steps)
    models = [model_named(name) for name in machines]
    targets = [Target(app, encoding, cached=False) for app in apps or bundled_apps()]
    if record and not all(target.is_app for target in targets):
        raise click.UsageError("--record needs an app: a recording is kept in its folder")
    for target in targets:
        for model in models:
            setup = Setup(on, model, timeout=timeout, mame=mame, roms=roms)
            check = Check(target, setup, choice, failures, strict)
            with (
                closing(check.run()) as runs,
                click.progressbar(
                    runs,
                    len(check.cases),
                    check.title,
                    hidden=not sys.stderr.isatty(),
                    file=sys.stderr,
                ) as cases,
            ):
                list(cases)
            click.echo(check.summary())
            if record:
                click.echo(check.record())
