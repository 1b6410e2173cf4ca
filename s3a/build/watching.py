"""Notices when a file that a program is made from has been saved."""

import sys
from contextlib import suppress
from pathlib import Path

from opl_export.problems import Problem
from s3a.build.manifest import MANIFEST, App
from s3a.build.scripts import data_paths, module_files

_BUNDLED = ("s3a.apps.", "rules.")
_BESIDE_OPL = (".OPL", ".OPO", ".PIC", ".FON", ".WVE", ".ICN")

Stamps = dict[Path, tuple[int, int] | None]


def forget_bundled() -> None:
    """Our own games are imported once, where a user's app is imported afresh each time."""
    for name in [name for name in sys.modules if f"{name}.".startswith(_BUNDLED)]:
        del sys.modules[name]


class Watcher:
    def __init__(self, given: Path) -> None:
        self._given = given.resolve()
        self.folder = self._given if given.is_dir() else self._given.parent
        self._files = {self.folder / MANIFEST if given.is_dir() else self._given}
        # Taken before the first build, so that a save during it counts.
        self._stamps = self._unsettled = _stamps(self._files | self._neighbours())

    def follow(self, app: App | None) -> None:
        """Add what a build has used. With no app, it is what an OPL program may load."""
        if app is None:
            self._files |= {p for p in self._neighbours() if p.suffix.upper() in _BESIDE_OPL}
        else:
            self.folder = app.folder
            assets = (*app.pictures, *app.sprites, *app.fonts, *app.sounds, *app.tunes)
            self._files |= {own.path for own in app.opl}
            self._files |= {app.folder / MANIFEST, app.main, app.icon, *(a.path for a in assets)}
            with suppress(Problem, OSError):
                self._files |= {*module_files(app.main), *data_paths(app.main).values()}
            ours = (m for name, m in [*sys.modules.items()] if name.startswith(_BUNDLED))
            self._files |= {Path(m.__file__) for m in ours if m.__file__}
        self._stamps = _stamps(self._files | self._neighbours()) | self._stamps

    def changed(self, widely: bool) -> Path | None:
        """A file that has changed and then stayed as it is since the last call.

        After a refusal the cure may be any file near by, so `widely` looks at those too.
        """
        now = _stamps(self._files | self._neighbours() if widely else self._files)
        is_settled, self._unsettled = now == self._unsettled, now
        found = next((path for path in now if now[path] != self._stamps.get(path)), None)
        if not (found and is_settled):
            return None
        self._stamps = _stamps(self._files | self._neighbours()) | now
        return found

    def _neighbours(self) -> set[Path]:
        folders = {path.parent for path in self._files if path.is_relative_to(self.folder)}
        return {path for folder in folders for path in folder.glob("[!.]*.*") if path.is_file()}


def _stamps(paths: set[Path]) -> Stamps:
    stamps: Stamps = dict.fromkeys(sorted(paths))
    for path in stamps:
        with suppress(OSError):
            status = path.stat()
            stamps[path] = status.st_mtime_ns, status.st_size
    return stamps
