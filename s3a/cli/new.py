from pathlib import Path

import click

from s3a.cli import _options as options


@click.command()
@click.argument("name", type=options.PATH)
def command(name: Path) -> None:
    """Start an app of your own in the folder NAME.

    It works as it is, and has an icon, a picture, a font, a sound and a test.

    \b
    Example:
      s3a new stars
    """
    from s3a.host import command_line
    from s3a.new.scaffold import new_app

    click.echo(f"{new_app(name)} is in {name}. Edit {name / 'main.py'}, and try:")
    for verb in ("s3a play", "pytest", "s3a parity", "s3a build"):
        click.echo(f"  {verb} {command_line([str(name)])}")
