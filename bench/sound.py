"""Sunshine left alone at its title on the real ROM: when it falls silent, and switches off.

python bench/sound.py [--machine siena]
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np

from s3a.backends.mame.emulator import MameEmulator
from s3a.backends.start import Setup, launch_of
from s3a.backends.target import Target
from s3a.cli import _options as options
from s3a.device.models import model_named
from s3a.formats.wav import read_wav
from s3a.formats.wve import RATE

LONGEST = 540  # emulated seconds
AUDIBLE = 1000  # of 32768


@click.command(help=__doc__)
@click.option("--machine", default="psion3a", show_default=True)
@options.roms
def main(machine: str, roms: Path | None) -> None:
    setup = Setup("mame", model_named(machine), timeout=600, roms=roms)
    with TemporaryDirectory() as folder:
        wav = Path(folder) / "sound.wav"
        with MameEmulator(launch_of(Target("sunshine"), setup), wav=wav, auto_off=True) as psion:
            while not psion.switched_off and psion.elapsed < LONGEST:
                psion.wait(10)
            click.echo(f"{'off' if psion.switched_off else 'STILL ON'} after {psion.elapsed:.0f} s")
        samples = read_wav(wav.read_bytes())
    seconds = samples[: len(samples) // RATE * RATE].reshape(-1, RATE)
    heard = np.flatnonzero(seconds.std(axis=1) > AUDIBLE)
    click.echo(f"sound in {len(heard)} of the recording's seconds, from {heard[0]} to {heard[-1]}")


if __name__ == "__main__":
    main()
