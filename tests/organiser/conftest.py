import textwrap

import pytest


@pytest.fixture
def app(tmp_path):
    """Writes an app called Try, whose `main` has this body."""

    def write(body, before="", settings="", opl="", format=2):
        if opl:
            (tmp_path / "own.opl").write_text(textwrap.dedent(opl), "utf-8")
            settings += '\nopl = ["own.opl"]'
        if format == 1:
            from tests.tour import TOUR

            settings += f"\nicon = '{TOUR / 'icon.png'}'"
        (tmp_path / "app.toml").write_text(f'format = {format}\nname = "Try"\n{settings}', "utf-8")
        head = (
            "from dataclasses import dataclass\nfrom s3a import Psion, PsionError, opl_procedure\n"
        )
        head += "from s3a import Records, ScrollingList\n" * (format == 2)
        main = textwrap.indent(textwrap.dedent(body), "    ")
        text = f"{head}{textwrap.dedent(before)}\ndef main(psion: Psion) -> None:\n{main}"
        (tmp_path / "main.py").write_text(text, "utf-8")
        return tmp_path

    return write
