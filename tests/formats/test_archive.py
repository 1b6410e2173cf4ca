import io
import random
import struct
import tracemalloc
import zipfile
from collections import Counter

import pytest

from opl_export.problems import Problem
from opl_export.translator import translate
from s3a.build.foreign import load_package
from s3a.formats.archive import MOST_BYTES, MOST_FILES, read_zip
from s3a.formats.ssd import write_ssd

DIRECTORY = b"PK\1\2"
GAME = translate('APP G\nENDA\nPROC m:\nLOADM "\\x\\a" :DIR$("\\a.opo\\")\nENDP', file="G").data


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return buffer.getvalue()


def patched(archive, offset, layout, value):
    data = bytearray(archive)
    struct.pack_into(layout, data, data.index(DIRECTORY) + offset, value)
    return bytes(data)


def test_names_from_dos_are_read_as_paths_inside():
    archive = zipped({"M:\\APP\\A.OPA": "1", "/OPD/./B": "2", "OPD/": "", "X.PIC": "3"})
    archive = archive.replace(b"X.PIC", "Ø.PIC".encode("cp850"))
    assert read_zip(archive) == {"APP/A.OPA": b"1", "OPD/B": b"2", "Ø.PIC": b"3"}


def test_a_link_is_left_out():
    assert read_zip(patched(zipped({"A": "elsewhere"}), 38, "<I", 0o120777 << 16)) == {}


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        (zipped({"../A": ""}), "leads out"),
        (zipped({"APP\\..\\..\\A": ""}), "leads out"),
        (patched(zipped({"A": "x"}), 24, "<I", MOST_BYTES + 1), "5,000 files and 32 MB"),
        (zipped(dict.fromkeys(map(str, range(MOST_FILES + 1)), ""), 0), "5,000 files and 32 MB"),
        (patched(zipped({"A": "x"}), 8, "<H", 1), "needs a password"),
        (patched(zipped({"A": "x"}), 10, "<H", 5), "method reduce: unpack"),
        (zipped({"A": "x"})[:-9], "damaged or cut short"),
    ],
    ids=range(7),
)
def test_a_bad_archive_is_refused(archive, cause):
    with pytest.raises(Problem, match=cause):
        read_zip(archive)


def test_a_false_size_unpacks_no_further():
    archive = patched(zipped({"A": bytes(8 << 20)}), 24, "<I", 10)
    tracemalloc.start()
    try:
        with pytest.raises(Problem, match="damaged"):
            read_zip(archive)
        assert tracemalloc.get_traced_memory()[1] < 1 << 20
    finally:
        tracemalloc.stop()


def test_damaged_archives_give_files_or_a_problem():
    dice, outcomes = random.Random(1), Counter()
    files = {"G/App/g.opa": GAME, "G/é.txt": "text " * 20, "G/Wve/": ""}
    originals = zipped(files), zipped(files, zipfile.ZIP_STORED)
    for _ in range(5000):
        data = bytearray(dice.choice(originals))
        for _ in range(dice.randint(1, 4)):
            at, size = dice.randrange(len(data)), dice.choice((1, 2, 4))
            data[at : at + size] = dice.choice((dice.randbytes(size), b"\xff" * size, b""))
        try:
            assert not any(".." in path.split("/") for path in read_zip(bytes(data)))
            outcomes["read"] += 1
        except Problem:
            outcomes["refused"] += 1
    assert min(outcomes["read"], outcomes["refused"]) > 100


def test_any_names_make_a_disk_or_a_problem(tmp_path):
    dice, made = random.Random(2), 0
    parts = [
        "APP",
        "app",
        "Opo",
        "g.opa",
        "G.OPA",
        "a.opo",
        "X",
        "a b",
        "é",
        "日",
        "*",
        "q:",
        "wve",
    ]
    for _ in range(400):
        paths = ["/".join(dice.choices(parts, k=dice.randint(1, 3))) for _ in range(5)]
        files = {path: GAME if path.endswith("opa") else b"x" for path in paths}
        (path := tmp_path / "p.zip").write_bytes(zipped(files))
        try:
            program = load_package(path)
        except Problem:
            continue
        assert program.files[program.entry] == GAME
        made += bool(write_ssd(program.files))
    assert made > 100
