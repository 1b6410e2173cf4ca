"""The `s3a` command. Each module here is one command, and imports its work only when run."""

import importlib
import io
import pkgutil
import sys
from typing import Any

import click

from opl_export.problems import Problem
from s3a.signals import ending_cleanly


class Commands(click.Group):
    """Finds each command in the module of its name, and turns bad input into one message."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        names = (module.name for module in pkgutil.iter_modules(__path__))
        return sorted(name for name in names if not name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with ending_cleanly():
                return super().invoke(ctx)
        except Problem as problem:
            click.echo(problem, err=True)
        except BrokenPipeError:
            raise  # click ends quietly when the reader has gone
        except OSError as error:
            click.echo(f"{error.filename}: {error.strerror}" if error.filename else error, err=True)
        raise click.exceptions.Exit(1)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="s3a")
def main() -> None:
    """Write a program in Python, run it on a Psion Series 3a.

    \b
    Example:
      s3a build
      s3a play bangkok
    """
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack a Psion's characters
        sys.stdout.reconfigure(errors="backslashreplace")
