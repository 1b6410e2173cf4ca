"""Runs one list of steps on our machine, or on a ROM through an OPL program that obeys them.

A step is a name from STEPS and its arguments. Each gives one line: its result, or its error.
"""

import struct
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from PIL import Image

from opl_export.portable.errors import PsionError
from s3a.device.machine import Machine
from s3a.device.models import Model
from s3a.device.storage import files
from s3a.device.storage.disks import MemoryDisk
from s3a.device.storage.drives import Drives
from s3a.formats.pic import split_planes

Step = tuple[Any, ...]
Scene = list[Step]
Result = str | bytes  # words, or pixels

# name: (OPL, Python). In OPL, @1 to @7 are the numbers, s$ and t$ the strings, r$ the result.
STEPS = {
    "at": ("gAT @1,@2", "graphics.at"),
    "move": ("gMOVE @1,@2", "graphics.move"),
    "line_to": ("gLINETO @1,@2", "graphics.line_to"),
    "line_by": ("gLINEBY @1,@2", "graphics.line_by"),
    "poly": ("w%(1)=@1 :w%(2)=@2 :w%(3)=2 :w%(4)=@3 :w%(5)=@4 :w%(6)=@5 :w%(7)=@6 :gPOLY w%()",
             "poly"),
    "box": ("gBOX @1,@2", "graphics.box"),
    "fill": ("gFILL @1,@2,@3", "graphics.fill"),
    "invert": ("gINVERT @1,@2", "graphics.invert"),
    "patt": ("gPATT @1,@2,@3,@4", "graphics.patt"),
    "copy": ("gCOPY @1,@2,@3,@4,@5,@6", "graphics.copy"),
    "scroll_all": ("gSCROLL @1,@2", "graphics.scroll"),
    "scroll": ("gSCROLL @1,@2,@3,@4,@5,@6", "graphics.scroll"),
    "cls": ("gCLS", "graphics.cls"),
    "gmode": ("gGMODE @1", "graphics.gmode"),
    "grey": ("gGREY @1", "graphics.grey"),
    "border_all": ("gBORDER @1", "graphics.border"),
    "border": ("gBORDER @1,@2,@3", "graphics.border"),
    "xborder": ("gXBORDER @1,@2,@3,@4", "graphics.xborder"),
    "button": ("gBUTTON s$,@1,@2,@3,@4", "graphics.button"),
    "draw_object": ("gDRAWOBJECT @1,@2,@3,@4", "graphics.draw_object"),
    "print": ("gPRINT s$", "graphics.print"),
    "print_box": ("gPRINTB s$,@1,@2,@3,@4,@5", "graphics.print_box"),
    "print_clip": ("r$=NUM$(gPRINTCLIP(s$,@1),6)", "graphics.print_clip"),
    "xprint": ("gXPRINT s$,@1", "graphics.xprint"),
    "text_width": ("r$=NUM$(gTWIDTH(s$),6)", "graphics.text_width"),
    "font": ("gFONT @1", "graphics.font"),
    "style": ("gSTYLE @1", "graphics.style"),
    "tmode": ("gTMODE @1", "graphics.tmode"),
    "load_font": ("f%=gLOADFONT(s$)", "load_font"),
    "use_loaded": ("gFONT f%", "use_loaded"),
    "unload_font": ("gUNLOADFONT f%", "unload_font"),
    "create": ("r$=NUM$(gCREATE(@1,@2,@3,@4,@5,@6),6)", "graphics.create"),
    "create_bit": ("r$=NUM$(gCREATEBIT(@1,@2),6)", "graphics.create_bit"),
    "load_bit": ("r$=NUM$(gLOADBIT(s$,@1,@2),6)", "graphics.load_bit"),
    "save_all": ("gSAVEBIT s$", "graphics.save_bit"),
    "save_bit": ("gSAVEBIT s$,@1,@2", "graphics.save_bit"),
    "close": ("gCLOSE @1", "graphics.close"),
    "use": ("gUSE @1", "graphics.use"),
    "default_win": ("DEFAULTWIN @1", "graphics.default_win"),
    "move_win": ("gSETWIN @1,@2", "graphics.set_win"),
    "set_win": ("gSETWIN @1,@2,@3,@4", "graphics.set_win"),
    "visible": ("IF @1 :gVISIBLE ON :ELSE gVISIBLE OFF :ENDIF", "graphics.visible"),
    "order": ("gORDER @1,@2", "graphics.order"),
    "where": ("w%(1)=gX :w%(2)=gY :w%(3)=gWIDTH :w%(4)=gHEIGHT :w%(5)=gIDENTITY :r$=w$:(5)",
              "where"),
    "rank": ("w%(1)=gRANK :w%(2)=gORIGINX :w%(3)=gORIGINY :r$=w$:(3)", "rank"),
    "info": ("gINFO w%() :r$=w$:(30)", "info"),
    "peek": ("w%(1)=0 :w%(2)=0 :gPEEKLINE @1,@2,@3,w%(),@4 :r$=w$:(2)", "peek"),
    "cursor": ("CURSOR @1", "graphics.cursor"),
    "shaped_cursor": ("CURSOR @1,@2,@3,@4,@5", "graphics.cursor"),
    "cursor_off": ("CURSOR OFF", "graphics.cursor_off"),
    "write": ("PRINT s$;", "console.print"),
    "newline": ('PRINT :PRINT "";', "newline"),  # OPL ends a line at the next PRINT
    "text_at": ("AT @1,@2", "console.at"),
    "text_cls": ("CLS", "console.cls"),
    "centre_screen": ("SCREEN @1,@2", "console.screen"),
    "screen": ("SCREEN @1,@2,@3,@4", "console.screen"),
    "text_font": ("FONT @1,@2", "console.font"),
    "text_style": ("STYLE @1", "console.style"),
    "text_info": ("SCREENINFO w%() :w%(5)=0 :r$=w$:(8)", "text_info"),
    "create_sprite": ("p%=CREATESPRITE", "create_sprite"),
    "append_sprite": ("b: :APPENDSPRITE @1,b$(),@2,@3", "append_sprite"),
    "change_sprite": ("b: :CHANGESPRITE @1,@2,b$(),@3,@4", "change_sprite"),
    "draw_sprite": ("DRAWSPRITE @1,@2", "sprites.draw"),
    "move_sprite": ("POSSPRITE @1,@2", "sprites.position"),
    "close_sprite": ("CLOSESPRITE p%", "close_sprite"),
    "parse": ("r$=PARSE$(s$,t$,w%()) :r$=r$+w$:(6)", "parse"),
    "set_path": ("SETPATH s$", "drives.set_path"),
    "exists": ("r$=NUM$(-EXIST(s$),6)", "exists"),
    "find": ('t$=DIR$(s$) :WHILE t$<>"" :r$=r$+t$+" " :t$=DIR$("") :ENDWH', "find"),
    "delete": ("DELETE s$", "delete"),
    "copy_file": ("COPY s$,t$", "drives.copy"),
    "rename": ("RENAME s$,t$", "rename"),
    "make_folder": ("MKDIR s$", "drives.make_folder"),
    "remove_folder": ("RMDIR s$", "drives.remove_folder"),
    "open": ("e:(IOOPEN(h%(@1),s$,@2))", "open"),
    "close_file": ("e:(IOCLOSE(h%(@1)))", "close_file"),
    "put": ("e:(IOWRITE(h%(@1),UADD(ADDR(s$),1),LEN(s$)))", "put"),
    "get": ("POKEB ADDR(r$),e:(IOREAD(h%(@1),UADD(ADDR(r$),1),@2))", "get"),
    "seek": ("l&=@3 :e:(IOSEEK(h%(@1),@2,l&)) :r$=NUM$(l&,9)", "seek"),
    "text_cursor": ("CURSOR ON", "text_cursor"),
    "look": ("GET", "look"),  # as the eye sees it: with the cursor, and no grey under black
    "frame": ("frame:(@1,@2)", "planes"),
}  # fmt: skip

_PROGRAM = r"""
PROC driver:
  GLOBAL a%(10),w%(32),r$(255),s$(255),t$(255),b$(6,8),d%(2400),o%
  LOCAL i%,f%,p%,h%(3),l&
  CACHE 4000,4000
  IOOPEN(i%,"A:\STEPS.BIN",0) :IOOPEN(o%,"A:\OUT.BIN",$102)
  WHILE IOREAD(i%,ADDR(a%()),20)=20
    r$="" :POKEB ADDR(s$),a%(9) :POKEB ADDR(t$),a%(10)
    IF a%(9) :IOREAD(i%,UADD(ADDR(s$),1),a%(9)) :ENDIF
    IF a%(10) :IOREAD(i%,UADD(ADDR(t$),1),a%(10)) :ENDIF
    ONERR failed
    VECTOR a%(8)
LABELS
    ENDV
BRANCHES
failed::
    r$="error "+NUM$(ERR,6)
done::
    IOWRITE(o%,ADDR(r$),LEN(r$)+1)
  ENDWH
  IOCLOSE(o%)
ENDP
PROC w$:(n%)
  LOCAL i%,x$(255)
  WHILE i%<n% :i%=i%+1 :x$=x$+" "+NUM$(w%(i%),6) :ENDWH
  RETURN x$
ENDP
PROC e:(n%)
  IF n%<0 :RAISE n% :ENDIF
  RETURN n%
ENDP
PROC b:
  LOCAL i%
  WHILE i%<6 :i%=i%+1 :b$(i%)=""
    IF MID$(s$,i%,1)<>"-" :b$(i%)="A:\"+MID$(s$,i%,1) :ENDIF
  ENDWH
ENDP
PROC frame:(x%,y%)
  LOCAL i%,n%,id%
  PAUSE 1 :REM the window server redraws in its own time
  DO
    i%=0
    WHILE i%<y%
      gPEEKLINE id%,0,i%,#UADD(ADDR(d%()),n%),x% :n%=n%+x%/8 :i%=i%+1
      IF n%>4700 OR i%=y% :IOWRITE(o%,ADDR(d%()),n%) :n%=0 :ENDIF
    ENDWH
    IF id% :RETURN :ENDIF
    id%=$8000
  UNTIL 0
ENDP
"""


def opl_source() -> str:
    branches = []
    for number, (opl, _) in enumerate(STEPS.values()):
        for argument in range(1, 8):
            opl = opl.replace(f"@{argument}", f"a%({argument})")
        branches.append(f"l{number}::\n{opl}\nGOTO done")
    labels = "\n".join(f"l{number}" for number in range(len(STEPS)))
    return _PROGRAM.replace("LABELS", labels).replace("BRANCHES", "\n".join(branches))


def encode(steps: Sequence[Step]) -> bytes:
    """The file STEPS.BIN."""
    data, names = b"", list(STEPS)
    for name, *arguments in steps:
        numbers = [a for a in arguments if not isinstance(a, str)] + [0] * 7
        s, t, *_ = [a.encode("cp850") for a in arguments if isinstance(a, str)] + [b"", b""]
        data += struct.pack("<10h", *numbers[:7], names.index(name) + 1, len(s), len(t)) + s + t
    return data


def decode(steps: Sequence[Step], output: bytes) -> Iterator[Result]:
    """The results in the file OUT.BIN, as far as the ROM got."""
    at = 0
    for name, *arguments in steps:
        start = at + (arguments[0] // 8 * arguments[1] * 2 if name == "frame" else 0)
        if start >= len(output):
            return
        end = start + 1 + output[start]
        yield output[at:start] if name == "frame" else output[start + 1 : end].decode("cp850")
        at = end


def seen(frame: Image.Image, width: int, height: int) -> bytes:
    """The result of a step `look`."""
    planes = split_planes(frame.crop((0, 0, width, height)))
    return b"".join(plane.tobytes("raw", "1;R") for plane in planes)


class Driver(Machine):
    """The same steps on our machine."""

    def __init__(self, model: Model, disk: Mapping[str, bytes], rom: bytes | None = None) -> None:
        super().__init__(model, Drives({"A": MemoryDisk(disk)}), rom)
        self.loaded = self.sprite = 0
        self.handles: dict[int, files.OpenFile] = {}

    def perform(self, name: str, *arguments: int | str) -> Result:
        action: Any = self
        for attribute in STEPS[name][1].split("."):
            action = getattr(action, attribute)
        try:
            result = action(*arguments)
        except PsionError as error:
            return f"error {error.code}"
        if isinstance(result, list):
            return "".join(f" {number}" for number in result)
        return "" if result is None else result if isinstance(result, bytes) else str(result)

    def planes(self, width: int, height: int) -> bytes:
        rows = (
            row for plane in self.screen.planes() for row in plane.cut(0, 0, width, height).rows
        )
        return b"".join(row.to_bytes(width // 8, "little") for row in rows)

    def look(self, width: int, height: int) -> bytes:
        return seen(self.frame(), width, height)

    def text_cursor(self) -> None:
        self.console.cursor(True)

    def poly(self, x: int, y: int, *steps: int) -> None:
        self.graphics.poly(x, y, [(steps[0], steps[1]), (steps[2], steps[3])])

    def load_font(self, name: str) -> None:
        self.loaded = self.graphics.load_font(name)

    def use_loaded(self) -> None:
        self.graphics.font(self.loaded)

    def newline(self) -> None:
        self.console.write("\r\n")

    def unload_font(self) -> None:
        self.graphics.unload_font(self.loaded)

    def where(self) -> list[int]:
        g = self.graphics
        return [g.x, g.y, g.width, g.height, g.identity]

    def rank(self) -> list[int]:
        return [self.graphics.rank, self.graphics.origin_x, self.graphics.origin_y]

    def info(self) -> list[int]:
        return self.graphics.info()[:30]

    def peek(self, *arguments: int) -> list[int]:
        return list(struct.unpack("<2h", self.graphics.peek_line(*arguments).ljust(4, b"\0")))

    def text_info(self) -> list[int]:
        info = self.console.info()
        return [*info[:4], 0, *info[5:8]]

    def create_sprite(self) -> None:
        self.sprite = self.sprites.create()

    def append_sprite(self, tenths: int, letters: str, dx: int, dy: int) -> None:
        self.sprites.append(tenths, _bitmap_names(letters), dx, dy)

    def change_sprite(self, index: int, tenths: int, letters: str, dx: int, dy: int) -> None:
        self.sprites.change(index, tenths, _bitmap_names(letters), dx, dy)

    def close_sprite(self) -> None:
        self.sprites.close(self.sprite)

    def parse(self, name: str, related: str) -> str:
        spec = self.drives.parse(name, related)
        return " ".join(map(str, [spec, *spec.offsets]))

    def exists(self, name: str) -> int:
        return int(self.drives.exists(name, ".ODB"))

    def delete(self, pattern: str) -> None:
        self.drives.delete(pattern, ".ODB")

    def rename(self, old: str, new: str) -> None:
        self.drives.rename(old, new, ".ODB")

    def find(self, pattern: str) -> str:
        return "".join(f"{name} " for name in self.drives.find(pattern))

    def open(self, handle: int, name: str, mode: int) -> None:
        self.handles[handle] = self.drives.open(name, mode)

    def close_file(self, handle: int) -> None:
        self.handles[handle].close()

    def put(self, handle: int, text: str) -> None:
        file = self.handles[handle]
        (file.write_record if file.mode & files.TEXT else file.write)(text.encode("cp850"))

    def get(self, handle: int, count: int) -> str:
        file = self.handles[handle]
        return (file.read_record() if file.mode & files.TEXT else file.read(count)).decode("cp850")

    def seek(self, handle: int, mode: int, offset: int) -> int:
        return self.handles[handle].seek(mode, offset)


def _bitmap_names(letters: str) -> list[str]:
    return ["" if letter == "-" else f"A:\\{letter}" for letter in letters]
