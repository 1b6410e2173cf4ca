"""The tour's scale on the real ROMs, judged by the pitches in MAME's recording."""

from itertools import groupby

import numpy as np
import pytest

from s3a.backends.base import perform
from s3a.backends.mame.emulator import MameEmulator
from s3a.backends.mame.locate import find_roms
from s3a.backends.start import Setup, launch_of
from s3a.device.models import PSION_3A, SIENA
from s3a.formats.wav import read_wav
from s3a.formats.wve import RATE
from s3a.keyscript import load_script
from tests.backends.test_music import SCALE, TOUR

pytestmark = pytest.mark.rom
WINDOW = RATE // 20


def recorded(model, wav):
    setup = Setup("mame", model, {}, roms=find_roms())
    return MameEmulator(launch_of(TOUR, setup), wav=wav)


def keys(emulator, script):
    list(perform(emulator, load_script(script)))


def notes_in(wav, pitches):
    """Those of `pitches` that are held for a tenth of a second, in order, with their times."""
    samples = read_wav(wav.read_bytes()) / 32768
    windows = samples[: len(samples) // WINDOW * WINDOW].reshape(-1, WINDOW)
    waves = np.exp(2j * np.pi * np.outer(np.arange(WINDOW), pitches) / RATE)
    strengths = abs(windows * np.hanning(WINDOW) @ waves) * 4 / WINDOW
    found = [pitches[row.argmax()] if row.max() > 0.15 else 0 for row in strengths]
    runs = [(pitch, [*run]) for pitch, run in groupby(range(len(found)), found.__getitem__)]
    return [(pitch, run[0] / 20) for pitch, run in runs if pitch and len(run) > 1]


def test_the_3a_goes_on_after_keys_a_clip_a_menu_and_the_background(tmp_path):
    with recorded(PSION_3A, tmp_path / "out.wav") as emulator:
        keys(emulator, "m 1s z")
        assert emulator.reaction < 0.2
        keys(emulator, "1s c 2s Menu 1s Esc 2s")
        emulator.to_background()
        emulator.wait(3)
        emulator.to_foreground()
        keys(emulator, "4s")
    notes = notes_in(tmp_path / "out.wav", SCALE)
    assert [pitch for pitch, _ in groupby(pitch for pitch, _ in notes)][:17] == SCALE + SCALE[:2]
    gaps = [gap for gap in np.diff([time for _, time in notes]) if gap > 0.9]
    assert len(gaps) == 3
    # Each includes as much of a note, 0.4 s, as had sounded when the tune stopped.
    assert gaps[0] < 2.3
    assert 2 < gaps[1] < 3.5 < gaps[2]
    assert notes_in(tmp_path / "out.wav", [262, 330, 392])[0] == (262, notes[0][1])


def test_the_siena_beeps_in_time_an_octave_down(tmp_path):
    with recorded(SIENA, tmp_path / "out.wav") as emulator:
        keys(emulator, "m 6s")
    lower = [pitch / 2 for pitch in SCALE]
    notes = notes_in(tmp_path / "out.wav", lower)[:14]
    assert [pitch for pitch, _ in notes] == lower[:14]
    assert notes[13][1] - notes[0][1] == pytest.approx(13 * 0.4, abs=0.3)
