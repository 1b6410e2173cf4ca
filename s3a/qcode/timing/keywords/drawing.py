"""The g-keywords and the text window.

The window server draws in each plane of a window's own bitmap, and again on the screen.
"""

from s3a.device.screen.drawable import Drawable, Window
from s3a.device.screen.plane import INVERT, REPLACE
from s3a.device.screen.typeface import (
    BOLD,
    DOUBLE,
    FAST,
    INVERSE,
    ITALIC,
    MONO,
    UNDERLINE,
    Typeface,
)
from s3a.device.screen.windows import DEFAULT_WINDOW, read_bitmaps
from s3a.qcode.keywords.binding import as_name, as_text
from s3a.qcode.timing.keywords.measures import Measures, after, before

_PRINTS = "PRINT STRING", "PRINT INT", "PRINT LONG", "PRINT FLOAT", "print_space", "print_line"
_STYLES = {
    "bold": BOLD, "underlined": UNDERLINE, "inverse": INVERSE, "tall": DOUBLE, "mono": MONO,
    "italic": ITALIC,
}  # fmt: skip
_OWN_SEGMENT = 2048  # a plane of so many bytes is not kept in the window server's heap
_GPRINTS = "gPRINT STRING", "gPRINT INT", "gPRINT LONG", "gPRINT FLOAT", "gprint_space"


def _clipped(drawable: Drawable, x: int, y: int, width: int, height: int) -> tuple[int, int]:
    width = min(x + width, drawable.width) - max(x, 0)
    height = min(y + height, drawable.height) - max(y, 0)
    return (width, height) if width > 0 and height > 0 else (0, 0)


def _bytes(width: int, height: int) -> int:
    return (width + 7) // 8 * height


def _is_shown(drawable: Drawable) -> bool:
    return isinstance(drawable, Window) and drawable.visible


def _as_text(value: bytes | float) -> str:
    return as_text(value) if isinstance(value, bytes) else f"{value:.15g}"


class Drawing(Measures):
    def start(self) -> None:
        self._graphics, self._console = self.machine.graphics, self.machine.console
        self._updates, self._is_behind = True, False
        self._scrolled = 0

    def _send(self) -> None:
        """Commands wait in a buffer, unless each is to show at once."""
        self._is_behind = True
        self.charge("drawing: commands for grey", self._graphics.current.grey_mode > 0)
        if self._updates:
            self.update("gUPDATE")

    def _draw(self, shape: str, planes: int | None = None, **counts: int) -> None:
        drawable = self._graphics.current
        planes = len(drawable.targets) if planes is None else planes
        is_shown = _is_shown(drawable)
        self.charge(f"drawing: {shape} shown", planes * is_shown)
        self.charge(f"drawing: {shape} planes", planes)
        for name, count in counts.items():
            self.charge(f"drawing: {shape} {name}", count * planes * (1 + is_shown))

    def _area(
        self, shape: str, x: int, y: int, width: int, height: int, planes: int | None = None
    ) -> None:
        width, height = _clipped(self._graphics.current, x, y, width, height)
        self._draw(shape, planes, rows=height, bytes=_bytes(width, height))

    def _area_here(self, shape: str, width: int, height: int) -> None:
        self._area(shape, self._graphics.x, self._graphics.y, width, height)
        self._send()

    @before("gUPDATE", "gUPDATE ON", "gUPDATE OFF")
    def update(self, name: str) -> None:
        self._updates = {"gUPDATE ON": True, "gUPDATE OFF": False}.get(name, self._updates)
        if name != "gUPDATE OFF":
            self.charge("drawing: buffers sent", self._is_behind)
            self._is_behind = False

    @before("gORIGINX", "gORIGINY", "gRANK")
    def ask(self, name: str) -> None:
        self._is_behind = False  # the question takes the buffer along

    @before(
        "gUSE", "gFONT", "gSTYLE", "gGMODE", "gTMODE", "gGREY", "CURSOR", "CURSOR ON", "CURSOR OFF"
    )
    def set_state(self, name: str, *_: int) -> None:
        self.count(name, "of a cursor", name == "CURSOR OFF" and bool(self._graphics.shown_cursor))
        self._send()

    @after("gFILL")
    def fill(self, name: str, _: None, width: int, height: int, mode: int) -> None:
        self._area_here("invert" if mode == INVERT else "fill", width, height)

    @after("gINVERT")
    def invert(self, name: str, _: None, width: int, height: int) -> None:
        self._draw("gINVERT", height=min(abs(height), self._graphics.height))
        self._area_here("invert", width, height)

    @after("gCLS")
    def clear(self, name: str, _: None) -> None:
        self._area_here("fill", self._graphics.width, self._graphics.height)

    @after("gPATT")
    def pattern(self, name: str, _: None, source: int, width: int, height: int, mode: int) -> None:
        self._area_here("chequer" if source == -1 else "pattern", width, height)

    @after("gCOPY")
    def copy(self, name: str, _: None, source: int, x: int, y: int, *rest: int) -> None:
        width, height, mode = rest
        size = _clipped(self._graphics.drawable(source), x, y, width, height)
        is_aligned = (x - self._graphics.x) % 16 == 0
        self._area_here(
            f"{'replace' if mode == REPLACE else 'copy'}{' aligned' * is_aligned}", *size
        )

    @after("gSCROLL")
    def scroll(self, name: str, _: None, dx: int, dy: int, *area: int) -> None:
        drawable = self._graphics.current
        x, y, width, height = area or (0, 0, drawable.width, drawable.height)
        shape = "scroll" if dx % 16 else "scroll aligned"
        self._area(shape, x + dx, y + dy, width, height, len(drawable.planes))
        self._area("fill", x, y, width, min(abs(dy), height))
        self._area("fill", x, y, min(abs(dx), width), height)
        self._send()

    @after("gBOX", "gBORDER", "gXBORDER", "gDRAWOBJECT", "gBUTTON")
    def outline(self, name: str, _: None, *arguments: int) -> None:
        graphics = self._graphics
        size = arguments[{"gBOX": 0, "gBORDER": 1}.get(name, 2) :][:2]
        area = (graphics.x, graphics.y, *size) if size else (0, 0, graphics.width, graphics.height)
        width, height = _clipped(graphics.current, *area)
        is_deep = name in ("gXBORDER", "gBUTTON") and arguments[name == "gBUTTON"]
        self._draw(name + " deep" * bool(is_deep), width=width, height=height)
        self._send()

    @before("gLINEBY", "gLINETO")
    def line(self, name: str, x: int, y: int) -> None:
        is_relative = name == "gLINEBY"
        self._line(
            x - self._graphics.x * (not is_relative), y - self._graphics.y * (not is_relative)
        )
        self._send()

    def _line(self, dx: int, dy: int) -> None:
        dx, dy = min(abs(dx), self._graphics.width), min(abs(dy), self._graphics.height)
        if dx and dy:
            is_diagonal = max(dx, dy) < 2 * min(dx, dy)  # which is drawn pixel by pixel
            self._draw(
                "diagonal" if is_diagonal else "slope", width=dx, height=dy, runs=min(dx, dy)
            )
        else:
            self._draw("line", width=dx, height=dy)

    @after("gPOLY")
    def polygon(self, name: str, _: None, address: int) -> None:
        memory = self.keywords.context.memory
        steps = memory.words(address + 6, 2 * max(memory.word(address + 4), 0))
        self.count(name, "steps", len(steps) // 2)
        for across, down in zip(steps[::2], steps[1::2], strict=True):
            if not across & 1:
                self._line(across >> 1, down)
        self._send()

    def _text(self, typeface: Typeface, text: str, mode: int) -> None:
        """A style that the font does not have is made for each letter as it is drawn."""
        is_fast, rows = bool(typeface.face.flags & FAST), len(text) * typeface.height
        columns = sum((typeface.widths[code] + 7) // 8 for code in text.encode("cp850", "replace"))
        shape = "text replacing" if mode == REPLACE else "text"
        self._draw(shape, letters=len(text), rows=rows, bytes=columns * typeface.height)
        styles = [name for name, bit in _STYLES.items() if typeface.style & bit]
        styles = [name for name in styles if name != "mono" or not is_fast]
        times = len(self._graphics.current.targets) * (1 + _is_shown(self._graphics.current))
        self.charge("drawing: styled letters", times * len(text) * bool(styles))
        self.charge("drawing: styled rows", times * rows * bool(styles))
        self.charge(
            "drawing: bytes of slow fonts", times * columns * typeface.height * (not is_fast)
        )
        for name in styles:
            self.charge(f"drawing: {name} bytes", times * columns * typeface.height)

    @before(*_GPRINTS, "gPRINTCLIP", "gXPRINT")
    def print(self, name: str, value: bytes | float = b" ", *_: int) -> None:
        self._text(self._graphics.typeface, _as_text(value), self._graphics.current.tmode)
        self._send()

    @after("gPRINTB")
    def print_box(self, name: str, _: None, text: bytes, width: int, *layout: int) -> None:
        typeface, top, bottom = self._graphics.typeface, *(*layout, 0, 0, 0)[1:3]
        shown = as_text(text)[: typeface.fitting(as_text(text), width) + 1]
        self.count(name, "letters", len(text))
        self._text(typeface, shown, REPLACE)
        y = self._graphics.y - typeface.ascent - top
        self._area("text box", self._graphics.x, y, width, top + typeface.height + bottom)
        self._send()

    @before("gTWIDTH")
    def text_width(self, name: str, text: bytes) -> None:
        self.count(name, "letters", len(text))

    @after("gPEEKLINE")
    def peek_line(self, name: str, _: None, *arguments: int) -> None:
        self.count(name, "pixels", arguments[-1])
        self.ask(name)

    def _surface(self, name: str, drawable: Drawable) -> None:
        size, planes = _bytes(drawable.width, drawable.height), len(drawable.planes)
        kind = "window" if isinstance(drawable, Window) else "bitmap"
        self.count(name, f"{kind} planes", planes)
        self.count(name, f"{kind} bytes", size * planes)
        self.count(name, f"large {kind} planes", planes * (size >= _OWN_SEGMENT))
        if _is_shown(drawable):
            self.count(name, "shown")
            self.count(name, "rows shown", drawable.height)
            self.count(name, "bytes shown", size)

    @after("gLOADBIT")
    def load_bitmap(self, name: str, _: int, path: bytes, write: int = 1, index: int = 0) -> None:
        bitmaps = read_bitmaps(self.machine.drives.read(as_name(path), ".PIC"))
        self.count(name, "bytes passed", sum(_bytes(b.width, b.height) for b in bitmaps[:index]))

    @after("gCREATE", "gCREATEBIT", "gLOADBIT", "gSAVEBIT", "gVISIBLE ON")
    def arrange(self, name: str, *_: object) -> None:
        self._surface(name, self._graphics.current)

    @before("gSETWIN", "gVISIBLE OFF")
    def rearrange(self, name: str, *arguments: int) -> None:
        self._surface(name + " resized" * (len(arguments) > 2), self._graphics.current)

    @before("gCLOSE", "gORDER")
    def arrange_other(self, name: str, identity: int, *_: int) -> None:
        if drawable := self._graphics.find(identity):
            self._surface(name, drawable)

    @before("DEFAULTWIN")
    def default_window(self, name: str, mode: int) -> None:
        self.count(name, "grey", mode & 1)

    @after("gLOADFONT")
    def load_font(self, name: str, font: int, _: bytes) -> None:
        typeface = self.machine.fonts.typeface(font)
        self.count(name, "bytes", _bytes(sum(typeface.face.widths.values()), typeface.height))

    @after(*_PRINTS)
    def print_in_window(self, name: str, _: None, value: bytes | float = b"") -> None:
        console, text = self._console, _as_text(value)
        self.charge("drawing: letters printed", len(text))
        self.charge(
            "drawing: bytes printed", _bytes(len(text) * console.cell_width, console.cell_height)
        )
        self.charge("drawing: rows of letters printed", len(text) * console.cell_height)
        if not isinstance(value, bytes):
            self.charge("drawing: digits printed", len(text))
        self.charge("drawing: printed with a cursor", console.cursor_is_on)
        scrolled, self._scrolled = console.scrolled - self._scrolled, console.scrolled
        self.charge("drawing: text scrolled", scrolled)
        self.charge("drawing: text bytes scrolled", scrolled * self._window_bytes())
        self.charge(
            "drawing: text bytes scrolled in grey", scrolled * self._window_bytes() * self._has_grey
        )
        if name != "print_line":
            self._send()

    @property
    def _has_grey(self) -> bool:
        return self._graphics.window(DEFAULT_WINDOW).grey is not None

    @after("CLS")
    def clear_window(self, name: str, _: None) -> None:
        self.count(name, "bytes", self._window_bytes())
        self._send()

    def _window_bytes(self) -> int:
        console = self._console
        return _bytes(console.columns * console.cell_width, console.rows * console.cell_height)
