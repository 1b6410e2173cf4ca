"""Sprites: animated pictures that lie over a window and leave its pixels alone."""

from collections.abc import Sequence
from typing import NamedTuple

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from s3a.device.clock import Clock
from s3a.device.screen.drawable import Window
from s3a.device.screen.plane import Plane
from s3a.device.screen.windows import Windows, load_bitmap
from s3a.device.storage.drives import Drives

MAX_SETS = 13
_IDENTITY = 1


class BitmapSet(NamedTuple):
    tenths: int
    bitmaps: list[Plane | None]  # to set, clear and invert black; then the same for grey
    dx: int
    dy: int


class Sprites:
    """A program has one sprite at a time."""

    def __init__(self, windows: Windows, drives: Drives, clock: Clock) -> None:
        self._windows, self._drives, self._clock = windows, drives, clock
        self._sets: list[BitmapSet] | None = None
        self._window: Window | None = None
        self._position, self._drawn_at = (0, 0), 0.0

    def create(self) -> int:
        if self._sets is not None:
            raise PsionError(Error.GENERAL_FAILURE)
        self._sets = []
        return _IDENTITY

    def use(self, identity: int) -> None:
        if identity != _IDENTITY:
            raise PsionError(Error.INVALID_ARGUMENTS)

    def append(self, tenths: int, names: Sequence[str], dx: int = 0, dy: int = 0) -> None:
        sets = self._open_sets()
        if self._window:
            raise PsionError(Error.STRUCTURE_FAULT)
        if len(sets) == MAX_SETS:
            raise PsionError(Error.GENERAL_FAILURE)
        sets.append(self._load(tenths, names, dx, dy))

    def change(
        self, index: int, tenths: int, names: Sequence[str], dx: int = 0, dy: int = 0
    ) -> None:
        self._check_index(index)
        self.replace(index, self._load(tenths, names, dx, dy))

    def replace(self, index: int, bitmap_set: BitmapSet) -> None:
        self._check_index(index)
        self._open_sets()[index - 1] = _checked(bitmap_set)

    def _check_index(self, index: int) -> None:
        if not self._window:
            raise PsionError(Error.NOT_OPEN)
        if not 1 <= index <= len(self._open_sets()):
            raise PsionError(Error.INVALID_ARGUMENTS)

    def show(self, sets: Sequence[BitmapSet], window: Window, x: int, y: int) -> None:
        """All at once, as the window server does it."""
        self.create()
        self._open_sets().extend(sets)
        self.draw(x, y, window)

    def draw(self, x: int, y: int, window: Window | None = None) -> None:
        if not [_checked(each) for each in self._open_sets()]:
            raise PsionError(Error.STRUCTURE_FAULT)
        if self._window:
            raise PsionError(Error.ALREADY_OPEN)
        self._window, self._drawn_at = window or self._windows.window(), self._clock.elapsed
        self._window.ornaments["sprite"] = self._show
        self._position = x, y

    def position(self, x: int, y: int) -> None:
        """POSSPRITE."""
        if not self._window:
            raise PsionError(Error.NOT_OPEN)
        self._position = x, y

    def close(self, identity: int) -> None:
        self.use(identity)
        if self._window:
            del self._window.ornaments["sprite"]
        self._sets = self._window = None

    def _open_sets(self) -> list[BitmapSet]:
        if self._sets is None:
            raise PsionError(Error.NOT_OPEN)
        return self._sets

    def _load(self, tenths: int, names: Sequence[str], dx: int, dy: int) -> BitmapSet:
        bitmaps = [load_bitmap(self._drives, name) if name else None for name in names[:6]]
        return BitmapSet(max(tenths, 1), bitmaps, dx, dy)

    def _show(self, black: Plane, grey: Plane) -> None:
        sets = self._open_sets()
        tenths = int((self._clock.elapsed - self._drawn_at) * 10 + 1e-6)
        tenths %= sum(each.tenths for each in sets)
        for shown in sets:
            if (tenths := tenths - shown.tenths) < 0:
                break
        assert self._window
        # The window clips the sprite, but the position is on the screen.
        x = self._position[0] + shown.dx - self._window.left
        y = self._position[1] + shown.dy - self._window.top
        for index, bitmap in enumerate(shown.bitmaps):
            if bitmap:
                (black, grey)[index // 3].paint(x, y, bitmap.width, bitmap.rows, index % 3)


def _checked(bitmap_set: BitmapSet) -> BitmapSet:
    if len({(bitmap.width, bitmap.height) for bitmap in bitmap_set.bitmaps if bitmap}) > 1:
        raise PsionError(Error.INVALID_ARGUMENTS)
    return bitmap_set
