from unittest.mock import create_autospec

import pytest

from opl_export.portable import Psion, Store, Trouble, app
from opl_export.portable.host import bound
from opl_export.support import AppFacts
from s3a.backends.reference import ReferenceHost
from s3a.device.machine import Machine
from s3a.device.models import SIENA
from s3a.device.storage.disks import MemoryDisk
from s3a.device.storage.drives import Drives
from s3a.testing import start
from tests.tour import ROOT

SAVED, NEW = "OPD/GAME.SAV", "OPD/GAME.NEW"
DEFAULTS = (0, "nobody", 12)
VALUES = (-2_000_000_000, '#1 "Zoë" ', 456)


class Game:
    def __init__(self, files=None, version=1, **disk):
        self.disk = MemoryDisk(files, **disk)
        machine = Machine(SIENA, Drives({"A": self.disk}))
        self.host, self.psion = ReferenceHost(machine, AppFacts("GAME", "")), Psion()
        with bound(self.host):
            app.begin()
        self.store = Store(self.psion, "GAME", version)

    def exchange(self, begin, values):
        store = self.store
        with bound(self.host):
            if begin():
                number, text, other = values
                values = store.number(number), store.text(text), store.number(other)
            return store.finish(), values

    def load(self):
        return self.exchange(self.store.begin_load, DEFAULTS)

    def save(self, values=VALUES):
        return self.exchange(self.store.begin_save, values)[0]


def saved(values=VALUES, version=1):
    game = Game(version=version)
    assert game.save(values) == Trouble.NONE
    assert list(game.disk.files()) == [SAVED]
    return game.disk.files()[SAVED]


@pytest.mark.parametrize("text", ["", "a", "Zoë", "\xa0" * 254])
def test_without_a_machine_it_writes_the_same_lines(text):
    psion = create_autospec(Psion, instance=True)
    psion.read_line.return_value = ""
    store = Store(psion, "GAME", 1)
    store.begin_save()
    store.number(7), store.text(text), store.number(-8), store.finish()
    lines = [call.args[0] for call in psion.write_line.call_args_list]
    assert "".join(f"{line}\r\n" for line in lines).encode("cp850") == saved((7, text, -8))


def test_a_first_start_is_no_trouble():
    assert Game().load() == (Trouble.NONE, DEFAULTS)


@pytest.mark.parametrize("values", [VALUES, (0, "", 0)])
def test_values_come_back(values):
    assert Game({SAVED: saved(values)}).load() == (Trouble.NONE, values)


def test_line_ends_of_another_computer_do_no_harm():
    assert Game({SAVED: saved().replace(b"\r\n", b"\n")}).load() == (Trouble.NONE, VALUES)


def test_an_older_version_is_read_and_named():
    game = Game({SAVED: saved()}, version=2)
    assert game.load() == (Trouble.NONE, VALUES)
    assert game.store.found_version == 1


@pytest.mark.parametrize("before", [{}, {SAVED: b"old"}])
def test_a_save_that_was_cut_before_its_renaming_is_completed(before):
    game = Game({NEW: saved(), **before})
    assert game.load() == (Trouble.NONE, VALUES)
    assert game.disk.files() == {SAVED: saved()}


def test_a_save_that_was_cut_sooner_leaves_the_last_one():
    new = saved((7, "later", 0))
    for length in range(len(new.rstrip())):
        assert Game({SAVED: saved(), NEW: new[:length]}).load() == (Trouble.NONE, VALUES)


def damaged_files():
    good = saved()
    yield from (good[:length] for length in range(len(good.rstrip())))
    for at in range(len(good.rstrip())):
        if good[at] not in b"\r\n":
            yield good[:at] + (b"7" if good[at] != ord("7") else b"8") + good[at + 1 :]
    yield good.replace(b"456", b"546")
    yield b"=" * 5000


def test_a_damaged_file_is_set_aside_beside_earlier_ones():
    for damaged in damaged_files():
        game = Game({SAVED: damaged, "OPD/GAME.1": b"earlier"})
        assert game.load() == (Trouble.DAMAGED, DEFAULTS)
        assert game.save() == Trouble.NONE
        assert game.disk.files() == {
            SAVED: saved(),
            "OPD/GAME.1": b"earlier",
            "OPD/GAME.2": damaged,
        }


def test_a_newer_file_is_left_alone():
    files = {SAVED: saved(version=2)}
    game = Game(files)
    assert game.load() == (Trouble.NEWER, DEFAULTS)
    assert game.save() == Trouble.NEWER
    assert game.disk.files() == files


def test_a_damaged_file_on_a_read_only_disk_stays():
    game = Game({SAVED: b"?"}, read_only=True)
    assert game.load() == (Trouble.UNREADABLE, DEFAULTS)
    game.disk.read_only = False
    assert game.save() == Trouble.UNREADABLE
    assert game.disk.files() == {SAVED: b"?"}


def test_a_read_only_disk_loads_but_does_not_save():
    game = Game({SAVED: saved()}, read_only=True)
    assert game.load() == (Trouble.NONE, VALUES)
    assert game.save() == Trouble.READ_ONLY


def test_lines_that_are_lost_in_silence_do_not_replace_the_last_save(monkeypatch):
    game = Game({SAVED: saved()})
    monkeypatch.setattr(game.psion, "write_line", lambda line: None)
    assert game.save() == Trouble.FULL
    assert game.disk.files() == {SAVED: saved()}


def test_a_disk_that_fills_at_any_byte_keeps_the_last_save():
    size = len(saved())
    for free in range(size):
        game = Game({SAVED: saved()}, capacity=size + free)
        assert game.save() == Trouble.FULL
        assert game.disk.files() == {SAVED: saved()}


COUNTER = """from s3a import Psion, Store, Trouble


def main(psion: Psion) -> None:
    store = Store(psion, "GAME", 2)
    runs, name, added = 0, "nobody", 7
    if store.begin_load():
        runs, name = store.number(runs), store.text(name)
        store.number(0)
        added = store.number(store.number(added))
    damaged = store.finish() == Trouble.DAMAGED
    psion.trace(f"{store.found_version} {runs} {name} {added} {int(damaged)}")
    if store.begin_save():
        store.number(runs + 1)
        store.text(name)
    psion.trace(str(int(store.finish())))
"""


@pytest.mark.parametrize("on", ["reference", "embedded"])
@pytest.mark.parametrize("form", [1, 2])
def test_both_formats_share_a_file_and_keep_the_values_that_it_lacks(tmp_path, form, on):
    (tmp_path / "main.py").write_text(COUNTER)
    icon = (ROOT / "examples/airmail/icon.png").as_posix()
    (tmp_path / "app.toml").write_text(f'format = {form}\nname = "Game"\nicon = "{icon}"')
    with start(tmp_path, on=on, files={SAVED: saved()}) as first:
        assert first.events[:2] == [f"1 {VALUES[0]} {VALUES[1]} 7 0", "0"]
        assert Game({SAVED: first.files[SAVED]}, 2).load()[1] == (VALUES[0] + 1, VALUES[1], 12)
    with start(tmp_path, on=on, files={SAVED: b"=1"}) as second:
        assert second.events[:2] == ["0 0 nobody 7 1", "0"]
