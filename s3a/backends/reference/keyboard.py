"""Keys, events and time."""

from opl_export.portable import Key
from opl_export.portable.keyboard import Keyboard
from s3a.backends.reference.music import MusicalApp

TENTH = 0.1


class ReferenceKeyboard(MusicalApp, Keyboard):
    _held = 0  # a key that was read before wait_key asked for it
    _period = 0
    _due = 0.0
    _counted_down = 0.0

    def wait_key(self) -> int:
        key, self._held = self._held, 0
        while not key:
            timed = self._period and not self._away
            left = self._due - self._machine.clock.elapsed if timed else None
            key = self._next_key() if self._machine.wait(left) else Key.TIMER
        if key == Key.TIMER:
            self.set_timer(self._period)
        elif key == Key.ESC:
            self._await_release()
        return key

    def set_timer(self, tenths: int) -> None:
        self._period, self._due = tenths, self._machine.clock.elapsed + tenths * TENTH

    def pause(self, tenths: int) -> bool:
        key = self._held or self._away
        for _ in range(tenths):
            if key:
                break
            self._machine.sleep(TENTH)
            key = self._next_key()
            if key == Key.ESC or key >= Key.MENU:
                self._held = key
        self.set_timer(self._period)
        return bool(key)

    def start_countdown(self, tenths: int) -> None:
        # Half a tenth early, so that rounding cannot add a pause.
        self._counted_down = self._machine.clock.elapsed + (tenths - 0.5) * TENTH

    def counting(self) -> bool:
        return self._machine.clock.elapsed < self._counted_down

    def _next_key(self) -> int:
        """The code of a queued event; 0 if there is none, or it is nothing to an app."""
        events = self._machine.events
        event = events.take()
        code = event.code if event else 0
        if code == Key.BACKGROUND:
            self._away = True
            self._music.mute()
            self._machine.speaker.cancel()
        elif code == Key.CLOSE:
            return code if events.take_command().startswith("X") else 0
        elif not code or code > Key.BACKGROUND or (code == Key.FOREGROUND and not self._away):
            return 0
        else:
            self._away = False
            self._music.notice_user()
        return code

    def _await_release(self) -> None:
        """Wait for Esc to come up, and drop its repeats."""
        while self._machine.events.held:
            self._machine.sleep(TENTH)
        if not self._held:
            while (key := self._next_key()) == Key.ESC:
                pass
            self._held = key
