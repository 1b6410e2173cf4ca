"""Shapes, text and windows, of random sizes, on each kind of drawable."""

import math
from collections.abc import Callable, Iterator
from random import Random

from PIL import Image

from s3a.formats.fon import Font, write_fon
from s3a.formats.pic import write_pic
from tools.timing.probes.sheet import Sheet

_WORDS = "The quick brown fox, aged 27, jumps over a lazy dog; Pack my box with five dozen jugs."
# All fit the Siena's screen. Drawable 2 is a bitmap, 3 a hidden window and 4 one that shows.
_SETTINGS = "gUSE 1 :gGREY 0", "gUSE 1 :gGREY 2", "gUSE 2", "gUSE 3 :gGREY 2", "gUSE 1 :gGREY 1"
_OPENING = "DEFAULTWIN 1 :gCREATEBIT(240,160) :gCREATE(0,0,240,160,0,1) :gCREATEBIT(240,160)"


def sheets(random: Random) -> Iterator[Sheet]:
    for name, shapes in _shapes(random).items():
        yield _drawn(name, shapes, random)
    yield from (_state(), _text(random), _windows(random), _console(random), _sprites())


def _length(random: Random, most: int) -> int:
    return round(math.pow(most, random.uniform(0.15, 1)))


def _words(random: Random, most: int) -> str:
    start = random.randrange(len(_WORDS) - most)
    return '"' + _WORDS[start : start + _length(random, most)] + '"'


def _shapes(random: Random) -> dict[str, list[Callable[[], str]]]:
    def size(least: int = 0) -> str:
        return f"{least + _length(random, 220 - least)},{least + _length(random, 140 - least)}"

    def copy(x: int, mode: int) -> str:
        return f"gAT 8,3 :gCOPY 4,{x},0,{size()},{mode}"

    return {
        "areas": [
            lambda: f"gFILL {size()},{random.randrange(2)}",
            lambda: f"gFILL {size()},2",
            lambda: f"gINVERT {size(3)}",
            lambda: f"gPATT -1,{size()},{random.randrange(4)}",
            lambda: f"gPATT 4,{size()},{random.randrange(4)}",
            lambda: random.choice(["gCLS", f"gFILL {size()},1"]),
        ],
        "copies": [
            lambda: copy(random.randrange(1, 8), random.randrange(3)),
            lambda: copy(random.randrange(1, 8), 3),
            lambda: copy(8, random.randrange(3)),
            lambda: copy(8, 3),
            lambda: f"gSCROLL 0,{random.choice([-9, -1, 4])},0,9,{size(9)}",
            lambda: f"gSCROLL {random.choice([-3, -1, 5])},0,9,0,{size(9)}",
        ],
        "lines": [
            lambda: f"gAT 5,5 :gLINEBY {_length(random, 220)},0",
            lambda: f"gAT 5,5 :gLINEBY 0,{_length(random, 140)}",
            lambda: f"gAT 5,5 :gLINETO {size(6)}",
            lambda: f"gAT 5,5 :gLINEBY {size()}",
            lambda: f"gBOX {size()}",
            lambda: f"gBORDER {random.choice([0, 1, 0x201])},{size(12)}",
            lambda: f'gBUTTON "OK",0,{size(20)},0',
            lambda: f"w%(3)={_length(random, 12)} :gPOLY w%()",
        ],
        "deep shapes": [
            lambda: f"gXBORDER 1,{random.choice([0, 1, 0x201])},{size(16)}",
            lambda: f"gXBORDER 0,1,{size(16)}",
            lambda: f'gBUTTON "OK",1,{size(20)},0',
            lambda: f"gDRAWOBJECT 0,0,{size(16)}",
        ],
    }


def _drawn(name: str, shapes: list[Callable[[], str]], random: Random) -> Sheet:
    sheet = Sheet(name, "LOCAL w%(40),a%")
    sheet.do(_OPENING, "a%=3 :DO :a%=a%+1 :w%(a%)=(a% AND 7)*2 :UNTIL a%=40")
    for round_ in range(20 if name == "deep shapes" else 25):
        setting = _SETTINGS[round_ % len(_SETTINGS)]
        if name == "deep shapes" and setting == "gUSE 2":
            continue  # a bitmap has no grey plane
        for shape in shapes:
            _time_drawing(sheet, random, f"{setting} :gAT {random.randrange(16)},4", shape())
    return sheet


def _time_drawing(sheet: Sheet, random: Random, setting: str, statement: str) -> None:
    sheet.do(f"gUPDATE {random.choice(['ON', 'OFF', 'OFF'])} :{setting} :gUPDATE")
    sheet.time("\n".join([statement] * random.choice([1, 3, 6])) + " :gUPDATE")


def _state() -> Sheet:
    sheet = Sheet("state", "LOCAL w%(40),a%", ending="gUPDATE")
    sheet.do(_OPENING, "gUSE 1")
    for updating in "ON", "OFF":
        sheet.do(f"gUPDATE {updating}")
        for statement in (
            "", "gAT 3,4", "gMOVE 0,0", "gUSE 2 :gFILL 2,2,0 :gUSE 1", "gUSE 1", "gGMODE n% AND 1",
            "gTMODE n% AND 1", "gSTYLE n% AND 1", "gFONT 9+(n% AND 1)", "gGREY n% AND 1", "gX",
            "gY",
            "gWIDTH", "gHEIGHT", "gIDENTITY", "gORIGINX", "gORIGINY", "gRANK", "gINFO w%()",
            "gUPDATE", f"gUPDATE {updating}", 'gTWIDTH("a")', f'gTWIDTH("{_WORDS}")',
            "gPEEKLINE 1,0,0,w%(),1", "gPEEKLINE 2,0,0,w%(),200", "CURSOR 1 :CURSOR OFF",
        ):  # fmt: skip
            sheet.time(f"{statement}\ngFILL 2,2,0", 20)
    sheet.time("gCLOCK ON,6 :gCLOCK OFF :gUPDATE", 2)
    sheet.time("gCLOCK OFF", 5)
    return sheet


def _font(height: int) -> bytes:
    glyphs = {code: Image.new("1", (height * 2 // 3, height), 1) for code in range(32, 127)}
    return write_fon(Font("Probe", height - 2, 2, glyphs))


def _text(random: Random) -> Sheet:
    sheet = Sheet("text", "LOCAL f%,g%,a%,a&,a", files={"F.FON": _font(9), "G.FON": _font(24)})
    sheet.do(_OPENING, "a%=42 :a&=123456 :a=2.5")
    for name in "FG":
        sheet.time(f'{name}%=gLOADFONT("A:\\{name}.FON")')
    for round_ in range(260):
        font = random.choice(
            ["1", "4", "5", "6", "8", "9", "10", "11", "12", "13", "f%", "f%", "g%"]
        )
        style = random.choice([0, 0, 0, 0, 0, 1, 1, 2, 4, 8, 16, 32, 33])
        setting = f"gFONT {font} :gSTYLE {style} :gTMODE {random.choice([0, 0, 1, 2, 3])}"
        text = _words(random, 8 if font == "g%" else 24)
        statement = random.choice([
            *[f"gPRINT {text}"] * 5, f"gPRINT {random.choice(['a%', 'a&', 'a', 'a%,a%'])}",
            *[f"gPRINTB {text},{random.randrange(30, 220)},{random.randint(1, 3)}"] * 3,
            random.choice([f"gPRINTCLIP({text},220)", f"gXPRINT {text},1"]),
        ])  # fmt: skip
        place = f"gAT {random.randrange(2, 10)},60"
        _time_drawing(sheet, random, f"{_SETTINGS[round_ % 5]} :{setting}", f"{place} :{statement}")
    sheet.time("gUNLOADFONT f% :gUPDATE")
    return sheet


def _windows(random: Random) -> Sheet:
    sheet = Sheet("windows", "LOCAL a%", is_application=True)
    sheet.do("gUPDATE OFF")
    for statement in "DEFAULTWIN 1", "DEFAULTWIN 0", "DEFAULTWIN 1":
        sheet.time(f"{statement} :gUPDATE")
    for number in range(24):
        width, height, index = (
            random.randrange(8, 480),
            random.randrange(8, 160),
            random.randrange(8),
        )
        sheet.files[f"P{number}.PIC"] = write_pic([Image.new("1", (width, height))] * 8)
        window = f"a%=gCREATE(0,0,{width}/(480/gWIDTH),{height},{number % 3 > 0:d},{number % 2})"
        sheet.do(
            f"gUSE 1 :{window} :gCLOSE a% :gUPDATE"
        )  # the first may make the server's heap grow
        for statement in (
            window, "gCLOSE a%", window, "gSETWIN 3,0", "gVISIBLE OFF", "gVISIBLE ON",
            "gORDER a%,9", "gORDER a%,1",
            f"gSETWIN 0,0,{width // 3 + 4},{height}", "gCLOSE a%",
            f"a%=gCREATEBIT({width},{height})", *['gSAVEBIT "A:\\S"'] * (number < 4), "gCLOSE a%",
            f'a%=gLOADBIT("A:\\P{number}",0,{index})', "gCLOSE a%",
        ):  # fmt: skip
            sheet.time(f"{statement} :gUPDATE")
    return sheet


def _console(random: Random) -> Sheet:
    sheet = Sheet("console", "LOCAL w%(10),a%,a&,a", ending="gUPDATE")
    sheet.do("a%=42 :a&=123456 :a=2.5")
    for setting in "", "FONT 1,16", "DEFAULTWIN 1 :gUPDATE OFF :FONT 1,16", "FONT 8,0 :SCREEN 12,6":
        sheet.do(setting, "gUPDATE")
        for _ in range(6):
            sheet.time(f"AT 1,2 :PRINT {_words(random, 11 if 'SCREEN' in setting else 29)};", 6)
        for statement in "a%;", "a&;", "a;", "a%,", '"";':
            sheet.time(f"AT 1,2 :PRINT {statement}", 6)
        for statement in (
            "AT 2,2",
            "STYLE 0",
            "SCREENINFO w%()",
            "CURSOR OFF",
            "CURSOR ON :CURSOR OFF",
        ):
            sheet.time(statement, 10)
        sheet.do("CURSOR ON")
        sheet.time('AT 1,2 :PRINT "ab";', 6)
        sheet.do("CURSOR OFF")
        sheet.time("CLS", 2)
        sheet.time("PRINT", 4)
        sheet.time('PRINT "abc"', 22)
        sheet.time(f"PRINT {_words(random, 12)}", 4)
    sheet.time("SCREEN 10,5", 3)
    sheet.time("FONT 1,16")
    return sheet


def _sprites() -> Sheet:
    sheet = Sheet(
        "sprites", "LOCAL a%,s$(6,12)", files={"S.PIC": write_pic([Image.new("1", (24, 24))])}
    )
    sheet.do('s$(1)="A:\\S.PIC" :s$(2)=s$(1)')
    for statement in (
        "a%=CREATESPRITE", "APPENDSPRITE 5,s$()", "DRAWSPRITE 9,9", "POSSPRITE 20,20",
        "POSSPRITE 25,22", "USESPRITE a%", "CHANGESPRITE 1,5,s$()", "CLOSESPRITE a%",
    ):  # fmt: skip
        sheet.time(f"{statement} :gUPDATE")
    return sheet
