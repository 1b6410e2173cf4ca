"""The control file that turns on an app's trace mode, and the log that the app then writes."""

from collections.abc import Mapping

from opl_export.portable.trial import NO_LOG
from opl_export.problems import Problem
from s3a.backends.scripts.transcript import events, records

VERSION = 1
CAPACITY = 127


def control_path(app: str) -> str:
    return f"OPD/{app.upper()}.CTL"


def log_path(app: str) -> str:
    return f"OPD/{app.upper()}.LOG"


def write_control(options: Mapping[str, int], traced: bool = True) -> bytes:
    for name, value in options.items():
        if not (name.isascii() and name.isidentifier()):
            raise Problem(f"{name!r} cannot be an option: use letters, digits and _")
        if not -(2**31) < value < 2**31 or (name == "seed" and value < 0):
            raise Problem(f"{name} = {value} is out of range: the device has 32 bits")
    line = " ".join(f"{name}={value}" for name, value in {"s3a": VERSION, **options}.items())
    if len(line) > CAPACITY:
        raise Problem(f"too many options: the control file holds {CAPACITY} characters")
    return f"{line}{'' if traced else f' {NO_LOG}=1'}\r\n".encode("ascii")


def read_log(files: Mapping[str, bytes], app: str) -> list[str]:
    return list(events(records(files.get(log_path(app), b""))))
