"""What only the real machine can show: a good guest, with a disk that lets it down."""

import pytest
import soundfile

from s3a.backends.base import Status, perform
from s3a.backends.mame import machine
from s3a.backends.mame.emulator import MameEmulator
from s3a.backends.mame.locate import find_roms
from s3a.backends.start import Setup, launch_of
from s3a.backends.target import Target
from s3a.device.input.keys import parse_key
from s3a.device.models import model_named
from s3a.formats.ssd import write_ssd
from s3a.keyscript import load_script

pytestmark = pytest.mark.rom

BANGKOK = Target("bangkok")
SAVED = "OPD/BANGKOK.SAV"
UNFINISHED = (BANGKOK.app.folder / "trials" / "five.sav").read_bytes()


def start(name, options=None, files=None, **settings):
    roms = find_roms()
    setup = Setup("mame", model_named(name), options, files or {}, roms=roms)
    return MameEmulator(launch_of(BANGKOK, setup), **settings)


def press(game, keys):
    for _ in perform(game, load_script(keys)):
        pass


@pytest.mark.parametrize("name", ["psion3a", "siena"])
def test_it_is_heard_survives_psion_esc_and_saves_when_closed(name, tmp_path):
    with start(name, files={SAVED: b"\xff\0junk"}, wav=tmp_path / "sound.wav") as game:
        press(game, "Esc Enter*4")
        table = game.frame().tobytes()
        game.press(parse_key("Psion+Esc"))
        assert game.status is Status.SYSTEM
        press(game, "Esc")
        game.to_background()
        game.to_foreground()
        assert game.frame().tobytes() == table
        game.ask_to_close()
        assert game.status is Status.ENDED
        files = game.files()
    assert files["OPD/BANGKOK.1"] == b"\xff\0junk"
    assert files[SAVED].startswith(b"=2\r\n=2\r\n=51\r\n")
    samples, _ = soundfile.read(tmp_path / "sound.wav")
    assert abs(samples).max() > 0.1


def mark_bad(image):
    """Every free cluster of a FAT12 image."""
    image = bytearray(image)
    for cluster in range(2, int.from_bytes(image[22:24], "little") * 512 * 2 // 3 - 1):
        at, shift = 512 + cluster * 3 // 2, cluster % 2 * 4
        pair = int.from_bytes(image[at : at + 2], "little")
        if not pair >> shift & 0xFFF:
            image[at : at + 2] = (pair | 0xFF7 << shift).to_bytes(2, "little")
    return image


def test_a_full_disk_keeps_the_last_save(monkeypatch):
    monkeypatch.setattr(machine, "write_ssd", lambda *arguments: mark_bad(write_ssd(*arguments)))
    with start("siena", files={SAVED: UNFINISHED}) as game:
        press(game, "Enter Enter Psion+x")
        assert game.status is Status.SYSTEM
        press(game, "Esc Delete")
        assert game.status is Status.KEY
        assert game.files()[SAVED] == UNFINISHED
