"""Speak Sunshine's calls into WVE files: `python tools/make_voices.py en=VOICE.onnx de fr`.

A language alone is spoken by SVOX Pico, and needs `pip install py-nanotts`. With a Piper model it
needs `pip install piper-tts`.
The words are in s3a/apps/sunshine/voices/calls.toml.
"""

import io
import tomllib
import wave
from collections.abc import Callable
from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray

from s3a.apps.sunshine.catalogue import LANGUAGES
from s3a.apps.sunshine.sound import Call
from s3a.formats.wav import read_wav
from s3a.formats.wve import RATE, Sound, write_wve
from s3a.output import write_atomically

VOICES = Path(__file__).parent.parent / "s3a" / "apps" / "sunshine" / "voices"
SPEEDS = (1.0, 1.1, 1.2, 1.35)  # tried in turn, until a call fits its time
LOUDNESS = 0.25  # the root mean square, of full scale
FADE = RATE // 100
PICO_RATE = 16000
PICO_VOICES = {"en": "en-GB", "de": "de-DE", "fr": "fr-FR"}

Wave = NDArray[np.float64]
Voice = Callable[[str, float], bytes]  # from words and a speed to a WAV file


def pico(language: str) -> Voice:
    from py_nanotts import NanoTTS  # type: ignore[import-not-found]

    def speak(words: str, speed: float) -> bytes:
        file = io.BytesIO()
        with wave.open(file, "wb") as writer:
            writer.setparams((1, 2, PICO_RATE, 0, "NONE", ""))
            writer.writeframes(NanoTTS().speak(words, PICO_VOICES[language], speed=0.9 * speed))
        return file.getvalue()

    return speak


def piper(model: str) -> Voice:
    from piper import PiperVoice, SynthesisConfig  # type: ignore[import-not-found]

    voice = PiperVoice.load(model)

    def speak(words: str, speed: float) -> bytes:
        file = io.BytesIO()
        with wave.open(file, "wb") as writer:
            voice.synthesize_wav(words, writer, SynthesisConfig(length_scale=1.1 / speed))
        return file.getvalue()

    return speak


def filtered(sound: Wave) -> Wave:
    """Drop the bass that a small speaker cannot play, and lift the consonants."""
    size = len(sound) + RATE  # room for the filter to ring out
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    gain = np.interp(hertz, (120, 350, 1000, 2800, 3600, 4000), (0, 1, 1, 1.8, 1.8, 0))
    return np.fft.irfft(np.fft.rfft(sound, size) * gain, size)[: len(sound)]


def trimmed(sound: Wave) -> Wave:
    level = np.convolve(np.abs(sound), np.ones(2 * FADE), "same")
    heard = np.flatnonzero(level > 0.015 * level.max())
    sound = sound[max(heard[0] - FADE, 0) : heard[-1] + FADE]
    steps = np.arange(len(sound))
    return sound * np.minimum(np.minimum(steps, steps[::-1]) / FADE, 1)


def levelled(sound: Wave) -> Wave:
    """Equally loud, with the peaks rounded off instead of clipped."""
    gain = LOUDNESS / float(np.sqrt(np.mean(sound**2)))
    return np.tanh(sound * gain)


def clip(voice: Voice, words: str, seconds: float) -> Sound:
    for speed in SPEEDS:
        sound = trimmed(filtered(read_wav(voice(words, speed)).astype(np.float64)))
        if len(sound) <= seconds * RATE:
            return Sound((levelled(sound) * 32767).astype(np.int16))
    raise click.ClickException(f"{words!r} takes more than {seconds} s: say less")


@click.command(help=__doc__)
@click.argument("voices", nargs=-1, required=True)
def main(voices: tuple[str, ...]) -> None:
    calls = tomllib.loads((VOICES / "calls.toml").read_text("utf-8-sig"))["calls"]
    for language, _, model in (voice.partition("=") for voice in voices):
        if language not in LANGUAGES:
            raise click.UsageError(f"{language} is none of {', '.join(LANGUAGES)}")
        voice = piper(model) if model else pico(language)
        for call in Call:
            entry = calls[call.name.lower()]
            sound = clip(voice, entry[language], entry["seconds"])
            write_atomically(VOICES / f"sun{language}{call.value}.wve", write_wve(sound))
            click.echo(f"{len(sound.samples) / RATE:.2f} s  {entry[language]}")


if __name__ == "__main__":
    main()
