"""The pytest plugin: the `psion` fixture, its marker and its options."""

import sys
from collections.abc import Iterator
from pathlib import Path

import pytest

from s3a.backends.start import BACK_ENDS
from s3a.build.manifest import MANIFEST
from s3a.testing.session import Session, start


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("psion")
    group.addoption("--psion-on", choices=BACK_ENDS, default="embedded", help="what runs the app")
    group.addoption("--psion-roms", metavar="DIR", help="use the system fonts of these ROMs")
    group.addoption("--psion-update", action="store_true", help="write the screen snapshots")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "psion(program, **settings): as for s3a.testing.start")


def pytest_collectstart(collector: pytest.Collector) -> None:
    """Every app has its `test_app` and its `main`, and Python keeps one module of each name."""
    if isinstance(collector, pytest.Module) and (app := _app_around(collector.path.parent)):
        for path in (*app.glob("*.py"), *collector.path.parent.glob("*.py")):
            file = getattr(sys.modules.get(path.stem), "__file__", None)
            if file and _app_around(Path(file).parent) not in (None, app):
                del sys.modules[path.stem]


@pytest.fixture
def psion(request: pytest.FixtureRequest) -> Iterator[Session]:
    """The app whose folder holds the test, started. `@pytest.mark.psion(...)` says otherwise."""
    option, folder = request.config.getoption, request.path.parent
    settings = {"on": option("--psion-on"), "roms": option("--psion-roms")}
    for marker in reversed(list(request.node.iter_markers("psion"))):
        settings |= dict(zip(["program"], marker.args, strict=False)) | dict(marker.kwargs)
    with start(_program(settings.pop("program", None), folder), **settings) as session:
        session.snapshots = folder / "snapshots"
        session.update_snapshots = option("--psion-update")
        yield session


def _program(named: str | Path | None, folder: Path) -> str | Path:
    if named:
        return folder / named if (folder / named).exists() else named
    if app := _app_around(folder):
        return app
    raise pytest.UsageError(
        f'no {MANIFEST} in or above {folder}: add @pytest.mark.psion("PROGRAM")'
    )


def _app_around(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if (each / MANIFEST).is_file()), None)
