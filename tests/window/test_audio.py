import numpy as np
import pygame
import pytest

from s3a.device.sound.speaker import Beep, Notes, Sample, Silence
from s3a.formats.wve import Sound
from s3a.window.audio import RATE, Audio, render


def pitch(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)


def test_a_beep():
    samples = render(Beep(0, 0.5, 880))
    assert (len(samples), pitch(samples)) == (RATE / 2, 880)


def test_a_sample_keeps_its_pitch_and_its_silence():
    tone = (np.sin(np.arange(8000) * 2 * np.pi * 500 / 8000) * 20_000).astype(np.int16)
    samples = render(Sample(0, 2, "TONE", Sound(tone, silence=32), 0))
    assert (len(samples), pitch(samples[:RATE]), samples[RATE:].any()) == (2 * RATE, 500, False)
    assert samples.max() == pytest.approx(20_000, rel=0.05)


def test_notes_and_rests():
    first, rest, last = np.split(render(Notes(0, 3, 1, ((440, 1), (0, 1), (660, 1)), 2)), 3)
    assert (pitch(first), rest.any(), pitch(last)) == (440, False, 660)


def test_two_voices_sound_together_until_silenced():
    audio = Audio()
    for event in (Beep(0, 0, 440), *(Notes(0, 60, voice, ((440, 60),), 2) for voice in (1, 2))):
        audio.hear(event)
    audio.play()
    assert [pygame.mixer.Channel(number).get_busy() for number in range(3)] == [False, True, True]
    audio.hear(Silence(0))
    audio.play()
    assert not pygame.mixer.get_busy()
