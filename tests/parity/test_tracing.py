"""Tracing changes nothing that a program does, and parity checks that."""

import pytest

from s3a.backends.base import ProgramError
from s3a.backends.start import Setup, start
from s3a.backends.target import Target
from s3a.device.storage.disks import MemoryDisk
from tests.commands import s3a
from tests.tour import app

PARSE = "def parsed(text: str) -> int:\n    return int(text)"
COUNT = "calls = opl.IntVar()\ndef count() -> int:\n    calls.value += 1\n    return 1"


def shown(folder, traced, prepare=None):
    setup = Setup("embedded", options={"seed": 0}, traced=traced)
    with start(Target(folder), setup, prepare) as emulator:
        assert ("OPD/TRY.LOG" in emulator.files()) == traced
        return emulator.machine.text()


@pytest.mark.parametrize("traced", [True, False])
@pytest.mark.parametrize("line", ["int(typed)", "parsed(typed)", "'abc'.index(typed)"])
def test_an_error_in_the_line_is_caught_with_or_without_a_log(tmp_path, line, traced):
    body = f"""
        typed = "x" * (psion.seed() + 1)
        try:
            psion.trace(f"{{{line}}}")
        except ValueError:
            psion.text(0, 20, "caught")
        psion.wait_key()
    """
    assert shown(app(tmp_path, body, PARSE), traced) == "caught"


@pytest.mark.parametrize("traced", [True, False])
def test_a_division_by_zero_in_the_line_ends_the_app_with_or_without_a_log(tmp_path, traced):
    with pytest.raises(ProgramError, match=r"main\.py:4: .*([Dd]ivi)"):
        shown(app(tmp_path, 'psion.trace(f"{7 // psion.seed()}")'), traced)


@pytest.mark.parametrize("traced", [True, False])
def test_what_the_line_changes_is_changed_with_or_without_a_log(tmp_path, traced):
    body = 'psion.trace(f"{count()}")\npsion.text(0, 20, str(calls.value))\npsion.wait_key()'
    assert shown(app(tmp_path, body, COUNT), traced) == "1"


def test_a_log_that_cannot_be_written_raises_nothing(tmp_path):
    def nearly_full(machine):
        files = machine.drives.disks["A"].files()
        machine.drives.disks["A"] = MemoryDisk(files, capacity=sum(map(len, files.values())) + 2000)

    body = """
        for _ in range(100):
            psion.trace("x" * 200)
        psion.text(0, 20, "went on")
        psion.wait_key()
    """
    assert shown(app(tmp_path, body), True, nearly_full) == "went on"


@pytest.mark.parametrize("on", ["embedded", pytest.param("mame", marks=pytest.mark.rom)])
def test_parity_sees_an_app_that_looks_different_without_its_log(tmp_path, on):
    body = 'if psion.file_exists("TRY.LOG"):\n    psion.fill(0, 0, 2, 2)\npsion.wait_key()'
    result = s3a("parity", app(tmp_path, body), "--on", on, "--failures", tmp_path)
    assert result.exit_code == 1
    assert "without tracing, the frame at the start differs in 4 pixels" in result.output
