from pathlib import Path

import click

from s3a.cli import _options as options


@click.command()
@click.argument("app")
@click.option("-o", "--output", type=options.PATH, required=True, help="The OPL file to write.")
@options.force
def command(app: str, output: Path, force: bool) -> None:
    """Write an app's Python out as OPL.

    The icon, the data file and any further modules go beside it.

    \b
    Example:
      s3a export bangkok -o BANGKOK.OPL
    """
    from s3a.build.exports import export_app
    from s3a.build.manifest import load_app

    for path in export_app(load_app(app), output, force):
        click.echo(path)
