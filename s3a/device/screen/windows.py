"""The g-keywords that open, arrange, load and save windows and bitmaps."""

from collections.abc import Callable
from functools import lru_cache
from itertools import count

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from opl_export.problems import Problem
from s3a.device.screen.display import Screen
from s3a.device.screen.drawable import BLACK_PLANE, Drawable, Window
from s3a.device.screen.plane import Plane
from s3a.device.storage.drives import Drives

DEFAULT_WINDOW = 1
MAX_DRAWABLES = 8
GREY_ID = 0x8000  # gPEEKLINE adds it to an id
_WELL_BEYOND = 260  # the Siena's width, and room for a sprite that slides out
_LARGEST_PLANE = 0xFFFF  # bytes


class Windows:
    """A program starts with the default window. The system starts with none, and has no limit."""

    def __init__(self, screen: Screen, drives: Drives, system: bool) -> None:
        self.screen, self.drives, self._system = screen, drives, system
        self._stack = screen.add_layer()
        self.on_beyond: Callable[[], None] | None = None  # see `reach`
        self._drawables: dict[int, Drawable] = {}
        self._last_grey_modes: dict[int, int] = {}  # an inherited one acts from the first gUSE
        self.current, self.identity = Drawable(Plane(0, 0)), 0  # the latter is gIDENTITY
        if not system:
            self.create(0, 0, screen.width, screen.height, True)

    def use_series_3_screen(self) -> None:
        self.screen.series_3_layer = self._stack

    def reach(self, x: int) -> None:
        """Tells `on_beyond`, once, of drawing that goes well past the screen's right edge."""
        window = self.current
        if self.on_beyond and isinstance(window, Window) and window.left + x > _WELL_BEYOND:
            tell, self.on_beyond = self.on_beyond, None
            tell()

    def find(self, identity: int) -> Drawable | None:
        return self._drawables.get(identity)

    def drawable(self, identity: int) -> Drawable:
        try:
            return self._drawables[identity]
        except KeyError:
            possible = 1 <= identity <= MAX_DRAWABLES
            raise PsionError(
                Error.DRAWABLE_NOT_OPEN if possible else Error.INVALID_ARGUMENTS
            ) from None

    def window(self, identity: int | None = None) -> Window:
        """The window with this id, or the current one."""
        drawable = self.current if identity is None else self.drawable(identity)
        if not isinstance(drawable, Window):
            raise PsionError(Error.NOT_A_WINDOW)
        return drawable

    def create(
        self, x: int, y: int, width: int, height: int, visible: bool, grey: bool = False
    ) -> int:
        _check_size(width, height)
        identity = self._add(window := Window(x, y, width, height, visible, bool(grey & 1)))
        self._stack.insert(0, window)
        self.reach(width)
        return identity

    def create_bit(self, width: int, height: int) -> int:
        _check_size(width, height)
        return self._add(Drawable(Plane(width, height)))

    def load_bit(self, name: str, write: bool = True, index: int = 0, start: int = 0) -> int:
        """`start` is where the PIC begins in the file."""
        bitmap = load_bitmap(self.drives, name, index, start)
        return self._add(Drawable(bitmap, read_only=not write))

    def save_bit(self, name: str, width: int | None = None, height: int | None = None) -> None:
        from s3a.formats.pic import write_pic

        drawable = self.current
        planes = drawable.planes
        if width is not None and height is not None:
            _check_size(width, height)
            planes = tuple(plane.cut(drawable.x, drawable.y, width, height) for plane in planes)
        self.drives.write(name, write_pic([plane.to_image() for plane in planes]), ".PIC")

    def close(self, identity: int) -> None:
        drawable = self.drawable(identity)
        if identity == DEFAULT_WINDOW and not self._system:
            raise PsionError(Error.INVALID_ARGUMENTS)
        del self._drawables[identity]
        if self.screen.model.inherits_grey and not self._system:
            self._last_grey_modes[identity] = drawable.grey_mode
        if drawable in self._stack:
            self._stack.remove(drawable)
        if drawable is self.current and DEFAULT_WINDOW in self._drawables:
            self.use(DEFAULT_WINDOW)

    def use(self, identity: int) -> None:
        drawable = self.drawable(identity)
        self.current, self.identity = drawable, identity
        if drawable.grey and drawable.grey_mode:
            drawable.select(drawable.grey_mode)

    def default_win(self, mode: int) -> None:
        window = self.window(DEFAULT_WINDOW)
        size = window.width, window.height
        window.set_planes(Plane(*size), Plane(*size) if mode & 1 else None)
        window.reset()

    def set_win(self, x: int, y: int, width: int | None = None, height: int | None = None) -> None:
        window = self.window()
        if width is not None and height is not None:
            resize(window, width, height)
        window.left, window.top = x, y
        self.reach(window.width)

    def visible(self, on: bool) -> None:
        self.window().visible = on

    def order(self, identity: int, position: int) -> None:
        window = self.window(identity)
        self._stack.remove(window)
        self._stack.insert(max((position & 0xFFFF) - 1, 0), window)

    @property
    def rank(self) -> int:
        return self._stack.index(self.window()) + 1

    @property
    def origin_x(self) -> int:
        return self.window().left

    @property
    def origin_y(self) -> int:
        return self.window().top

    @property
    def width(self) -> int:
        return self.current.width

    @property
    def height(self) -> int:
        return self.current.height

    def peek_line(self, identity: int, x: int, y: int, length: int) -> bytes:
        """gPEEKLINE's array: whole 16-bit words, low byte first. The id 0 is the screen."""
        number, grey = identity & GREY_ID - 1, bool(identity & GREY_ID)
        planes = self.drawable(number).planes if number else self.screen.planes()
        inside = 0 <= x <= x + length <= planes[0].width and 0 <= y < planes[0].height
        if not inside or grey >= len(planes):
            raise PsionError(Error.INVALID_ARGUMENTS)
        row = planes[grey].cut(x, y, length, 1).rows[0]
        return row.to_bytes((length + 15) // 16 * 2, "little")

    def _add(self, drawable: Drawable) -> int:
        if len(self._drawables) >= MAX_DRAWABLES and not self._system:
            raise PsionError(Error.TOO_MANY_DRAWABLES)
        identity = next(number for number in count(1) if number not in self._drawables)
        self._drawables[identity] = drawable
        self.current, self.identity = drawable, identity
        drawable.grey_mode = self._last_grey_modes.get(identity, BLACK_PLANE)
        return identity


def resize(window: Window, width: int, height: int) -> None:
    _check_size(width, height)
    black, *grey = (plane.cut(0, 0, width, height) for plane in window.planes)
    window.set_planes(black, grey[0] if grey else None)


def load_bitmap(drives: Drives, name: str, index: int = 0, start: int = 0) -> Plane:
    bitmaps = read_bitmaps(drives.read(name, ".PIC")[start:])
    if not 0 <= index < len(bitmaps):
        raise PsionError(Error.END_OF_FILE)
    bitmap = bitmaps[index]
    return Plane(bitmap.width, bitmap.height, bitmap.rows.copy())


@lru_cache(maxsize=32)
def read_bitmaps(data: bytes) -> list[Plane]:
    from s3a.formats.pic import read_pic

    try:
        return [Plane.from_image(bitmap) for bitmap in read_pic(data)]
    except Problem:
        raise PsionError(Error.WRONG_FILE_TYPE) from None


def _check_size(width: int, height: int) -> None:
    if width < 0 or height < 0 or (width + 15) // 16 * 2 * height > _LARGEST_PLANE:
        raise PsionError(Error.NO_MEMORY)
