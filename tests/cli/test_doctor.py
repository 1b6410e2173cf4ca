from pathlib import Path

import pytest
from click.testing import CliRunner

from opl_export.problems import Problem
from s3a.backends.mame.emulator import MameEmulator
from s3a.backends.mame.locate import find_mame, find_roms
from s3a.cli import main
from s3a.device.models import SIENA
from s3a.device.roms import load_rom
from tests.backends.mame.programs import launch_of
from tests.commands import s3a


def stand_in(folder, version):
    """A program that answers -version, and otherwise fails."""
    path = folder / "mame"
    path.write_text(f"#!/bin/sh\necho '{version}'\n")
    path.chmod(0o755)
    return path


def doctor(*arguments):
    environment = {"S3A_MAME": None, "S3A_ROMS": None, "PATH": ""}
    return CliRunner().invoke(main, ["doctor", *map(str, arguments)], env=environment)


def test_with_nothing_it_says_how_to_get_it():
    result = doctor()
    assert result.exit_code == 1
    for words in ("not on the PATH", "mamedev.org", "S3A_ROMS", "siena/vine_v4.20f_eng.bin"):
        assert words in result.output


def test_a_missing_and_a_wrong_rom_are_named(tmp_path):
    (tmp_path / "siena").mkdir()
    (tmp_path / "siena/vine_v4.20f.bin").write_bytes(b"wrong")
    result = doctor("--mame", stand_in(tmp_path, "0.280 (mame0280)"), "--roms", tmp_path)
    mame, psion3a, siena, *_ = result.output.splitlines()
    assert result.exit_code == 1
    assert mame.startswith("ok") and "0.280" in mame
    assert psion3a.startswith("NO") and "no ROM" in psion3a
    assert siena.startswith("NO") and "SHA-1" in siena


@pytest.mark.parametrize(
    ("version", "message"),
    [
        ("0.251 (unknown)", "is MAME 0.251: the Psions need 0.276 or later"),
        ("hello", "does not seem to be MAME"),
        ("0.276", "no ROM for the Series 3a"),
    ],
)
def test_a_run_stops_with_one_line(tmp_path, version, message):
    with pytest.raises(Problem, match=message) as caught:
        MameEmulator(launch_of("STOP", roms=tmp_path), stand_in(tmp_path, version))
    assert "\n" not in str(caught.value)


@pytest.mark.rom
def test_a_mame_that_fails_is_quoted(tmp_path):
    with pytest.raises(Problem, match=r"MAME has ended: 0\.276 is broken"):
        MameEmulator(launch_of("STOP"), stand_in(tmp_path, "0.276 is broken"))


@pytest.mark.rom
def test_a_working_setup_starts_its_machines(tmp_path):
    (tmp_path / "mine.rom").write_bytes(load_rom(SIENA, find_roms()))
    result = CliRunner().invoke(main, ["doctor", "--roms", tmp_path])
    assert result.exit_code == 0
    assert f"ok  siena     {tmp_path / 'mine.rom'}, started" in result.output


@pytest.mark.rom
def test_a_machine_that_does_not_start_is_not_ok(tmp_path):
    result = doctor("--mame", stand_in(tmp_path, "0.280 lacks files"), "--roms", find_roms())
    assert result.exit_code == 1
    assert "does not start: MAME has ended: 0.280 lacks files" in result.output


def test_a_mame_in_this_folder_is_not_the_one_on_the_path(tmp_path, monkeypatch):
    for folder, version in ("bin", "0.277"), ("here", "0.288"):
        (tmp_path / folder).mkdir()
        stand_in(tmp_path / folder, version)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.delenv("S3A_MAME", raising=False)

    def found(*arguments):
        return CliRunner().invoke(main, ["doctor", "--roms", tmp_path, *arguments]).output

    monkeypatch.chdir(tmp_path / "here")
    assert "0.288" in found("--mame", "./mame") and "0.277" in found()
    assert find_mame(Path("./mame")) == tmp_path / "here/mame"
    monkeypatch.chdir(tmp_path)
    assert "is not a program" in found("--mame", "./mame") and "0.277" in found("--mame", "mame")
    monkeypatch.setenv("S3A_MAME", "./mame")
    with pytest.raises(Problem, match="is not a program"):
        find_mame()


@pytest.mark.parametrize("option", ["--mame", "--roms"])
def test_the_home_of_an_unknown_user_is_just_a_missing_path(option, monkeypatch):
    monkeypatch.delenv("S3A_ROMS", raising=False)
    result = s3a("doctor", option, "~no-such-user/x")
    assert result.exit_code == 1
    assert "~no-such-user" in result.output
