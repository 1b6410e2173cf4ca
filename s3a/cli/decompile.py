"""`s3a decompile`."""

from pathlib import Path

import click

from s3a.cli import _options


@click.command()
@click.argument("program", type=_options.PATH)
@click.option(
    "-o", "--output", type=_options.PATH, help="The file to write.  [default: PROGRAM with .OPL]"
)
@click.option(
    "--encoding",
    type=click.Choice(["utf-8", "cp850"], case_sensitive=False),
    default="utf-8",
    help="Of the source: cp850, with CRLF, if it is to go to a Psion.",
)
@_options.force
def command(program: Path, output: Path | None, encoding: str, force: bool) -> None:
    """Turn an OPO or OPA file back into OPL source, with its icon beside it.

    \b
    Example:
      s3a decompile GAME.OPA -o GAME.OPL
      s3a decompile games.zip:CHESS
    """
    from s3a.build.decompilations import write_decompilation

    for note in write_decompilation(program, output, encoding, force):
        click.echo(f"{program}: {note}", err=True)
