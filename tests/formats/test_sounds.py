from io import BytesIO

import numpy as np
import pytest
import soundfile

from opl_export.problems import Problem
from s3a.formats.wav import read_wav, write_wav
from s3a.formats.wve import Sound, read_wve, write_wve

EVERY_LEVEL = np.arange(-32768, 32768, dtype=np.int16)


def test_a_law_agrees_with_libsndfile():
    data = write_wve(Sound(EVERY_LEVEL, silence=3, repeats=2))
    assert data[:26] == b"ALawSoundFile**\0\x0f\x10\0\0\1\0\3\0\2\0"
    theirs, _ = soundfile.read(BytesIO(data), dtype="int16")
    sound = read_wve(data)
    assert (sound.silence, sound.repeats) == (3, 2)
    assert np.array_equal(sound.samples, theirs)
    assert (abs(theirs.astype(int) - EVERY_LEVEL) <= 8 + abs(EVERY_LEVEL.astype(int)) / 32).all()


def test_wav_keeps_every_sample():
    assert np.array_equal(read_wav(write_wav(EVERY_LEVEL)), EVERY_LEVEL)


def test_stereo_at_another_rate_keeps_its_pitch():
    tone, file = np.sin(np.arange(44100) * 2 * np.pi * 440 / 44100), BytesIO()
    soundfile.write(file, np.stack([tone, 0 * tone], 1), 44100, format="WAV", subtype="PCM_24")
    samples = read_wav(file.getvalue())
    assert len(samples) == 8000
    assert abs(np.fft.rfft(samples)).argmax() == 440
    assert samples.max() == pytest.approx(16384, rel=0.05)


def test_damage_is_refused():
    data = write_wve(Sound(EVERY_LEVEL[:4]))
    for size in range(len(data)):
        with pytest.raises(Problem):
            read_wve(data[:size])
    with pytest.raises(Problem, match="not a readable WAV"):
        read_wav(b"RIFF")


def sound_file(kind, subtype=None, samples=EVERY_LEVEL):
    soundfile.write(file := BytesIO(), samples, 8000, subtype, format=kind)
    return file.getvalue()


@pytest.mark.parametrize("count", [1, 256, 8000, 65536])
def test_a_wve_may_have_big_endian_numbers(count):
    data = sound_file("WVE", "ALAW", EVERY_LEVEL[:count])
    assert data[18:22] == count.to_bytes(4, "big")
    assert np.array_equal(read_wve(data).samples, soundfile.read(BytesIO(data), dtype="int16")[0])


@pytest.mark.parametrize("subtype", ["GSM610", "G721_32", "NMS_ADPCM_32", "IMA_ADPCM"])
def test_a_compressed_wav_is_read(subtype):
    tone = (np.sin(np.arange(3200) / 5) * 8000).astype(np.int16)
    assert np.corrcoef(read_wav(sound_file("WAV", subtype, tone))[:3200], tone)[0, 1] > 0.9


@pytest.mark.parametrize("kind", ["WAV", "AIFF", "AU", "W64", "RF64"])
def test_a_sound_that_is_cut_short_is_refused(kind):
    data = sound_file(kind)
    assert len(read_wav(data)) == len(EVERY_LEVEL)
    with pytest.raises(Problem, match="cut short"):
        read_wav(data[:-100])


@pytest.mark.parametrize("claim", [b"\xff\xff\xff\xff", b"\x00\xf0\xff\x7f"])
def test_a_wav_from_a_pipe_does_not_know_its_length(claim):
    data = sound_file("WAV")
    assert np.array_equal(read_wav(data[:4] + claim + data[8:40] + claim + data[44:]), EVERY_LEVEL)
