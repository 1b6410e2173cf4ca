"""The apps that between them call every method of Psion."""

import shutil
import textwrap
from pathlib import Path

ROOT = Path(__file__).parents[1]
TOUR = ROOT / "fixtures/apps/tour"
ORGANISER = ROOT / "fixtures/apps/organiser"


def copy_of_tour(folder, file="main.py", old="", new=""):
    """A copy that works from anywhere, with one change."""
    app = Path(shutil.copytree(TOUR, folder / "my tour é"))
    edit(app / "app.toml", "../../..", ROOT.as_posix())
    edit(app / file, old, new)
    return app


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def app(folder, body, before="", settings=""):
    """A small app with this body of `main`."""
    shutil.copy(TOUR / "icon.png", folder)
    (folder / "app.toml").write_text(f'format = 1\nname = "Try"\nicon = "icon.png"\n{settings}')
    main = textwrap.indent(textwrap.dedent(body), "    ")
    head = f"from s3a import Psion, PsionError, opl\n{textwrap.dedent(before)}"
    (folder / "main.py").write_text(f"{head}\ndef main(psion: Psion) -> None:\n{main}", "utf-8")
    return folder
