from pathlib import Path

import click

from s3a.cli import _options as options


@click.command()
@click.argument("apps", nargs=-1)
@click.option(
    "-o", "--output", type=options.PATH, default="dist", show_default=True, help="Where it goes."
)
@options.force
def command(apps: tuple[str, ...], output: Path, force: bool) -> None:
    """Build apps for the Psion: by default, both games.

    Each gets a folder laid out as on the device, a ZIP of it, and a disk image for MAME.

    \b
    Example:
      s3a build bangkok path/to/myapp -o dist
    """
    from s3a.build.apps import build_apps
    from s3a.build.manifest import bundled_apps, load_app
    from s3a.build.package import write_packages
    from s3a.build.sizes import measure
    from s3a.build.warnings import warnings_of

    chosen = [load_app(name) for name in apps or bundled_apps()]
    programs = build_apps(chosen)
    for app, program in zip(chosen, programs, strict=True):
        click.echo(f"{app.name}, in bytes")
        for size in measure(program, app.cache):
            click.echo(f"  {size}")
        for warning in warnings_of(app, program):
            click.echo(warning, err=True)
    for path in write_packages(programs, output, force):
        click.echo(path)
