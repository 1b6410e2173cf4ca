"""Writes a small working app to start from."""

import re
import unicodedata
from importlib.resources import files
from pathlib import Path

from opl_export.language.keywords import RESERVED
from opl_export.problems import Problem
from s3a.build.scripts import BUILT_IN_APPS
from s3a.host import host_name
from s3a.output import Outputs, is_draft

_TEXTS = (".toml", ".py")


def new_app(folder: Path, template: str = "game") -> str:
    """Gives the app's name on the device, which is the folder's as far as a Psion allows."""
    letters = re.sub(r"[^A-Za-z0-9]", "", unicodedata.normalize("NFD", folder.resolve().name))
    name = letters.lstrip("0123456789")[:8].capitalize()
    if not name:
        raise Problem(f"{folder}: the app is named after its folder, which needs a letter A to Z")
    # OPL has SPACE, the machine has Time, and Windows has CON.
    if name.upper() in {*RESERVED, *BUILT_IN_APPS} or host_name(name) != name:
        name = f"My{name}"[:8]
    if folder.exists() and not all(map(is_draft, folder.iterdir())):
        raise Problem(f"{folder} is not empty: choose another name")
    outputs = Outputs()
    for file in (each for each in (files(__package__) / template).iterdir() if each.is_file()):
        data = file.read_bytes()
        if file.name.endswith(_TEXTS):
            for placeholder, own in ("Starter", name), ("starter", name.lower()):
                data = data.replace(f'"{placeholder}"'.encode(), f'"{own}"'.encode())
        outputs.write(folder / file.name, data)
    if template == "game":
        outputs.write(folder / "font.bdf", (files("s3a") / "apps/kit/pub.bdf").read_bytes())
    outputs.commit()
    return name
