import pytest
from click.testing import CliRunner

from opl_export.problems import Problem
from s3a.backends.mame.emulator import MameEmulator
from s3a.cli import main
from tests.backends.mame.programs import launch_of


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
    for words in ("not on the PATH", "mamedev.org", "S3A_ROMS", "siena/vine_v4.20f.bin"):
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
def test_a_working_setup_passes():
    assert CliRunner().invoke(main, ["doctor"]).exit_code == 0
