"""WAV files, to and from the samples that a WVE file holds."""

import re
from io import BytesIO

import numpy as np

from opl_export.problems import Problem
from s3a.formats.wve import RATE, SIGNATURE, Samples, Sound, read_wve

MAX_SECONDS = 1048  # what the largest SSD holds

_MOST_SAMPLES = 100_000_000  # a compressed file can claim any number
_FULL_SCALE = 32768
# libsndfile reads on as far as a file goes, and only its log tells that there should be more.
_SHORTFALL = re.compile(r"(?m)^ *(?:data|SSND|Data Size|riff|Riff size) *: (\d+) \(should be (\d+)")
_UNKNOWN_LENGTH = 0x7F000000  # a program that writes to a pipe claims this or more


def read_sound(data: bytes) -> Sound:
    """A WVE or a WAV file, whichever it is."""
    return read_wve(data) if data.startswith(SIGNATURE) else Sound(read_wav(data))


def read_wav(data: bytes) -> Samples:
    """Mix the channels and resample to the machine's rate."""
    import soundfile
    import soxr

    try:
        with soundfile.SoundFile(BytesIO(data)) as file:
            rate = file.samplerate
            if file.frames > MAX_SECONDS * rate:
                raise Problem(f"the sound is over {MAX_SECONDS} seconds long: no SSD holds it")
            if file.frames * file.channels > _MOST_SAMPLES:
                raise Problem(f"the sound has over {_MOST_SAMPLES} samples: lower its rate first")
            for claimed, present in _SHORTFALL.findall(file.extra_info):
                if int(present) + 1 < int(claimed) < _UNKNOWN_LENGTH:  # 1 is for padding
                    raise Problem(f"the sound is cut short: it has {present} of {claimed} bytes")
            frames = file.read(file.frames, "float32", always_2d=True)  # GSM needs the count
            mono = np.nan_to_num(frames).clip(-1, 1).mean(1)
    except soundfile.LibsndfileError as error:
        raise Problem(f"not a readable WAV file: {error.error_string}") from None
    if rate != RATE:
        mono = soxr.resample(mono, rate, RATE)
    samples: Samples = (mono * _FULL_SCALE).round().clip(-32768, 32767).astype(np.int16)
    return samples


def write_wav(samples: Samples) -> bytes:
    """A 16-bit mono WAV file at the machine's rate."""
    import soundfile

    file = BytesIO()
    soundfile.write(file, samples, RATE, format="WAV", subtype="PCM_16")
    return file.getvalue()
