"""A PC's keyboard and gamepads, as the Psion's keys."""

import math
from collections.abc import Callable, Hashable
from contextlib import suppress

import pygame
from pygame._sdl2 import controller

from opl_export.problems import Problem
from s3a.device.input.keys import KeyPress, Modifier, parse_key
from s3a.window.live import LiveRun

SCREENSHOT_KEY = pygame.K_F12
KEYBOARD_LEGEND = (
    ("F1", "Help"),
    ("F2", "Menu"),
    ("F3", "Diamond"),
    ("Left Alt", "Psion"),
    ("Backspace", "Delete"),
)
GAMEPAD_LEGEND = (
    ("Pad A", "Enter"),
    ("Pad B", "Esc"),
    ("Pad X", "Space"),
    ("Pad Y", "o"),
    ("LB", "Delete"),
    ("RB", "Tab"),
    ("Start", "Menu"),
    ("Back", "Help"),
)

_KEYS = {
    pygame.K_RETURN: "Enter",
    pygame.K_KP_ENTER: "Enter",
    pygame.K_ESCAPE: "Esc",
    pygame.K_SPACE: "Space",
    pygame.K_TAB: "Tab",
    pygame.K_BACKSPACE: "Delete",
    pygame.K_DELETE: "Delete",
    pygame.K_UP: "Up",
    pygame.K_DOWN: "Down",
    pygame.K_LEFT: "Left",
    pygame.K_RIGHT: "Right",
    pygame.K_PAGEUP: "Psion+Up",
    pygame.K_PAGEDOWN: "Psion+Down",
    pygame.K_HOME: "Psion+Left",
    pygame.K_END: "Psion+Right",
    pygame.K_F1: "Help",
    pygame.K_F2: "Menu",
    pygame.K_F3: "Diamond",
}
_BUTTONS = {
    pygame.CONTROLLER_BUTTON_DPAD_UP: "Up",
    pygame.CONTROLLER_BUTTON_DPAD_DOWN: "Down",
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: "Left",
    pygame.CONTROLLER_BUTTON_DPAD_RIGHT: "Right",
    pygame.CONTROLLER_BUTTON_A: "Enter",
    pygame.CONTROLLER_BUTTON_B: "Esc",
    pygame.CONTROLLER_BUTTON_X: "Space",
    pygame.CONTROLLER_BUTTON_Y: "o",
    pygame.CONTROLLER_BUTTON_LEFTSHOULDER: "Delete",
    pygame.CONTROLLER_BUTTON_RIGHTSHOULDER: "Tab",
    pygame.CONTROLLER_BUTTON_START: "Menu",
    pygame.CONTROLLER_BUTTON_BACK: "Help",
}
_STICK = {
    pygame.CONTROLLER_AXIS_LEFTX: ("Left", "Right"),
    pygame.CONTROLLER_AXIS_LEFTY: ("Up", "Down"),
}
_PUSHED, _LET_GO = 20_000, 10_000  # of 32,767; apart, so that a trembling stick is one press
_REPEAT_DELAY, _REPEAT_INTERVAL = 0.4, 1 / 16
_NEVER_REPEAT = ("Esc", "Menu", "Help", "Diamond")  # these open and close things
_ALT_GR = pygame.KMOD_RALT | pygame.KMOD_MODE  # Windows reports it with Control


class Controls:
    """Characters come from SDL's text input, which knows layouts and dead keys and repeats."""

    def __init__(self, run: LiveRun, tell: Callable[[str], None]) -> None:
        self.run, self._tell = run, tell
        self.gamepads: list[controller.Controller] = []
        self._down: dict[Hashable, KeyPress] = {}  # by what holds it, the latest last
        self._typing: Hashable = None  # the key whose text comes next
        self._ignores_text = False
        self._next_repeat = math.inf
        with suppress(pygame.error):  # the keyboard is enough
            controller.init()

    def handle(self, event: pygame.event.Event, now: float) -> None:
        match event.type:
            case pygame.KEYDOWN:
                self._key_down(event, now)
            case pygame.KEYUP:
                self._release(event.scancode)
            case pygame.TEXTINPUT if not self._ignores_text:
                for character in event.text:
                    self._type(character)
            case pygame.WINDOWFOCUSLOST | pygame.CONTROLLERDEVICEREMOVED:
                self.gamepads = [pad for pad in self.gamepads if pad.attached()]
                for source in list(self._down):
                    self._release(source)
            case pygame.CONTROLLERDEVICEADDED:
                with suppress(pygame.error):  # it has gone again
                    self.gamepads.append(controller.Controller(event.device_index))
            case pygame.CONTROLLERBUTTONDOWN if event.button in _BUTTONS:
                self._press(("button", event.button), parse_key(_BUTTONS[event.button]), now)
            case pygame.CONTROLLERBUTTONUP:
                self._release(("button", event.button))
            case pygame.CONTROLLERAXISMOTION if event.axis in _STICK:
                for sign, key in zip((-1, 1), _STICK[event.axis], strict=True):
                    self._tilt((event.instance_id, key), key, event.value * sign, now)

    def repeat(self, now: float) -> None:
        if now >= self._next_repeat:
            self._next_repeat = now + _REPEAT_INTERVAL
            self.run.press(next(reversed(self._down.values())), is_repeat=True)

    def _key_down(self, event: pygame.event.Event, now: float) -> None:
        held = Modifier.SHIFT if event.mod & pygame.KMOD_SHIFT else Modifier.NONE
        if event.mod & pygame.KMOD_LALT:
            held |= Modifier.PSION
        if event.mod & pygame.KMOD_CTRL and not event.mod & _ALT_GR:
            held |= Modifier.CONTROL
        is_chord = bool(held & (Modifier.PSION | Modifier.CONTROL))
        self._typing, self._ignores_text = event.scancode, is_chord or event.key in _KEYS
        if event.key == pygame.K_SPACE and not is_chord:
            self._ignores_text = False  # after a dead key it types the accent
        elif event.key in _KEYS:
            key = parse_key(_KEYS[event.key])
            self._press(event.scancode, KeyPress(key.key, key.modifiers | held), now)
        elif is_chord and ord("!") <= event.key <= ord("~"):
            self._press(event.scancode, KeyPress(chr(event.key), held), now)

    def _type(self, character: str) -> None:
        try:
            key = parse_key(character)
        except Problem:
            self._tell(f"The Psion has no {character}")
            return
        self.run.press(key, is_repeat=self._down.get(self._typing) == key)
        if self._typing is not None:
            self._hold(self._typing, key)

    def _tilt(self, source: Hashable, key: str, amount: int, now: float) -> None:
        if amount > _PUSHED and source not in self._down:
            self._press(source, KeyPress(key), now)
        elif amount < _LET_GO:
            self._release(source)

    def _press(self, source: Hashable, key: KeyPress, now: float) -> None:
        self._hold(source, key)
        self.run.press(key)
        if key.key not in _NEVER_REPEAT and not (len(key.key) == 1 and key.modifiers):
            self._next_repeat = now + _REPEAT_DELAY

    def _hold(self, source: Hashable, key: KeyPress) -> None:
        self._down.pop(source, None)
        self._down[source], self._next_repeat = key, math.inf
        self.run.hold(key)

    def _release(self, source: Hashable) -> None:
        if source == self._typing:
            self._typing, self._ignores_text = None, False
        if source == next(reversed(self._down), None):
            self._next_repeat = math.inf
        if self._down.pop(source, None):
            self.run.hold(next(reversed(self._down.values()), None))
