"""Reads damaged files. Anything but a Problem of one line is a fault, as is a hang or 500 MB.

pip install atheris
python -m tools.fuzz_formats pic -max_total_time=40
"""

import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import atheris
import numpy as np
from PIL import Image

with atheris.instrument_imports(
    include=[
        "s3a.formats",
        "s3a.convert",
        "s3a.inspection",
        "opl_export.language.opo",
        "opl_export.language.instructions",
        "opl_export.language.disassembly",
    ]
):
    from opl_export.language.disassembly import disassemble
    from opl_export.language.opo import read_module
    from opl_export.problems import Problem
    from opl_export.translator import translate
    from s3a.convert.planes import Layout
    from s3a.formats import bdf, fon, pic, sheets, ssd, tables, wav, wrd, wve

_LIMITS = ("-timeout=5", "-rss_limit_mb=500", "-max_len=8192")
_INK = Image.new("1", (9, 3), 255)
_FONT = fon.Font("Bar", 2, 1, {65: _INK, 67: _INK})
_FILES = {"A/B/C.TXT": bytes(600), "A/D/": b"", "E": b"e"}
_SOURCE = """APP A
TYPE $1000
ENDA
PROC a:
GLOBAL g%(3),s$(9)
VECTOR g%(1) :x :ENDV
x:: IF e& :PRINT b:(1.5,"s") :ENDIF
ENDP
PROC b:(f,t$)
CREATE t$,A,n$ :RETURN f
ENDP"""


class _AnyChecksum(int):
    """Equals whatever a file claims, so that damage gets past the check and into the reader."""

    def __ne__(self, other: object) -> bool:
        return False


def _picture(data: bytes) -> None:
    Layout().pictures(pic.read_pic(data))


def _sound(data: bytes) -> None:
    wav.write_wav(wve.read_wve(data).samples)


def _font(data: bytes) -> None:
    bdf.write_bdf(fon.read_fon(data))


def _text_font(data: bytes) -> None:
    fon.write_fon(bdf.read_bdf(data))


def _disk(data: bytes) -> None:
    """The blank rest of the disk is left out of the input, so that damage falls where it counts."""
    for path in ssd.read_volume(data.ljust(ssd.SIZES[0], b"\0")).files:
        assert not re.search(r"(^|/)[./]|[\\:]", path)
    ssd.read_volume(data)


def _data_file(data: bytes) -> None:
    sheets.write_csv(tables.read_table(data))


def _sheet(data: bytes) -> None:
    for for_data in (True, False):
        table = sheets.read_csv(data.decode(errors="replace"), typed=not for_data)
        tables.read_table(tables.write_table(table, for_data))


def _document(data: bytes) -> None:
    wrd.read_wrd(data)


def _program(data: bytes) -> None:
    list(disassemble(read_module(data, "A.OPA")))


def _readers() -> dict[str, tuple[Callable[[bytes], None], list[bytes]]]:
    fast = bytearray(fon.FAST_SIGNATURE + b"\x10\x10" + fon.write_fon(_FONT)[6:62] + b"\5" * 1024)
    fast[8:10] = (len(fast) - 10).to_bytes(2, "little")
    by_the_rom = Path(__file__).parents[1] / "fixtures/formats"
    return {
        "pic": (_picture, [pic.write_pic([_INK, _INK]), pic.write_pic([Image.new("1", (0, 0))])]),
        "wve": (_sound, [wve.write_wve(wve.Sound(np.arange(40, dtype=np.int16)))]),
        "fon": (_font, [fon.write_fon(_FONT), bytes(fast)]),
        "bdf": (_text_font, [bdf.write_bdf(_FONT)]),
        "ram": (_disk, [ssd.write_ssd(_FILES).rstrip(b"\0")]),
        "flash": (
            _disk,
            [
                ssd.write_ssd(_FILES, flash=True).rstrip(b"\xff"),
                (by_the_rom / "rom_filled.flash").read_bytes(),
            ],
        ),
        "dbf": (_data_file, [(by_the_rom / "by_data.dbf").read_bytes()]),
        "csv": (_sheet, [b'a;b (int);c (float)\n"=x\ny";-1;2,5\n']),
        "wrd": (_document, [(by_the_rom / "by_word.wrd").read_bytes()]),
        "opo": (_program, [translate(_SOURCE, file="A.OPL").data]),
    }


def main() -> None:
    readers = _readers()
    if len(sys.argv) < 2 or sys.argv[1] not in readers:
        sys.exit(f"name a reader: {', '.join(readers)}")
    read, samples = readers[sys.argv[1]]
    for module in (pic, fon):
        vars(module)["crc_hqx"] = lambda *_: _AnyChecksum()

    def attempt(data: bytes) -> None:
        try:
            read(data)
        except Problem as problem:
            assert "\n" not in str(problem)

    with tempfile.TemporaryDirectory() as seeds:
        for number, sample in enumerate(samples):
            Path(seeds, str(number)).write_bytes(sample)
        atheris.Setup([sys.argv[0], *_LIMITS, *sys.argv[2:], seeds], attempt)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
