"""Runs the script, and ends as Python does."""

from opl_export.stdlib.primitives import run_script, type_name
from opl_export.stdlib.runtime.console import finish


def run() -> None:
    try:
        run_script()
    except SystemExit as leaving:
        _leave(leaving.code)
    except BaseException as error:
        name, message = type_name(error), str(error)
        finish(1, name + ": " + message if message else name)
    else:
        finish(0, "")


def _leave(code: object) -> None:
    if code is None:
        finish(0, "")
    elif isinstance(code, int):
        finish(code & 255, "")
    else:
        finish(1, str(code))
