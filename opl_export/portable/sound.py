"""Sound never holds the program up, and is silent while the app is in the background."""

from opl_export.portable import opl, tunes
from opl_export.portable.host import inline
from opl_export.portable.speaker import away, buzz, has_codec, hush, playing

_START_SAMPLE = 0x1E86
_VOLUME = 1


class Sound:
    def play_sound(self, name: str) -> bool:
        """Start `name`.WVE from any disk's WVE folder, in place of a sound that still plays.

        Gives False on a machine that can only beep. A file that is missing is left unplayed.
        Work takes about three times as long meanwhile, so `beep` where a timer must be kept.
        """
        pattern = opl.StrVar(10)
        if not has_codec.value:
            return False
        hush()
        if tunes.wanted.value:
            tunes.mute()
        pattern.value = "*" + name + "\0"  # the star stands for every disk
        if not away.value:
            opl.CALL(
                _START_SAMPLE, opl.UADD(opl.ADDR(pattern), 1), 0, _VOLUME, 0, opl.ADDR(playing)
            )
        return True

    def beep(self, hertz: int, thirtyseconds: int) -> None:
        """Sound the buzzer for so many 32nds of a second, unless it still sounds."""
        if away.value or (tunes.wanted.value and tunes.defer(hertz, thirtyseconds)):
            return
        buzz(hertz, thirtyseconds)

    @inline
    def stop_sound(self) -> None:
        """Stop the WVE that plays."""
        hush()

    @inline
    def play_tune(self, name: str) -> None:
        """Play one of the app's tunes round and round. One that already plays just goes on.

        It starts at the next wait or pause. It gives way to samples, beeps, dialogs and menus, and
        goes on after them. It holds while the app answers a key, and after a minute or two with no
        key it rests until the next.
        """
        tunes.play(name)

    @inline
    def stop_tune(self) -> None:
        """Stop the tune."""
        if tunes.wanted.value:
            tunes.stop()
