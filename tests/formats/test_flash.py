from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest

from opl_export.problems import Problem
from s3a.backends.mame import link, machine
from s3a.backends.mame.emulator import MameEmulator
from s3a.device.models import PSION_3A, SIENA
from s3a.formats.ssd import SIZES, read_ssd, read_volume, write_ssd
from tests.backends.mame.programs import launch_of, press

FILES = {"APP/X.OPA": bytes(range(251)) * 130, "EMPTY": b"", "A/B/ÕÉ.TXT": b"\xff", "OPD/": b""}
CHIP = Path(__file__).with_name("flash_chip.lua").read_bytes()
RECORDED = Path(__file__).parents[2] / "fixtures/formats/rom_filled.flash"

FORMAT = r"""
IOOPEN(h%,"B:\TRIAL",$40) :DO :UNTIL IOREAD(h%,ADDR(n%),2)<0 :IOCLOSE(h%)
"""
FILL = r"""
MKDIR "B:\HOLLOW" :MKDIR "B:\GONE" :RMDIR "B:\GONE" :MKDIR "B:\DIR"
LOPEN "B:\DELETED.X" :LPRINT "deleted" :LCLOSE :DELETE "B:\DELETED.X"
LOPEN "B:\DIR\GROWN" :LPRINT "first" :LCLOSE
LOPEN "B:\OLD.X" :LPRINT "renamed" :LCLOSE :RENAME "B:\OLD.X","B:\NEW.X"
LOPEN "B:\TWICE" :LPRINT "one" :LCLOSE :LOPEN "B:\TWICE" :LPRINT "two" :LCLOSE
b$="0123456789"
IOOPEN(h%,"B:\DIR\GROWN",$103) :IOWRITE(h%,ADDR(b$)+1,10) :IOCLOSE(h%)
IOOPEN(h%,"B:\CUT",$301) :IOWRITE(h%,ADDR(b$)+1,10) :IOCLOSE(h%)
p&=4 :IOOPEN(h%,"B:\CUT",$300) :IOW(h%,11,p&,p&) :IOCLOSE(h%)
IOOPEN(h%,"B:\PATCHED",$301) :IOWRITE(h%,ADDR(b$)+1,10) :IOCLOSE(h%)
p&=3 :IOOPEN(h%,"B:\PATCHED",$300) :IOSEEK(h%,1,p&) :IOWRITE(h%,ADDR(b$)+1,3) :IOCLOSE(h%)
p&=4 :IOOPEN(h%,"B:\PATCHED",$300) :IOSEEK(h%,1,p&) :IOWRITE(h%,ADDR(b$)+8,3) :IOCLOSE(h%)
IOOPEN(h%,"B:\NOTHING",$101) :IOCLOSE(h%)
b$="B:\NEW.X"+CHR$(0) :p&=DATETOSECS(1999,12,31,23,59,58)
CALL($1387,ADDR(b$)+1,PEEKW(ADDR(p&)),0,0,PEEKW(ADDR(p&)+2))
b$="0123456789" :IOOPEN(h%,"B:\OPEN",$101) :IOWRITE(h%,ADDR(b$)+1,10)
"""
FILLED = {
    "HOLLOW/": b"",
    "DIR/GROWN": b"first\r\n0123456789",
    "NEW.X": b"renamed\r\n",
    "TWICE": b"two\r\n",
    "CUT": b"0123",
    "PATCHED": b"0120789789",
    "NOTHING": b"",
    "OPEN": b"0123456789",
}


@pytest.mark.parametrize("size", SIZES)
def test_files_survive_at_every_size(size):
    image = write_ssd(FILES, size, flash=True)
    assert (len(image), image[:2], image[-1]) == (size, b"\xa5\xf1", 0xFF)
    assert read_ssd(image, empty_folders=True) == FILES


def test_a_pack_that_the_rom_filled_is_read():
    image = RECORDED.read_bytes()
    assert read_ssd(image, empty_folders=True) == FILLED
    assert read_volume(image).dates["NEW.X"] == datetime(1999, 12, 31, 23, 59, 58)


def test_damage_is_refused():
    image = write_ssd({"F": b"data", "G": b""}, flash=True)
    entry = image.index(b"F       ") - 3
    looped = image[:entry] + bytes([entry, 0, 0]) + image[entry + 3 :]
    broken = [looped, *(image[:size] for size in range(2, image.index(b"G       ") + 28))]
    broken += [
        image.replace(b"F   ", name) for name in (b"..  ", b"../F", b"\\F  ", b"F*  ", b"g   ")
    ]
    for each in broken:
        with pytest.raises(Problem):
            read_ssd(each)


def changed_by_the_rom(monkeypatch, image, body):
    anchor = b"local function remove"
    bridge = link._SCRIPTS["bridge.lua"].replace(anchor, CHIP + anchor)
    monkeypatch.setitem(link._SCRIPTS, "bridge.lua", bridge)
    launch = launch_of(f"LOCAL h%,n%,p&,b$(20)\nGET\n{body}\nGET", timeout=60)
    with closing(MameEmulator(launch)) as psion:
        psion._machine._link.ask("fill_flash", image.rstrip(b"\xff") + b"\xff")
        psion._machine.insert({"B": {}})  # opens the door, so that the ROM looks again
        press(psion, "a")
        return bytes.fromhex(psion._machine._link.ask("read_flash"))


@pytest.mark.rom
def test_the_rom_formats_and_fills_a_pack_as_recorded(monkeypatch, tmp_path):
    image = changed_by_the_rom(monkeypatch, b"", FORMAT + FILL)
    (tmp_path / RECORDED.name).write_bytes(image.rstrip(b"\xff"))  # to renew the recording
    assert read_ssd(image, empty_folders=True) == FILLED


@pytest.mark.rom
def test_the_rom_adds_to_our_pack(monkeypatch):
    ours = {"DIR/GROWN": b"ours", "DIR/OLD.X": b"x", "LONG": bytes(0x7001), "Z": b"\xff" * 600}
    body = r"""
    b$="+" :DELETE "B:\DIR\OLD.X" :LOPEN "B:\ADDED" :LPRINT "new" :LCLOSE
    IOOPEN(h%,"B:\DIR\GROWN",$103) :IOWRITE(h%,ADDR(b$)+1,1) :IOCLOSE(h%)
    IOOPEN(h%,"B:\LONG",$103) :IOWRITE(h%,ADDR(b$)+1,1) :IOCLOSE(h%)
    """
    assert read_ssd(changed_by_the_rom(monkeypatch, write_ssd(ours, flash=True), body)) == {
        "DIR/GROWN": b"ours+",
        "LONG": ours["LONG"] + b"+",
        "Z": ours["Z"],
        "ADDED": b"new\r\n",
    }


@pytest.mark.rom
@pytest.mark.parametrize(("size", "flash"), [(SIZES[-1], True), (SIZES[2], False)])
def test_the_rom_copies_from_our_pack_with_its_dates(size, flash):
    files = {
        "A/B/DEEP.TXT": b"deep",
        "EMPTY": b"",
        "LONG": bytes(range(251)) * 300,
    }
    date = datetime(1996, 12, 31, 23, 59, 58)
    body = r"""LOCAL n$(9),facts&(4)
    GET :COPY "B:\*.*","A:\" :COPY "B:\A\B\*.*","A:\"
    n$="B:\LONG"+CHR$(0) :CALL($0887,ADDR(n$)+1,ADDR(facts&()))
    PRINT facts&(3)-DATETOSECS(1996,12,31,23,59,58) :GET"""
    image = write_ssd(files, size, dates={"LONG": date}, flash=flash)
    with closing(MameEmulator(launch_of(body, PSION_3A))) as psion:
        psion._machine._image("B").write_bytes(image)
        psion._machine.put_back("B")
        press(psion, "a")
        assert psion.printed == "0\n"
        copied = psion.files()
    assert {name: copied[name.removeprefix("A/B/")] for name in files} == files


@pytest.mark.rom
def test_an_application_installs_and_runs_from_our_pack(monkeypatch):
    monkeypatch.setattr(machine, "write_ssd", lambda *given: write_ssd(*given, flash=True))
    with closing(MameEmulator(launch_of('PRINT "from Flash" :GET', SIENA, app=True))) as psion:
        assert psion.printed == "from Flash\n"
