"""Samples, beeps and tunes."""

from contextlib import suppress

from opl_export.portable import PsionError
from opl_export.portable.sound import Sound
from opl_export.problems import Problem
from s3a.backends.reference.app import Fatal, fitting
from s3a.backends.reference.music import MusicalApp
from s3a.formats.tune import read_tun

VOLUME = 1


class ReferenceSound(MusicalApp, Sound):
    _tune_name = ""

    def play_sound(self, name: str) -> bool:
        if not self._machine.model.has_codec:
            return False
        self._music.mute()
        self._machine.speaker.cancel()
        pattern = f"*{fitting(name, 8)}"
        if not self._away:
            with suppress(PsionError):  # users may delete the sounds
                self._machine.speaker.play(pattern, volume=VOLUME)
            self._music.resume()
        return True

    def beep(self, hertz: int, thirtyseconds: int) -> None:
        if not self._away:
            pitch = 512_000 // hertz - 1
            self._music.make_way(lambda: self._machine.speaker.beep(-thirtyseconds, pitch))

    def stop_sound(self) -> None:
        speaker = self._machine.speaker
        if self._machine.model.has_codec and speaker.busy and not speaker.voices_open:
            speaker.cancel()
            self._music.resume()

    def play_tune(self, name: str) -> None:
        if name == self._tune_name:
            return
        self.stop_tune()
        path = self._find(f"{fitting(name, 8)}.TUN")
        try:
            self._music.play(read_tun(self._machine.drives.read(path)))
        except Problem:
            raise Fatal(f"{name}.TUN is old or damaged", "Copy it again to \\OPD\\") from None
        self._tune_name = name
        if self._away:
            self._music.mute()

    def stop_tune(self) -> None:
        self._tune_name = ""
        self._music.play(None)
