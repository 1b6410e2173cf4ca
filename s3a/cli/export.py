from pathlib import Path

import click

from s3a.cli import _options as options


@click.command()
@click.argument("app")
@click.option("-o", "--output", type=options.PATH, help="The OPL file to write.")
@click.option("--dump-ir", is_flag=True, help="Print the program after each pass of the exporter.")
@options.force
def command(app: str, output: Path | None, dump_ir: bool, force: bool) -> None:
    """Write an app's Python out as OPL.

    The icon, the data file and any further modules go beside it.

    \b
    Example:
      s3a export bangkok -o BANGKOK.OPL
    """
    from s3a.build.exports import export_app, show_passes
    from s3a.build.manifest import load_app

    if not output and not dump_ir:
        raise click.UsageError("Missing option '-o' / '--output'.")
    loaded = load_app(app)
    if dump_ir:
        show_passes(loaded, click.echo)
    for path in export_app(loaded, output, force) if output else ():
        click.echo(path)
