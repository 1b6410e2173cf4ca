"""A disk's light in the status window."""

_HALF = 0.5  # seconds


class Light:
    """It is on in the later half of a second, if the disk was used in the earlier half.

    That is the ROM's usual way. Now and then it flickers or skips a turn, which we leave out.
    """

    def __init__(self) -> None:
        self._is_used = False
        self._seconds = range(0)

    def note_use(self) -> None:
        self._is_used = True

    def note_work(self, start: float, end: float) -> None:
        """Any use since the last call took place between these times."""
        if self._is_used and (seconds := range(int(start + _HALF), int(end) + 1)):
            self._seconds = seconds
        self._is_used = False

    def is_on(self, now: float) -> bool:
        return int(now) in self._seconds and now % 1 >= _HALF
