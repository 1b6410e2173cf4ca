"""Runs a script on CPython, with the simulated machine behind its console and its files."""

from collections.abc import Callable
from functools import partial

# Imported before a machine is bound, so that their variables are globals.
import opl_export.portable.clock  # noqa: F401
from opl_export.language import charset
from opl_export.portable import Psion
from opl_export.problems import Problem
from opl_export.stdlib.runtime import console
from s3a.backends.base import ProgramError
from s3a.backends.reference import run_reference
from s3a.backends.scripts.library import script_modules
from s3a.backends.scripts.streams import DeviceLimit
from s3a.build.assets import app_facts
from s3a.build.manifest import App
from s3a.device.machine import Machine
from s3a.device.storage.drives import Drives
from s3a.stacks.tracebacks import python_frames, written


def run_script(app: App, report: Callable[[str], None], machine: Machine) -> None:
    """`report` gets the file and line of an uncaught exception, as Python's traceback has them."""
    run_reference(partial(_main, app, report, machine.drives), app_facts(app), machine)


def _main(app: App, report: Callable[[str], None], drives: Drives, psion: Psion) -> None:
    status, message = 0, ""
    try:
        module = script_modules(app.main, drives).run("__main__", app.main)
        if app.calls_main:
            module.main(psion)
    except SystemExit as request:
        if request.code is None or isinstance(request.code, int):
            status = int(request.code or 0)
        else:
            status, message = 1, str(request.code)
    except DeviceLimit as limit:
        raise ProgramError(f"{written(python_frames(limit, app.folder))}{limit}") from None
    except Problem:
        raise
    except (Exception, KeyboardInterrupt) as error:
        status, message = 1, ": ".join(filter(None, (type(error).__name__, str(error))))
        report(written(python_frames(error, app.folder)))
    shown = "".join(each if each in charset.CHARACTERS else "?" for each in message)
    console.finish(status, charset.encode(shown).decode("cp850"))
