from opl_export.translator import translate
from s3a.backends.base import Launch
from s3a.device.input.keys import parse_key
from s3a.device.models import PSION_3A


def launch_of(body, model=PSION_3A, *, app=False, path=None, files=None, **options):
    """A launch of one OPL procedure."""
    heading = "APP Trial\nTYPE $1000\nENDA\n" if app else ""
    path = path or ("APP/T.OPA" if app else "OPO/T.OPO")
    data = translate(f"{heading}PROC main:\n{body}\nENDP\n", file="T.OPL").data
    return Launch(path, {path: data, **(files or {})}, model, **{"timeout": 15, **options})


def press(emulator, keys):
    for key in keys.split():
        emulator.press(parse_key(key))
