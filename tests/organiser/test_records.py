import pytest

from opl_export.problems import Problem
from s3a.device.storage.disks import MemoryDisk
from s3a.formats.tables import read_table
from s3a.testing import start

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


def texts(data):
    return [row[0] for row in read_table(data).rows.values()]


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
            fill()
            count = 1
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


def test_an_end_after_any_write_loses_no_record(app, monkeypatch):
    states = []

    def patch(disk, location, offset, data, real=MemoryDisk.patch):
        real(disk, location, offset, data)
        if found := disk.files().get("OPD/N.ODB"):
            states.append(" ".join(texts(found)))

    monkeypatch.setattr(MemoryDisk, "patch", patch)
    body = """
        with Records(Note, "N.ODB") as notes:
            notes.append(Note("a"))
            notes.append(Note("b"))
            notes.update(0, Note("c"))
            notes.erase(0)
    """
    start(app(body, NOTE), on="reference").close()
    assert [*dict.fromkeys(states)] == ["a", "a b", "a b c", "b c", "c"]


@pytest.mark.parametrize("on", BOTH)
def test_a_field_that_a_file_cannot_hold_is_refused(app, on):
    folder = app('Records(Note, "N.ODB")', NOTE + "    tags: list = None\n")
    with pytest.raises(Problem, match="Note: a record's field cannot be list: tags must be one of"):
        start(folder, on=on)
