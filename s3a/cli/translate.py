"""`s3a translate`."""

from pathlib import Path

import click

from s3a.cli import _options


@click.command()
@click.argument("source", type=_options.PATH)
@click.option(
    "-o",
    "--output",
    type=_options.PATH,
    help="The file to write.  [default: SOURCE with .OPO, or .OPA for an application]",
)
@click.option(
    "--source-name",
    metavar="NAME",
    help="The name stored in the header.  [default: LOC::A:\\OPL\\SOURCE.OPL]",
)
@_options.encoding
@_options.force
def command(
    source: Path, output: Path | None, source_name: str | None, encoding: str, force: bool
) -> None:
    """Translate OPL source to an OPO or OPA file, as a Series 3a would.

    \b
    Example:
      s3a translate HELLO.OPL -o HELLO.OPO
    """
    from opl_export.translator import translate_file
    from s3a.build.translations import write_translation

    translation = translate_file(source, encoding=encoding, source_name=source_name)
    write_translation(translation, source, output, force)
