import textwrap

import pytest

from tools.compare_exporter import load

START = """from dataclasses import dataclass, field
from typing import Annotated
from opl_export.portable import Capacity, Long, OnDisk, Psion, PsionError
"""


@pytest.fixture
def app(tmp_path):
    """Makes a `main` of some statements, in which `z` is 0, though the exporter cannot know."""

    def main_of(body, module=""):
        head = 'def main(psion: Psion) -> None:\n    z: int = psion.option("z")\n'
        body = textwrap.indent(textwrap.dedent(body), "    ")
        return load(START + textwrap.dedent(module) + head + body + "\n", tmp_path)

    return main_of


@pytest.fixture(autouse=True)
def verify_after_every_pass(monkeypatch):
    monkeypatch.setenv("S3A_VERIFY_IR", "1")
