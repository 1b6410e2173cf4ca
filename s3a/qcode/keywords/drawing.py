"""The g-keywords and sprites."""

from functools import partial

from s3a.qcode.context import Context
from s3a.qcode.errors import require
from s3a.qcode.keywords.binding import (
    BINDINGS,
    Binding,
    Group,
    StringVariable,
    as_name,
    as_text,
    keyword,
)
from s3a.qcode.keywords.console import Console
from s3a.qcode.numbers import formats

# The device takes these just as they come.
_GRAPHICS = {
    "gAT": "at", "gBORDER": "border", "gBOX": "box", "gCLOCK OFF": "clock_off", "gCLOSE": "close",
    "gCLS": "cls", "gCOPY": "copy", "gCREATEBIT": "create_bit", "gDRAWOBJECT": "draw_object",
    "gFILL": "fill", "gFONT": "font", "gGMODE": "gmode", "gGREY": "grey", "gINVERT": "invert",
    "gLINEBY": "line_by", "gLINETO": "line_to", "gMOVE": "move", "gORDER": "order",
    "gPATT": "patt", "gSCROLL": "scroll", "gSETWIN": "set_win", "gSTYLE": "style",
    "gTMODE": "tmode", "gUNLOADFONT": "unload_font", "gUSE": "use", "gXBORDER": "xborder",
    "CURSOR": "cursor",
}  # fmt: skip
_SPRITES = {
    "CLOSESPRITE": "close", "CREATESPRITE": "create", "DRAWSPRITE": "draw",
    "POSSPRITE": "position", "USESPRITE": "use",
}  # fmt: skip
_ATTRIBUTES = {
    "gHEIGHT": "height", "gIDENTITY": "identity", "gORIGINX": "origin_x", "gORIGINY": "origin_y",
    "gRANK": "rank", "gWIDTH": "width", "gX": "x", "gY": "y",
}  # fmt: skip
for _name in (*_GRAPHICS, *_SPRITES, *_ATTRIBUTES):
    BINDINGS[_name] = Binding("Drawing", _name.replace(" ", "_"), allocates=False)


class Drawing(Group):
    def __init__(self, context: Context, console: Console) -> None:
        super().__init__(context)
        self._console = console
        self._graphics, self._sprites = self.machine.graphics, self.machine.sprites
        self.next_load: tuple[int, int] | None = None  # as CALL $5F8D leaves it
        for owner, methods in (self._graphics, _GRAPHICS), (self._sprites, _SPRITES):
            for name, method in methods.items():
                setattr(self, BINDINGS[name].method, getattr(owner, method))
        for name, attribute in _ATTRIBUTES.items():
            setattr(self, name, partial(getattr, self._graphics, attribute))

    @keyword("gUPDATE", "gUPDATE ON", "gUPDATE OFF")
    def update(self) -> None:
        """Our screen is never behind."""

    @keyword("DEFAULTWIN")
    def default_window(self, mode: int) -> None:
        self._graphics.default_win(mode & 1)
        self._console.clear()

    @keyword("gCREATE")
    def create(self, x: int, y: int, width: int, height: int, visible: int, grey: int = 0) -> int:
        return self._graphics.create(x, y, width, height, bool(visible), bool(grey & 1))

    @keyword("gVISIBLE ON")
    def show(self) -> None:
        self._graphics.visible(True)

    @keyword("gVISIBLE OFF")
    def hide(self) -> None:
        self._graphics.visible(False)

    @keyword("gLOADBIT")
    def load_bitmap(self, name: bytes, write: int = 1, index: int = 0) -> int:
        start = self._start_in(as_name(name), ".PIC")
        return self._graphics.load_bit(as_name(name), bool(write), index, start)

    def _start_in(self, name: str, extension: str) -> int:
        (kind, offset), self.next_load = self.next_load or (0, 0), None
        if kind < 2:
            return offset
        pointer = self.machine.drives.read(name, extension)[offset:][: 4 if kind == 2 else 2]
        return int.from_bytes(pointer, "little")

    @keyword("gSAVEBIT")
    def save_bitmap(self, name: bytes, *size: int) -> None:
        self._graphics.save_bit(as_name(name), *size)

    @keyword("gLOADFONT")
    def load_font(self, name: bytes) -> int:
        return self._graphics.load_font(as_name(name), self._start_in(as_name(name), ".FON"))

    @keyword("gPRINT STRING")
    def print(self, string: bytes) -> None:
        self._graphics.print(as_text(string))

    @keyword("gPRINT INT", "gPRINT LONG")
    def print_whole(self, number: int) -> None:
        self._graphics.print(str(number))

    @keyword("gPRINT FLOAT")
    def print_float(self, number: float) -> None:
        self.print(formats.general(number))

    @keyword("gprint_space")
    def print_space(self) -> None:
        self._graphics.print(" ")

    @keyword("gPRINTB")
    def print_box(self, string: bytes, *layout: int) -> None:
        self._graphics.print_box(as_text(string), *layout)

    @keyword("gPRINTCLIP")
    def print_clipped(self, string: bytes, width: int) -> int:
        return self._graphics.print_clip(as_text(string), width)

    @keyword("gXPRINT")
    def print_marked(self, string: bytes, flags: int) -> None:
        self._graphics.xprint(as_text(string), flags)

    @keyword("gTWIDTH")
    def text_width(self, string: bytes) -> int:
        return self._graphics.text_width(as_text(string))

    @keyword("gBUTTON")
    def button(self, string: bytes, kind: int, width: int, height: int, state: int) -> None:
        self._graphics.button(as_name(string), kind, width, height, state)

    @keyword("gCLOCK ON")
    def clock(self, mode: int = 1, offset: int = 0, layout: bytes = b"", *font: int) -> None:
        self._graphics.clock_on(mode, offset, as_name(layout), *font)

    @keyword("gINFO")
    def info(self, address: int) -> None:
        self.memory.set_words(address, *self._graphics.info())

    @keyword("gPOLY")
    def polygon(self, address: int) -> None:
        x, y, count = self.memory.words(address, 3)
        steps = self.memory.words(address + 6, 2 * max(count, 0))
        self._graphics.poly(x, y, list(zip(steps[::2], steps[1::2], strict=True)))

    @keyword("gPEEKLINE")
    def peek_line(self, identity: int, x: int, y: int, address: int, length: int) -> None:
        self.memory.write(address, self._graphics.peek_line(identity & 0xFFFF, x, y, length))

    @keyword("APPENDSPRITE")
    def append_sprite(self, tenths: int, names: StringVariable, *offset: int) -> None:
        self._sprites.append(tenths, self._six_names(*names), *offset)

    @keyword("CHANGESPRITE")
    def change_sprite(self, index: int, tenths: int, names: StringVariable, *offset: int) -> None:
        self._sprites.change(index, tenths, self._six_names(*names), *offset)

    def _six_names(self, array: int, capacity: int) -> list[str]:
        require(self.memory.word(array - 3) >= 6)
        return [as_name(self.memory.string(array + i * (capacity + 1))) for i in range(6)]
