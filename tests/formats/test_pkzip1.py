"""Our own small packers make the archives. Info-ZIP's unzip, where there is one, judges them."""

import io
import random
import shutil
import struct
import subprocess
import zipfile
import zlib

import pytest

from opl_export.problems import Problem
from s3a.formats.archive import read_zip

DICE = random.Random(1)
WORDS = [DICE.randbytes(DICE.randint(1, 9)) for _ in range(300)]
LONG = bytes(400) + b"".join(DICE.choices(WORDS, k=9000)) + b"ab" * 300  # fills Shrink's table


def low_first(number, count):
    return f"{number:0{count}b}"[::-1]


def packed(bits):
    return int(bits[::-1], 2).to_bytes((len(bits) + 7) // 8, "little")


def shrunk(data):
    table, free, width, bits, code = {}, list(range(8191, 256, -1)), 9, [], data[0]
    for byte in [*data[1:], None]:
        if (code, byte) in table:
            code = table[code, byte]
            continue
        while code >> width:
            bits += low_first(256, width), low_first(1, width)
            width += 1
        bits.append(low_first(code, width))
        if not free:
            bits += low_first(256, width), low_first(2, width)
            prefixes = {prefix for prefix, _ in table}
            table = {key: each for key, each in table.items() if each in prefixes}
            free = sorted({*range(257, 8192)} - {*table.values()}, reverse=True)
        table[code, byte], code = free.pop(), byte
    return packed("".join(bits))


def tree(symbols):
    """Its stored form, and each symbol's word. A quarter are shorter, and half are longer."""
    quarter, size = symbols // 4, symbols.bit_length() - 1
    lengths = [size + 1] * quarter + [size - 1] * quarter + [size] * quarter + [size + 1] * quarter
    words, word, before = {}, 0, size - 1
    for length, symbol in sorted((length, symbol) for symbol, length in enumerate(lengths)):
        word <<= length - before
        words[symbol], word, before = f"{~word % (1 << length):0{length}b}", word + 1, length
    runs = [0xF0 | length - 1 for length in lengths[::16]]
    return "".join(low_first(byte, 8) for byte in (len(runs) - 1, *runs)), words


def imploded(data, flags):
    (large, literals), (small, words) = tree(256), tree(64)
    is_coded, low, at = flags >> 2, 7 if flags & 2 else 6, 64 << 7
    bits, data, least = [large * is_coded, small, small], bytes(at) + data, 2 + is_coded
    while at < len(data):
        start = data.rfind(data[at : at + least], at - (64 << low), at + least - 1)
        if start < 0 or at + least > len(data):
            bits += "1", literals[data[at]] if is_coded else low_first(data[at], 8)
            at += 1
            continue
        more = 0
        while more < 318 and data[at + least + more :][:1] == data[start + least + more :][:1]:
            more += 1
        high, rest = divmod(at - start - 1, 1 << low)
        bits += "0", low_first(rest, low), words[high], words[min(more, 63)]
        bits += [low_first(more - 63, 8)] if more >= 63 else []
        at += least + more
    return packed("".join(bits))


def archive(data, flags):
    """Shrunk if `flags` is None."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as writer:
        writer.writestr("A", shrunk(data) if flags is None else imploded(data, flags))
    whole = bytearray(buffer.getvalue())
    for at in (6, whole.rindex(b"PK\1\2") + 8):
        struct.pack_into("<2H", whole, at, flags or 0, 1 if flags is None else 6)
        struct.pack_into("<I", whole, at + 8, zlib.crc32(data))
        struct.pack_into("<I", whole, at + 16, len(data))
    return bytes(whole)


@pytest.fixture(scope="module", params=[None, 0, 2, 4, 6])
def long_archive(request):
    return archive(LONG, request.param)


def test_both_methods_are_read(long_archive):
    assert read_zip(long_archive) == {"A": LONG}


@pytest.mark.skipif(not shutil.which("unzip"), reason="needs Info-ZIP's unzip")
def test_unzip_reads_the_same(long_archive, tmp_path):
    (path := tmp_path / "a.zip").write_bytes(long_archive)
    assert subprocess.run(["unzip", "-p", path], capture_output=True).stdout == LONG


@pytest.mark.parametrize("flags", [None, 0, 6])
def test_damage_is_refused_or_harmless(flags):
    text, dice, refused = LONG[390:700], random.Random(2), 0
    original = archive(text, flags)
    for _ in range(300):
        data = bytearray(original)
        data[dice.randrange(len(data))] ^= 1 << dice.randrange(8)
        try:
            assert set(read_zip(bytes(data)).values()) <= {text}
        except Problem:
            refused += 1
    assert refused > 150
