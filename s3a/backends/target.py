"""What a command is to run: an app, or a program in a file, a ZIP or a folder."""

from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from opl_export.problems import Problem, TooLarge
from s3a.build.foreign import load_program, split_choice
from s3a.build.manifest import MANIFEST, App, bundled_apps, is_python, load_app
from s3a.build.program import Program

_PROGRAM_SUFFIXES = (".OPL", ".OPO", ".OPA", ".APP", ".SSD", ".ZIP")


class Target:
    """Builds no sooner than it must, so the reference runs even what cannot be exported yet."""

    def __init__(self, given: str | Path, encoding: str = "utf-8", cached: bool = True) -> None:
        self.given, self.encoding, self._cached = str(given), encoding, cached
        self._path, self._choice = split_choice(given)
        self._app = load_app(given) if _names_app(self._path) else None

    @property
    def is_app(self) -> bool:
        return self._app is not None

    @property
    def is_script(self) -> bool:
        return self._app is not None and self._app.is_script

    @property
    def is_application(self) -> bool:
        """An OPA, ours or not: the System screen asks it to close, where it just stops an OPO."""
        return self.is_app or self.program.entry.endswith((".OPA", ".APP"))

    @property
    def app(self) -> App:
        if self._app is None:
            raise Problem(f"{self.given} is a file: this needs a Python script or app")
        return self._app

    @property
    def name(self) -> str:
        return self._app.name.upper() if self._app else self.program.name

    def for_debugger(self) -> "Target":
        """The same, with every function and variable of an app left in place, if that fits."""
        if self._app is None or self._app.for_debugger:
            return self
        spared = copy(self)
        spared._app = replace(self._app, for_debugger=True)
        vars(spared).pop("program", None)
        try:
            return spared if spared.program else self
        except TooLarge:
            return self

    @cached_property
    def assets(self) -> dict[str, bytes]:
        from s3a.build.assets import asset_files

        return asset_files(self.app)

    @cached_property
    def program(self) -> Program:
        if self._app:
            from s3a.build.apps import build_app

            return build_app(self._app, self._cached)
        return load_program(self._path, self.encoding, self._choice)


def _names_app(path: Path) -> bool:
    if path.is_dir():
        return (path / MANIFEST).is_file() or str(path).lower() in bundled_apps()
    is_file = path.is_file() or path.suffix.upper() in _PROGRAM_SUFFIXES
    return not is_file or path.name == MANIFEST or is_python(path)
