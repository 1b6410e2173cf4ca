"""The window's own keys, and what they have switched."""

from dataclasses import dataclass

import pygame

LEGEND = (
    ("F5", "Pause"),
    ("F6", "Fast"),
    ("F7", "Fast-forward"),
    ("F8", "Mute"),
    ("F11", "Full screen"),
)
_TOGGLES = {
    pygame.K_F5: "paused",
    pygame.K_F6: "fast",
    pygame.K_F8: "mute",
    pygame.K_F11: "full_screen",
}
_FORWARD_KEY, _FORWARD_SPEED = pygame.K_F7, 10


@dataclass
class Switches:
    speed: float = 1
    fast: bool = False  # work takes no time
    mute: bool = False
    full_screen: bool = False
    paused: bool = False
    forward: bool = False

    @property
    def present_speed(self) -> float:
        return 0 if self.paused else self.speed * (_FORWARD_SPEED if self.forward else 1)

    def handle(self, event: pygame.event.Event) -> bool:
        """True if the event was for us alone."""
        if event.type == pygame.WINDOWFOCUSLOST:
            self.forward = False
        elif event.type in (pygame.KEYDOWN, pygame.KEYUP) and event.key == _FORWARD_KEY:
            self.forward = event.type == pygame.KEYDOWN
            return True
        elif event.type == pygame.KEYDOWN and event.key in _TOGGLES:
            setattr(self, _TOGGLES[event.key], not getattr(self, _TOGGLES[event.key]))
            return True
        return False

    def __str__(self) -> str:
        states = {
            "Paused": self.paused,
            f"Speed \N{MULTIPLICATION SIGN}{self.present_speed:g}": self.present_speed
            not in (0, 1),
            "Fast": self.fast,
            "Mute": self.mute,
        }
        return ", ".join(state for state, is_on in states.items() if is_on)
