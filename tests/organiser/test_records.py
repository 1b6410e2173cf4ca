from itertools import groupby

import pytest

from opl_export.problems import Problem
from s3a.device.storage.disks import MemoryDisk
from s3a.formats.tables import read_table
from s3a.testing import start
from tests.commands import s3a

NOTE = "@dataclass\nclass Note:\n    text: str\n    page_count: int = 0\n"
FILL = """
    PROC fill:
      LOCAL file%,size%,junk%(2000)
      IOOPEN(file%,"A:\\JUNK.TMP",$102)
      size%=4000
      WHILE size%
        IF IOWRITE(file%,ADDR(junk%()),size%) :size%=size%/2 :ENDIF
      ENDWH
      IOCLOSE(file%)
    ENDP
"""
BOTH = ["reference", "embedded"]


@pytest.mark.parametrize("on", BOTH)
def test_records_act_as_a_list_does(app, on):
    body = """
        notes, old = Records(Note, "my notes.odb"), Records(Note, "OLD.ODB")
        for text in "a♥", "B", "c":
            notes.append(Note(text, -70_000))
            old.append(notes[-1])
        notes.update(0, Note("d"))
        notes.erase(-2)
        psion.trace(f"{[n.text for n in notes]} {old[0].text == 'a♥'} {old[0].page_count}")
        psion.trace(f"{old.find('b')} {old.find('b', 2)} {old.find('', 3)}")
        for wrong in Note("x" * 256), Note("x", 1.5), Note(None):
            try:
                notes.append(wrong)
            except (TypeError, ValueError) as error:
                psion.trace(f"{error} {len(notes)}")
        try:
            notes[2]
        except IndexError:
            notes.close()
        try:
            len(notes)
        except ValueError as error:
            psion.trace(str(error))
    """
    with start(app(body, NOTE), on=on) as psion:
        assert psion.events == [
            "['B', 'd'] True -70000",
            "1 -1 -1",
            "a field of a record holds 255 characters 2",
            "this field of a record takes int, not float 2",
            "this field of a record takes str, not NoneType 2",
            "these records are closed",
            "end",
        ]
        assert read_table(psion.files["OPD/OLD.ODB"]).labels == ["Text", "Page count"]


@pytest.mark.parametrize("on", ["embedded", pytest.param("mame", marks=pytest.mark.rom)])
def test_a_full_disk_loses_no_record(app, on):
    body = """
        with Records(Note, "N.ODB") as notes:
            notes.append(Note("first"))
            notes.append(Note("second"))
            fill()
            count = 2
            try:
                while True:
                    notes.append(Note("x" * 200))
                    count += 1
            except PsionError as error:
                codes = [error.code]
            try:
                notes.update(0, Note("y" * 250))
            except PsionError as error:
                codes.append(error.code)
            notes.erase(1)
            count -= 1
        try:
            Records(Note, "NEW.ODB")
        except PsionError as error:
            codes.append(error.code)
        notes = Records(Note, "N.ODB")
        is_whole = [note.text for note in notes] == ["first"] + ["x" * 200] * (count - 1)
        psion.delete_file("LOC::A:\\\\JUNK.TMP")
        psion.trace(f"{codes} {is_whole} {psion.file_exists('NEW.ODB')}")
    """
    folder = app(body, NOTE + "@opl_procedure\ndef fill() -> None: ...\n", opl=FILL)
    with start(folder, on=on) as psion:
        assert psion.events == ["[-37, -37, -37] True False", "end"]


def test_an_end_after_any_change_of_the_disk_loses_no_record(app, monkeypatch):
    body = """
        with Records(Note, "N") as notes:
            psion.trace(" ".join(note.text for note in notes))
            if psion.option("write"):
                notes.append(Note("a"))
                notes.append(Note("b"))
                notes.update(0, Note("c"))
                notes.erase(0)
    """
    folder, disks = app(body, NOTE), []

    def watched(change):
        def watch(disk, *arguments):
            change(disk, *arguments)
            disks.append({path: data for path, data in disk.files().items() if "OPD/N." in path})

        return watch

    with monkeypatch.context() as patches:
        for name in ("patch", "write", "remove", "rename"):
            patches.setattr(MemoryDisk, name, watched(getattr(MemoryDisk, name)))
        start(folder, on="reference", options={"write": 1}).close()
    found = []
    for files in filter(None, disks):
        with start(folder, on="reference", files=files) as psion:
            found.append(psion.events[0])
    assert [state for state, _ in groupby(found)] == ["", "a", "a b", "a b c", "b c", "c"]
    assert {"OPD/N.OD$"} in map(set, disks)


@pytest.mark.parametrize("on", ["embedded", pytest.param("mame", marks=pytest.mark.rom)])
def test_only_a_copy_is_ever_packed(app, on):
    body = """
        for name in "OPEN.ODB", "SHUT.ODB":
            notes = Records(Note, name)
            notes.append(Note("gone"))
            notes.append(Note("kept"))
            notes.erase(0)
        notes.close()
    """
    with start(app(body, NOTE), on=on) as psion:
        left_open, shut = psion.files["OPD/OPEN.ODB"], psion.files["OPD/SHUT.ODB"]
    assert (b"gone" in left_open, b"gone" in shut) == (True, False)
    assert read_table(left_open) == read_table(shut)
    assert [*read_table(shut).rows.values()] == [["kept", 0]]


@pytest.mark.parametrize("on", BOTH)
def test_a_field_that_a_file_cannot_hold_is_refused(app, on):
    folder = app('Records(Note, "N.ODB")', NOTE + "    tags: list = None\n")
    with pytest.raises(Problem, match="Note: a record's field cannot be list: tags must be one of"):
        start(folder, on=on)


@pytest.mark.parametrize("on", BOTH)
def test_files_of_others(app, on, tmp_path):
    kind = """
        from datetime import date, time
        @dataclass
        class Friend:
            name: str
            born: date | None
            call: time | None
    """
    body = """
        with Records(Friend, "A:\\\\DAT\\\\DATA.DBF") as friends:
            psion.trace(" ".join(f"{each.name}/{each.born}/{each.call}" for each in friends))
            friends.update(0, Friend("Al", None, time(9)))
        for name in "JUNK.ODB", "EMPTY.ODB", "LOC::Z:\\\\NEW.ODB":
            try:
                Records(Friend, name)
            except PsionError as error:
                psion.trace(str(error.code))
    """
    (tmp_path / "in.csv").write_text("Name,Born,Call,Town\nAnn,1960-02-29,,York\n,,18:05,\n")
    s3a("convert", tmp_path / "in.csv", tmp_path / "out.dbf")
    others = {"OPD/JUNK.ODB": b"junk" * 20, "OPD/EMPTY.ODB": b""}
    files = {"DAT/DATA.DBF": (tmp_path / "out.dbf").read_bytes(), **others}
    with start(app(body, kind), on=on, files=files) as psion:
        assert psion.events == ["Ann/1960-02-29/None /None/18:05:00", "-69", "-69", "-41", "end"]
        assert others.items() <= psion.files.items()
        *_, changed = read_table(psion.files["DAT/DATA.DBF"]).rows.values()
        assert changed == ["Al", "", "09:00:00", "York"]


def test_a_static_app_is_told_to_change_its_format(app):
    folder = app('Records(Note, "N.ODB")', "from s3a import Records\n" + NOTE, format=1)
    with pytest.raises(Problem, match="Records is only for apps of format 2"):
        start(folder)
