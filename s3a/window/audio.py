"""The machine's sound events, on the desktop's loudspeaker."""

import queue
from typing import Any

import numpy as np
import pygame
import soxr
from numpy.typing import NDArray

from s3a.device.clock import TICK
from s3a.device.sound.speaker import Beep, Notes, Sample, Silence, SoundEvent
from s3a.formats import wve

RATE = 24_000
_LONGEST_TUNE = 600  # seconds of one voice that are made at once
_EDGE = RATE // 250  # a tone fades in and out over so many samples, or it would click
_BEEP_LEVEL, _VOICE_LEVEL = 0.12, 0.25
_VOLUME_STEP = 0.75
_CHANNELS = 3  # beeps and samples, and two voices

Wave = NDArray[np.floating[Any]]


class Audio:
    """Raises `pygame.error` if there is no device. `hear` may be called from any thread."""

    def __init__(self) -> None:
        pygame.mixer.init(RATE, -16, 1, 512, allowedchanges=0)
        self._events: queue.SimpleQueue[SoundEvent] = queue.SimpleQueue()
        self.hear = self._events.put
        self._volume = 1

    def switch(self, mute: bool, paused: bool) -> None:
        """A mute sound goes on, so that it comes back at the right place."""
        self._volume = int(not mute)
        for number in range(_CHANNELS):
            pygame.mixer.Channel(number).set_volume(self._volume)
        if paused:
            pygame.mixer.pause()
        else:
            pygame.mixer.unpause()

    def play(self) -> None:
        """Start what has been heard since the last call."""
        while not self._events.empty():
            event = self._events.get()
            if isinstance(event, Silence):
                pygame.mixer.stop()
            elif len(samples := render(event)):
                channel = pygame.mixer.Channel(event.voice if isinstance(event, Notes) else 0)
                sound = pygame.mixer.Sound(buffer=samples.tobytes())
                if isinstance(event, Sample):
                    milliseconds = min(max(round(event.seconds * 1000), 1), 2**31 - 1)
                    channel.play(sound, max(event.sound.repeats, 1) - 1, milliseconds)
                else:
                    channel.play(sound)
                channel.set_volume(self._volume)


def render(event: Beep | Sample | Notes) -> NDArray[np.int16]:
    """A sample comes once, without its repeats."""
    wave: Wave
    match event:
        case Beep():
            wave = np.sign(_sine(event.hertz, round(event.seconds * RATE))) * _BEEP_LEVEL
        case Sample():
            wave = soxr.resample(event.sound.samples / np.float32(32768), wve.RATE, RATE)
            wave = np.pad(wave, (0, round(event.sound.silence * TICK * RATE))) * _gain(event.volume)
        case Notes():
            wave = _tune(event) * (_VOICE_LEVEL * _gain(event.volume))
    return np.asarray(np.clip(wave, -1, 1) * 32767, np.int16)


def _gain(volume: int) -> float:
    return _VOLUME_STEP ** min(max(volume, 0), 5)


def _tune(event: Notes) -> Wave:
    wave = np.zeros(round(min(event.seconds, _LONGEST_TUNE) * RATE), np.float32)
    start = 0.0
    for hertz, seconds in event.notes:
        note = wave[round(start * RATE) : round((start + seconds) * RATE)]
        steps = np.arange(len(note))
        note[:] = _sine(hertz, len(note)) * np.minimum(np.minimum(steps, steps[::-1]) / _EDGE, 1)
        start += seconds
    return wave


def _sine(hertz: float, length: int) -> Wave:
    audible = hertz if hertz < RATE / 2 else 0  # a higher tone would fold back as a false one
    return np.asarray(np.sin(np.arange(length) * (2 * np.pi * audible / RATE)), np.float32)
