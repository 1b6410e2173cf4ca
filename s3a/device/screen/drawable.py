"""Windows and bitmaps, each with its own drawing state."""

from collections.abc import Callable

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from s3a.device.screen.fonts import SYSTEM_FONT
from s3a.device.screen.plane import SET, Plane
from s3a.device.screen.typeface import Typeface

BLACK_PLANE, GREY_PLANE, BOTH_PLANES = range(3)  # gGREY's modes


class Drawable:
    """A bitmap, and what a window has in common with one."""

    def __init__(self, black: Plane, grey: Plane | None = None, read_only: bool = False) -> None:
        self.read_only = read_only
        self.planes: tuple[Plane, ...] = ()
        self.targets: tuple[Plane, ...] = ()  # those that drawing goes to
        self.grey_mode = BLACK_PLANE
        self.set_planes(black, grey)
        self.reset()

    def reset(self) -> None:
        self.x = self.y = 0
        self.targets = () if self.read_only else (self.black,)  # whatever grey_mode says
        self.gmode = self.tmode = SET
        self.font, self.style = SYSTEM_FONT, 0
        self.typeface: Typeface | None = None  # for the font and style, once it is needed

    def set_planes(self, black: Plane, grey: Plane | None) -> None:
        self.black, self.grey = black, grey
        self.width, self.height = black.width, black.height
        self.planes = (black,) if grey is None else (black, grey)
        self.select(self.grey_mode if grey else BLACK_PLANE)

    def select(self, grey_mode: int) -> None:
        """Choose the planes that drawing goes to."""
        self.grey_mode = grey_mode
        chosen = (self.planes[:1], self.planes[1:], self.planes)[min(grey_mode, BOTH_PLANES)]
        self.targets = () if self.read_only else chosen

    def plane_for(self, target: Plane, drawable: "Drawable") -> Plane:
        """Our plane that is copied to one of `drawable`: grey goes to grey, if we have any."""
        return self.grey if self.grey and target is drawable.grey else self.black


class Window(Drawable):
    def __init__(
        self, left: int, top: int, width: int, height: int, visible: bool, grey: bool
    ) -> None:
        super().__init__(Plane(width, height), Plane(width, height) if grey else None)
        self.left, self.top, self.visible = left, top, visible
        self.mask: Plane | None = None  # where it is clear, what lies behind shows through
        # What the window server draws over the pixels: a clock, a sprite, the cursor.
        self.ornaments: dict[str, Callable[[Plane, Plane], None]] = {}


def checked_mode(mode: int, highest: int) -> int:
    if not 0 <= mode <= highest:
        raise PsionError(Error.INVALID_ARGUMENTS)
    return mode
