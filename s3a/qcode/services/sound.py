"""Beeps and WVE files."""

from opl_export.portable.errors import PsionError
from s3a.qcode.numbers.integers import signed_word
from s3a.qcode.services.binding import Provider, Registers, service


class SoundServices(Provider):
    @service(0x118B)
    def _beep(self, registers: Registers) -> None:
        self.machine.speaker.beep(signed_word(registers.bx), registers.cx)

    def _start_sound(self, registers: Registers) -> float:
        return self.machine.speaker.play(
            self.text(registers.bx), signed_word(registers.cx), registers.dx
        )

    @service(0x1F86)
    def _play(self, registers: Registers) -> None:
        self.machine.sleep(self._start_sound(registers))
        registers.ax = 0

    @service(0x1E86)
    def _play_later(self, registers: Registers) -> None:
        status = signed_word(registers.di)
        try:
            seconds = self._start_sound(registers)
            self.context.playing = self.context.requests.complete_after(
                seconds, status, is_sound=True
            )
        except PsionError as error:
            self.context.requests.complete(status, error.code)

    @service(0x2086)
    def _cancel_playing(self, registers: Registers) -> None:
        if self.context.playing is not None:
            self.machine.speaker.cancel()
            self.context.requests.cancel(self.context.playing)
            self.context.playing = None
