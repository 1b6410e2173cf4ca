"""A program on the real ROM, behind the interface that all back ends share."""

from contextlib import suppress
from pathlib import Path

from PIL import Image

from opl_export.problems import Problem
from s3a.backends.base import Emulator, Launch, Status, new_file_path
from s3a.backends.mame import epoc, shell
from s3a.backends.mame.monitor import Wait
from s3a.backends.mame.session import Session
from s3a.device.input.keys import KeyPress

_PROCESS_LIMIT = 0x10000
_MOST_CREDIT = 30000

# The window server keeps the state of the blinking cursor a little after this text.
_CURSOR_LANDMARK, _CURSOR_OFFSET, _CURSOR_DARK = b"SCREEN.PIC\0$WS_SD\0TIM:", 26, b"\x05"
_BLINK = 2  # emulated seconds, dark and lit


class MameEmulator(Emulator):
    """Runs a launch headless. `wav` gets the machine's sound on closing.

    The machine never switches itself off, unless `auto_off` is set. `busy` needs `timed`.
    """

    def __init__(
        self,
        launch: Launch,
        mame: Path | None = None,
        wav: Path | None = None,
        *,
        auto_off: bool = False,
        timed: bool = False,
    ) -> None:
        self._session = Session(launch, mame, wav=wav)
        self._machine, self._monitor = self._session.machine, self._session.monitor
        self._wait = Wait(Status.KEY, 0)
        self._elapsed = 0.0
        self._in_background = False
        self.reaction = 0.0  # emulated seconds from the last key going down to the next wait
        try:
            if not auto_off:
                self._machine.stay_on()
            if timed:
                self._machine.busy_seconds()
            self._run_to_wait(self._session.start())
        except BaseException:
            self.close()
            raise

    @property
    def status(self) -> Status:
        return self._wait.status

    @property
    def elapsed(self) -> float:
        """Time that we add, to see a key come up or a cursor light, does not count."""
        return self._elapsed

    @property
    def busy(self) -> float:
        """The emulated seconds since the program's start in which the processor has had work."""
        until = self._monitor.busy_at_end or self._machine.busy_seconds()
        return until - self._monitor.busy_at_start

    @property
    def printed(self) -> str:
        return self._monitor.printed

    @property
    def may_go_on(self) -> bool:
        return self.status is not Status.ENDED and not self._wait.needs_key

    @property
    def spare_memory(self) -> int:
        """The least that the program has had left of its 64 KB whenever the machine was idle."""
        return _PROCESS_LIMIT - self._monitor.largest_size

    @property
    def switched_off(self) -> bool:
        return not self._machine.is_on

    def press(self, key: KeyPress, hold: float = 0) -> None:
        if self.status is Status.ENDED:
            return
        start = self._begin()
        self._machine.strike(key, hold)
        self._run_to_wait(start, at_least=hold)

    def wait(self, seconds: float) -> None:
        tenths = round(seconds * 10)
        if self._wait.takes_credit and tenths > 0:
            start, credit = self._begin(), min(tenths, _MOST_CREDIT)
            self._monitor.grant(credit)
            self._run_to_wait(start)
            self._elapsed += credit / 10
            if tenths > credit:
                self.wait((tenths - credit) / 10)
        elif self.status is not Status.ENDED and not self._wait.takes_credit:
            start = self._begin()
            self._machine.run_until(lambda: self._machine.now >= start + seconds or self._is_over())
            self._run_to_wait(start, at_least=seconds)

    def ask_to_close(self) -> None:
        if self.status is Status.ENDED:
            return
        start = self._begin()
        self._show_system_screen()
        shell.exit_selected(self._machine)
        self._run_to_wait(start)
        if self._wait.status is not Status.ENDED:
            self.to_foreground()

    def ask_for_new_file(self, name: str) -> None:
        new_file_path(self._session.app, name, self.files())
        start = self._begin()
        self._show_system_screen()
        shell.name_new_file(self._machine, name)
        self._in_background = False
        self._run_to_wait(start)
        self.press(KeyPress("Enter"))

    def to_background(self) -> None:
        """Press the System button."""
        start = self._begin()
        self._show_system_screen()
        self._run_to_wait(start)

    def to_foreground(self) -> None:
        """Go back to the program from the System screen."""
        if self._in_background:
            self._in_background = False
            self.press(KeyPress("Enter"))

    def _show_system_screen(self) -> None:
        if not self._in_background:
            self._session.select_on_system_screen()
            self._in_background = True

    def frame(self) -> Image.Image:
        """A blinking cursor is always lit. After the end, this is the program's last screen."""
        if self.status is Status.ENDED:
            return self._machine.photograph()
        self._machine.start_stopwatch()
        end = self._machine.now + _BLINK
        while self._cursor_is_dark() and self._machine.now <= end:
            self._machine.step()
            self._machine.settle()  # the flag means nothing while the window server is at work
        return self._machine.screen()

    def _cursor_is_dark(self) -> bool:
        kernel = self._machine.kernel
        server = kernel.process(epoc.WINDOW_SERVER)
        assert server
        landmark = kernel.find(server, _CURSOR_LANDMARK)
        assert landmark is not None
        return kernel.peek(server.address + landmark + _CURSOR_OFFSET, 1) == _CURSOR_DARK

    def files(self) -> dict[str, bytes]:
        self._machine.start_stopwatch()
        files = self._machine.eject("A")
        self._machine.put_back("A")
        self._machine.run_until(lambda: self._monitor.current_wait() or self._is_over())
        return {path: data for path, data in files.items() if not path.endswith("/")}

    def close(self) -> None:
        self._session.close()

    def _begin(self) -> float:
        if self.status is Status.ENDED:
            raise Problem("the program has ended")
        self._machine.start_stopwatch()
        return self._machine.now

    def _is_over(self) -> bool:
        return self._monitor.ended is not None or self._monitor.error is not None

    def _run_to_wait(self, start: float, at_least: float = 0) -> None:
        machine, monitor = self._machine, self._monitor
        monitor.forget_polls()
        while not (wait := monitor.current_wait()) and monitor.error is None and machine.is_on:
            machine.step()
        if monitor.error is not None:
            wait = Wait(Status.ENDED, machine.now)
            self._session.dismiss_error()
        self._wait = wait or self._wait
        self.reaction = max(self._wait.since - start, 0)
        self.overrun = max(machine.now - start - max(self.reaction, at_least), 0)  # at the wait
        self._elapsed += self.reaction if self._is_over() else max(self.reaction, at_least)
        if self._is_over() and (error := self._session.failure()):
            with suppress(Problem):
                error.screen = machine.photograph()
            raise error
