"""The machine's fonts by number: the ROM's or our stand-ins, and those that a program loads."""

import re
from functools import lru_cache
from itertools import count

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from opl_export.problems import Problem
from s3a.device.models import Model
from s3a.device.screen.standin import standin_face
from s3a.device.screen.typeface import BOLD, MONO, Face, Typeface

SYSTEM_FONT = 0x9A  # stands for the model's own
_FIRST_LOADED = 0x4100
_NAME = slice(26, 42)  # in a font file

# The normal face of each font, then the faces that the ROM has ready for a style.
_FAMILIES: dict[int, tuple[str, dict[int, str]]] = {
    1: ("Sys$norm", {}),
    2: ("Sys$bold", {}),
    3: ("Sys$digt", {}),
    4: ("Mono 8x8", {}),
    5: ("Sys$norm", {BOLD: "Sys$bold"}),
    6: ("Roman 11", {BOLD: "Roman 11 Bold"}),
    7: ("Roman 13", {BOLD: "Roman 13 Bold"}),
    8: ("Roman 16", {}),
    9: ("Swiss 8", {BOLD: "Swiss 8 Bold"}),
    10: ("Swiss 11", {BOLD: "Swiss 11 Bold"}),
    11: ("Swiss 13", {MONO: "Swiss 13 Mono", BOLD: "Swiss 13 Bold"}),
    12: ("Swiss 16", {}),
    13: ("Mono 6x6", {}),
}

# The window server's own numbers start at $2001, and OPL's also work with $8000 added.
_SERVER_FONTS: list[str | int] = [
    1, 2, 3, 5, "Swiss 13", "Swiss 13 Mono", "Swiss 13 Bold", 11, "Roman 13", "Roman 13 Bold", 7,
    8, 12, "Swiss 11", "Swiss 11 Bold", 10, "Roman 11", "Roman 11 Bold", 6,
    "Swiss 8", "Swiss 8 Bold", 9, "SA 08 RN D4", "SA 08 RB D4", "Clock 35", "Swiss 8x5",
    "SA 07 RB A", "SA 05 RN D", "AGN 8 SYM", "AGN 13 SYM", 4, 13, "SPR 5x4", "Clock 15",
]  # fmt: skip
_FAMILIES |= {font - 0x8000: family for font, family in _FAMILIES.items()}
_FAMILIES |= {
    number: (font, {}) if isinstance(font, str) else _FAMILIES[font]
    for number, font in enumerate(_SERVER_FONTS, 0x2001)
}

_LATER_FONTS = {
    "siena": {0x2019: "Calc 35", 0x2023: "Calc symbols 11", 0x2024: "Clock 35"},
    "psion3c": {0x2019: "Calc 35"},
    "psion3mx": {0x2019: "Calc 35"},
}

# The font files in ROM:: for which we have a stand-in, and the first face in each.
ROM_FONT_FILES = {
    "S3.FON": "Sys$norm",
    "SA06RNM6.FON": "Mono 6x6",
    "SA08RNM8.FON": "Mono 8x8",
    "SA08S.FON": "Swiss 8",
    "SA08SN5.FON": "Swiss 8x5",
    "SA11R.FON": "Roman 11",
    "SA11S.FON": "Swiss 11",
    "SA13R.FON": "Roman 13",
    "SA13S.FON": "Swiss 13",
    "SA15SND.FON": "Clock 15",
    "SA16RN.FON": "Roman 16",
    "SA16SN.FON": "Swiss 16",
}


class Fonts:
    def __init__(self, model: Model, rom: bytes | None) -> None:
        self._model, self.rom = model, rom
        self.system_font = model.system_font
        self._loaded: dict[int, Face] = {}

    def typeface(self, font: int, style: int = 0) -> Typeface:
        if font in self._loaded:
            return self._loaded[font].styled(style)
        if later := _LATER_FONTS.get(self._model.name, {}).get(font):
            return self._face(later).styled(style)
        family = _FAMILIES.get(self.system_font if font == SYSTEM_FONT else font)
        if family is None:
            raise PsionError(Error.FONT_NOT_LOADED)
        name, variants = family
        for bit, variant in variants.items():
            if style & bit:
                # The mono face still has glyphs of several widths.
                return self._face(variant).styled(style & ~(bit & BOLD))
        return self._face(name).styled(style)

    def load(self, data: bytes) -> int:
        try:
            return self._add(_read_face(data))
        except Problem:
            raise PsionError(Error.WRONG_FILE_TYPE) from None

    def load_system(self, name: str) -> int:
        """One of the ROM's faces, under a number that is the program's to unload."""
        return self._add(self._face(name))

    def unload(self, font: int) -> None:
        self._loaded.pop(font, None)

    def system(self, name: str) -> Typeface:
        """One of the ROM's faces that OPL has no number for, such as "Clock 15"."""
        return self._face(name).styled(0)

    def _add(self, face: Face) -> int:
        font = next(number for number in count(_FIRST_LOADED) if number not in self._loaded)
        self._loaded[font] = face
        return font

    def _face(self, name: str) -> Face:
        return rom_face(self.rom, name) if self.rom else standin_face(self._model.name, name)


@lru_cache(maxsize=128)
def rom_face(rom: bytes, name: str) -> Face:
    """Find a font file in a ROM. "Swiss 13 Mono" is our name for the second "Swiss 13"."""
    from s3a.formats import fon

    stored = name.removesuffix(" Mono").encode().ljust(_NAME.stop - _NAME.start)
    starts = (match.start() - _NAME.start for match in re.finditer(re.escape(stored), rom))
    found = [at for at in starts if rom.startswith((fon.SIGNATURE, fon.FAST_SIGNATURE), at)]
    for start in found[name.endswith(" Mono") :]:
        return _read_face(rom[start : start + fon.fon_length(rom[start : start + _NAME.start])])
    raise Problem(f"this is not a ROM that we know: it lacks the font {name!r}")


@lru_cache(maxsize=32)
def _read_face(data: bytes) -> Face:
    from s3a.formats import fon

    font = fon.read_fon(data)
    if not font.glyphs:
        raise Problem("the font has no glyphs")
    return Face.from_font(font, fast=data.startswith(fon.FAST_SIGNATURE))
