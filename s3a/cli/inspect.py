"""`s3a inspect`."""

from pathlib import Path

import click

from s3a.cli import _options


@click.command()
@click.argument("file", type=_options.PATH)
def command(file: Path) -> None:
    """Say what a Psion file is and what it holds; disassemble a translated program.

    \b
    Example:
      s3a inspect dist/BANGKOK/APP/BANGKOK.OPA
    """
    from s3a.inspection import describe

    click.echo(describe(file))
