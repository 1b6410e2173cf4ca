import pytest

from opl_export.decompiler.source import is_same
from opl_export.language.opo import read_module
from opl_export.translator import translate
from tests.commands import s3a

SOURCE = 'APP Hi\nTYPE $1000\nICON "i"\nENDA\nPROC main:\nPRINT "£"\nENDP\n'
APP = translate(SOURCE, file="hi", read_icon=lambda _: b"the icon").data


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pac-man.opa").write_bytes(APP)
    return tmp_path


def listing(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("encoding", ["utf-8", "cp850"])
def test_an_application_comes_back_with_its_icon(folder, encoding):
    result = s3a("decompile", "pac-man.opa", "-o", "out/été 1.opl", "--encoding", encoding)
    assert (result.exit_code, result.output) == (0, "")
    assert s3a("translate", "out/été 1.opl", "-o", "new", "--encoding", encoding).exit_code == 0
    old, new = read_module(APP, "old"), read_module((folder / "new").read_bytes(), "new")
    assert new.app == old.app and is_same(*old.procedures, *new.procedures)


def test_the_icon_leaves_the_programs_own_pictures_alone(folder):
    (folder / "pac-man.pic").write_bytes(b"sprites")
    for _ in range(2):
        assert s3a("decompile", "pac-man.opa", "--force").exit_code == 0
    files = listing(folder)
    assert (len(files), files["pac-man.pic"], files["PAC-MAN2.PIC"]) == (4, b"sprites", b"the icon")
    assert b'ICON "PAC-MAN2.PIC"' in files["pac-man.OPL"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("pac-man.opa -o mended.opl", "--force"),
        ("pac-man.opa -o pac-man.opa --force", "the program itself"),
        ("mended.opl", "not translated OPL"),
        ("short.opo", "cut short"),
        ("missing.opo", "missing.opo"),
    ],
)
def test_a_failure_loses_nothing(folder, arguments, message):
    (folder / "mended.opl").write_text("PROC a:\nENDP")
    (folder / "short.opo").write_bytes(APP[:-9])
    before = listing(folder)
    result = s3a("decompile", *arguments.split())
    assert result.exit_code == 1 and message in result.stderr
    assert listing(folder) == before


def test_notes_name_the_file(folder):
    (folder / "p.opa").write_bytes(APP.replace(b"\x8b\x92", b"\xfd\xfd"))
    result = s3a("decompile", "p.opa")
    assert result.exit_code == 0 and result.stderr.startswith("p.opa: protected or damaged")
