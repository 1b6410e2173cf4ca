import numpy as np
import pytest

from s3a.device.machine import Machine
from s3a.device.models import PSION_3A, SIENA
from s3a.device.sound.speaker import Beep, Silence
from s3a.device.storage.disks import MemoryDisk
from s3a.device.storage.drives import Drives
from s3a.formats.wve import Sound, write_wve
from tests.device.test_drives import error_of


def listening(model=PSION_3A):
    disk = MemoryDisk({"WVE/HUM.WVE": write_wve(Sound(np.zeros(4000, np.int16), repeats=2))})
    machine, heard = Machine(model, Drives({"B": disk})), []
    machine.speaker.on_sound = heard.append
    return machine, machine.speaker, heard


def test_a_beep_waits_for_the_one_before_unless_it_is_negative():
    machine, speaker, heard = listening()
    for ticks in (64, -32, 16):
        speaker.beep(ticks, 511)
    assert heard == [Beep(0, 2, 1000), Beep(2, 0.5, 1000)]
    assert machine.clock.elapsed == 2


@pytest.mark.parametrize(("ticks", "seconds"), [(0, 1), (16, 0.5), (64, 1), (-64, 2)])
def test_a_sample_is_cut_or_padded(ticks, seconds):
    _, speaker, heard = listening()
    assert speaker.play("*hum", ticks) == heard[0].seconds == seconds


def test_one_sound_at_a_time():
    machine, speaker, heard = listening()
    assert error_of(speaker.play, "*none") == -33
    speaker.play("*hum")
    assert error_of(speaker.open_voices) == -9
    machine.sleep(0.25)
    speaker.cancel()
    assert heard[-1] == Silence(0.25)
    speaker.open_voices()
    assert error_of(speaker.play, "*hum") == -9


def test_notes_start_once_both_voices_have_some():
    _, speaker, heard = listening()
    speaker.open_voices()
    assert speaker.play_notes(1, [(440, 16), (0, 16)]) == {}
    assert speaker.play_notes(2, [(220, 8)]) == {1: 2, 2: 0.5}
    assert [event.notes for event in heard] == [((440, 1), (0, 1)), ((220, 0.5),)]


def test_the_siena_only_beeps():
    _, speaker, heard = listening(SIENA)
    assert error_of(speaker.play, "*hum") == -4
    speaker.open_voices()
    assert error_of(speaker.play_notes, 1, [(440, 1)]) == -45
    assert heard == []
