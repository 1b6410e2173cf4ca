import numpy as np
import pytest
from PIL import Image

from opl_export.language.opo import read_module
from opl_export.translator import translate
from s3a.formats.fon import Font, write_fon
from s3a.formats.pic import write_pic
from s3a.formats.ssd import write_ssd
from s3a.formats.wve import Sound, write_wve
from tests.commands import s3a

HELLO = 'PROC main:\nPRINT "\x1b£"\nENDP\n'
APP = "APP Hi\nENDA\n" + HELLO


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_translate_takes_its_options(folder):
    (folder / "a.opl").write_bytes(HELLO.encode("cp850"))
    result = s3a("translate", "a.opl", "-o", "o/b", "--encoding", "cp850", "--source-name", "N")
    assert result.exit_code == 0
    assert (folder / "o/b").read_bytes() == translate(HELLO, file="a", source_name="N").data


@pytest.mark.parametrize(("text", "name"), [(HELLO, "a.OPO"), (APP, "a.OPA")])
def test_the_output_is_named_after_the_source(folder, text, name):
    (folder / "a.opl").write_bytes(text.encode())
    s3a("translate", "a.opl")
    assert read_module((folder / name).read_bytes(), name).procedures[0].name == "MAIN"


@pytest.mark.parametrize(("text", "output"), [("PROC a:\nx=\nENDP", "old"), (HELLO, "a.opl")])
def test_a_failure_loses_nothing(folder, text, output):
    (folder / "old").write_bytes(b"old")
    (folder / "a.opl").write_bytes(text.encode())
    before = (folder / output).read_bytes()
    result = s3a("translate", "a.opl", "-o", output)
    assert result.exit_code != 0 and "a.opl" in result.stderr
    assert (folder / output).read_bytes() == before


FILES = {
    "translated OPL application (OPA) for the Series 3a": translate(APP, file="a").data,
    "picture (PIC) of 1 bitmap": write_pic([Image.new("1", (9, 4))]),
    "sound (WVE) of 0.50 s": write_wve(Sound(np.zeros(4000, np.int16))),
    "font (FON) Tiny": write_fon(Font("Tiny", 3, 1, {65: Image.new("1", (3, 4))})),
    "RAM SSD image of 64 KB with 1 file": write_ssd({"OPD/A.TXT": b"a", "WVE/": b""}),
}
NAMED = {
    "OPL source of 3 lines with 1 procedure": HELLO.encode("utf-8-sig"),
    "OPL source for the Organiser II": b"DOUBLE:(x)\r\nRETURN 2*x\r\n",
    "a Series 5 (EPOC32) file": b"\x37\0\0\x10" + bytes(30),
    "a program in 8086 machine code": b"ImageFileType**\0",
}


@pytest.mark.parametrize("what", FILES | NAMED)
def test_inspect_goes_by_content(folder, what):
    (folder / "f.bin").write_bytes((FILES | NAMED)[what])
    result = s3a("inspect", "f.bin")
    assert result.exit_code == 0 and result.stdout.startswith(f"f.bin: {what}")


def test_inspect_keeps_control_characters_from_the_terminal(folder):
    (folder / "f").write_bytes(translate(HELLO, file="a").data)
    assert '"\\x1b£"' in s3a("inspect", "f").stdout


@pytest.mark.parametrize("data", [b"", b"hello", *(data[:25] for data in FILES.values())])
def test_inspect_tells_of_a_bad_file_in_one_line(folder, data):
    (folder / "f").write_bytes(data)
    result = s3a("inspect", "f")
    assert result.exit_code == 1
    assert result.stderr.startswith("f: ") and result.stderr.count("\n") == 1
