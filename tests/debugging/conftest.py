import textwrap
from pathlib import Path

import pytest

from s3a.build.manifest import DEFAULT_ICON


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, code):
        Path(name).write_text(textwrap.dedent(code).lstrip(), "utf-8")
        return name

    return write


@pytest.fixture
def static_app(write):
    def static_app(code):
        Path("icon.png").write_bytes(DEFAULT_ICON.read_bytes())
        write("app.toml", 'format = 1\nname = "Test"\nicon = "icon.png"\n')
        return write("main.py", code)

    return static_app
