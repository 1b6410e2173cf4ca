"""The window's loop: events in, pictures and sound out."""

import math
import os
import sys
import time
from itertools import count
from pathlib import Path

import pygame

from opl_export.problems import Problem
from s3a.device.sound.speaker import SoundEvent
from s3a.formats.pictures import png
from s3a.formats.shades import shaded_image
from s3a.output import write_atomically
from s3a.signals import Terminated
from s3a.window.audio import Audio
from s3a.window.controls import GAMEPAD_LEGEND, KEYBOARD_LEGEND, SCREENSHOT_KEY, Controls
from s3a.window.live import LiveRun
from s3a.window.switches import LEGEND, Switches
from s3a.window.view import View

_TICK = 1 / 60  # pygame's own `event.wait` looks a thousand times a second
_TURN = 0.0005  # how long a busy program may keep the window waiting, many times a frame
_NEWS_SECONDS = 4
_LEGEND = (*KEYBOARD_LEGEND, *LEGEND, ("F12", "Screenshot"))
_UNSEEN_DRIVERS = ("offscreen", "dummy")  # SDL falls back on these


class Desktop:
    def __init__(self, run: LiveRun, name: str, scale: int | None, switches: Switches) -> None:
        _open_display()
        pygame.font.init()
        sys.setswitchinterval(_TURN)
        self._run, self._name = run, name.lower()
        model = run.machine.model
        longest = _LEGEND + GAMEPAD_LEGEND  # or a gamepad would shrink the screen
        self.view = View(model, f"{name.title()} - {model.title}", scale, longest)
        self._controls = Controls(run, self.tell)
        self._news, self._news_until = "", 0.0
        self._dismissed = False
        self.notice = ""  # lies over the screen
        self.frames = 0  # drawn so far
        self._audio: Audio | None = None
        self.switches = switches
        self._follow_switches()

    def _follow_switches(self) -> None:
        switches = self.switches
        self._run.set_speed(switches.present_speed, switches.fast)
        self.view.fill_screen(switches.full_screen)
        try:
            if not (self._audio or switches.mute):
                self._audio = Audio()
        except pygame.error:
            switches.mute = True
            self.tell("No sound: there is no audio device")
        if self._audio:
            self._audio.switch(switches.mute, switches.paused)
            self._run.machine.speaker.on_sound = self._hear

    def _hear(self, sound: SoundEvent) -> None:
        if self._audio and not self._run.is_replaying:
            self._audio.hear(sound)

    def take(self, run: LiveRun) -> None:
        """Start another run in place of one that is over."""
        self._run = self._controls.run = run
        self._follow_switches()
        run.start()

    def _is_done(self) -> bool:
        """Whether to close, now that the program has ended."""
        run = self._run
        self.tell("The program has ended. Press Esc or Enter", math.inf)
        return bool(run.is_application or run.is_closing or run.failure or self._dismissed)

    def _ask_to_close(self) -> None:
        self.switches.paused = False  # the program may have a question
        self._follow_switches()
        self._run.ask_to_close()

    def tell(self, news: str, seconds: float = _NEWS_SECONDS) -> None:
        self._news, self._news_until = news, time.monotonic() + seconds

    def loop(self) -> None:
        """Until the program and the player are done."""
        self._run.start()
        try:
            going = True
            while going:
                try:
                    going = self.tick()
                except KeyboardInterrupt:
                    self._ask_to_close()
        except Terminated:
            self._let_it_save()
            raise
        finally:
            self._run.stop()
            pygame.quit()

    def _let_it_save(self) -> None:
        """The process is to end, and nobody is there to answer a question."""
        if not self._run.is_closing:
            self._run.ask_to_close()
        while self._run.is_closing and not self._run.is_over:
            time.sleep(_TICK)

    def tick(self) -> bool:
        """One turn of the loop; False after the last."""
        run, now = self._run, time.monotonic()
        for event in pygame.event.get():
            self._handle(event, now)
        self._controls.repeat(now)
        if run.is_over and self._is_done():
            return False
        if self._audio and not (run.is_closing or self.switches.paused):
            self._audio.play()
        legend = _LEGEND + (GAMEPAD_LEGEND if self._controls.gamepads else ())
        news = self._news if now < self._news_until else str(self.switches)
        self.frames += self.view.show(run.picture(), legend, news, self.notice)
        time.sleep(max(now + _TICK - time.monotonic(), 0))
        return True

    def _handle(self, event: pygame.event.Event, now: float) -> None:
        key = event.key if event.type == pygame.KEYDOWN else None
        if event.type == pygame.QUIT:
            self._ask_to_close()
        elif self.switches.handle(event):
            self._follow_switches()
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._follow_switches()
            self._controls.handle(event, now)
        elif event.type in (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED):
            self.view.forget()
        elif key == SCREENSHOT_KEY:
            self._take_screenshot()
        elif key in (pygame.K_ESCAPE, pygame.K_RETURN, pygame.K_KP_ENTER) and self._run.is_over:
            self._dismissed = True
        else:
            self._controls.handle(event, now)

    def _take_screenshot(self) -> None:
        model = self._run.machine.model
        picture = png(shaded_image((model.width, model.height), self._run.picture()))
        paths = (Path(f"{self._name}-{number:03}.png") for number in count(1))
        path = next(each for each in paths if not os.path.lexists(each))
        try:
            write_atomically(path, picture)
        except OSError as error:
            self.tell(f"Cannot write {path}: {error.strerror}")
        else:
            self.tell(f"Saved {path}")


def _open_display() -> None:
    instead = "`s3a preview` and `s3a run` need none"
    try:
        pygame.display.init()
    except pygame.error as error:
        raise Problem(f"there is no display for a window ({error}): {instead}") from None
    driver = pygame.display.get_driver()
    if driver in _UNSEEN_DRIVERS and driver != os.environ.get("SDL_VIDEODRIVER"):
        raise Problem(f"there is no display for a window: {instead}")
    if driver == "x11":  # OpenGL only adds a copy, which is slow without a graphics card
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    pygame.display.set_allow_screensaver(True)
