"""What a command is to run: an app, or a program in a file."""

from functools import cached_property
from pathlib import Path

from opl_export.problems import Problem
from s3a.build.manifest import MANIFEST, App, is_python, load_app
from s3a.build.program import Program

_PROGRAM_SUFFIXES = (".OPL", ".OPO", ".OPA", ".SSD")


class Target:
    """Builds no sooner than it must, so the reference runs even what cannot be exported yet."""

    def __init__(self, given: str | Path, encoding: str = "utf-8", cached: bool = True) -> None:
        self.given, self.encoding, self._cached = str(given), encoding, cached
        path = Path(given)
        is_file = path.is_file() or (path.suffix.upper() in _PROGRAM_SUFFIXES and not path.is_dir())
        is_app = not is_file or path.name == MANIFEST or is_python(path)
        self._app = load_app(given) if is_app else None

    @property
    def is_app(self) -> bool:
        return self._app is not None

    @property
    def is_script(self) -> bool:
        return self._app is not None and self._app.is_script

    @property
    def is_application(self) -> bool:
        """An OPA, ours or not: the System screen asks it to close, where it just stops an OPO."""
        return self.is_app or self.program.entry.endswith(".OPA")

    @property
    def app(self) -> App:
        if self._app is None:
            raise Problem(f"{self.given} is a file: this needs a Python script or app")
        return self._app

    @property
    def name(self) -> str:
        return self._app.name.upper() if self._app else self.program.name

    @cached_property
    def assets(self) -> dict[str, bytes]:
        from s3a.build.assets import asset_files

        return asset_files(self.app)

    @cached_property
    def program(self) -> Program:
        if self._app:
            from s3a.build.apps import build_app

            return build_app(self._app, self._cached)
        from s3a.build.foreign import load_program

        return load_program(Path(self.given), self.encoding)
