from pathlib import Path

import click

from s3a.cli import _options as options


@click.command()
@click.argument("name", type=options.PATH)
@click.option(
    "--template",
    type=click.Choice(["game", "console", "records"], case_sensitive=False),
    default="game",
    show_default=True,
    help="A game with a picture, a font and a sound; a script that prints and asks; "
    "or a list of records in a data file.",
)
def command(name: Path, template: str) -> None:
    """Start an app of your own in the folder NAME.

    It works as it is, and has a test.

    \b
    Example:
      s3a new stars
      s3a new shopping --template records
    """
    from s3a.host import command_line
    from s3a.new.scaffold import new_app

    click.echo(f"{new_app(name, template)} is in {name}. Edit {name / 'main.py'}, and try:")
    for verb in ("s3a play", "pytest", "s3a parity", "s3a build"):
        click.echo(f"  {verb} {command_line([str(name)])}")
