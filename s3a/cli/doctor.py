"""`s3a doctor`."""

from pathlib import Path

import click

from s3a.cli import _options


@click.command()
@_options.mame
@_options.roms
def command(mame: Path | None, roms: Path | None) -> None:
    """Find MAME and the ROMs, start each machine, and say how to get what is missing.

    Exits with 0 if `--on mame` can run at least one machine.

    \b
    Example:
      s3a doctor --roms ~/psion-roms
    """
    from s3a.backends.mame.survey import survey

    found = survey(mame, roms)
    click.echo(found)
    raise SystemExit(0 if found.is_ready else 1)
