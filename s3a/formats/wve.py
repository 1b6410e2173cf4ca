"""WVE files: Psion's sampled sound, 8000 A-law bytes a second."""

import struct
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from opl_export.problems import Problem

SIGNATURE = b"ALawSoundFile**\0"
RATE = 8000

Samples = NDArray[np.int16]  # mono, RATE a second

_HEADER = struct.Struct("<16sHIHH6x")
_BIG_ENDIAN_HEADER = struct.Struct(">16sHIHH6x")  # as sox and libsndfile write it
_VERSION = 0x100F
_INVERTED_BITS = 0x55


@dataclass(frozen=True, eq=False)
class Sound:
    samples: Samples
    silence: int = 0  # after the samples, in 1/32 s
    repeats: int = 1  # 0 plays once too


def read_wve(data: bytes) -> Sound:
    if not data.startswith(SIGNATURE):
        raise Problem("not a Psion sound: it does not start with ALawSoundFile")
    if len(data) < _HEADER.size:
        raise Problem("the sound is cut short in its header")
    readings = [header.unpack_from(data)[2:] for header in (_HEADER, _BIG_ENDIAN_HEADER)]
    # Nothing marks the byte order, so take that in which the count is nearest to the truth.
    present = len(data) - _HEADER.size
    count, silence, repeats = min(readings, key=lambda each: _misfit(each[0], present))
    alaw = data[_HEADER.size : _HEADER.size + count]
    if len(alaw) < count:
        raise Problem(f"the sound is cut short: it has {len(alaw)} of its {count} samples")
    return Sound(_expand(alaw), silence, repeats)


def _misfit(count: int, present: int) -> tuple[bool, int]:
    return count > present, abs(count - present)


def write_wve(sound: Sound) -> bytes:
    if not (0 <= sound.silence <= 0xFFFF and 0 <= sound.repeats <= 0xFFFF):
        raise Problem("a sound's silence and repeats must each be 0 to 65535")
    header = _HEADER.pack(SIGNATURE, _VERSION, len(sound.samples), sound.silence, sound.repeats)
    return header + _compress(sound.samples)


# G.711: a sign, a three-bit segment and a four-bit step. Done here so that a build gives the same
# bytes everywhere, whatever sound library is installed.
def _expand(alaw: bytes) -> Samples:
    codes = np.frombuffer(alaw, np.uint8).astype(np.int16) ^ _INVERTED_BITS
    segment, step = codes >> 4 & 7, (codes & 15) * 16 + 8
    size = np.where(segment, (step + 256) << np.maximum(segment - 1, 0), step)
    return np.where(codes & 0x80, size, -size).astype(np.int16)


def _compress(samples: Samples) -> bytes:
    size = np.where(samples < 0, ~samples, samples)
    segment = np.searchsorted(256 << np.arange(7), size, side="right")
    step = size >> (np.maximum(segment, 1) + 3) & 15
    codes = np.where(samples < 0, 0, 0x80) | segment << 4 | step
    return bytes((codes ^ _INVERTED_BITS).astype(np.uint8))
