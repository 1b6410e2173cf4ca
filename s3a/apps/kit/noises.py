"""The sound of dice, on a machine that plays samples and on one that only beeps."""

from s3a import Psion


def rattle(psion: Psion, count: int) -> None:
    """Start the sound of `count` dice rolling."""
    if not psion.play_sound("dice" if count > 1 else "die"):
        psion.beep(500 + 90 * count, 1)
