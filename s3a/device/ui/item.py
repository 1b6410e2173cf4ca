"""What a dialog asks of each of its lines."""

from abc import ABC, abstractmethod

from s3a.device.input.events import Event
from s3a.device.machine import Machine
from s3a.device.ui.panel import Panel


class Refusal(Exception):
    """The user may not do that, or leave the item as it is. The argument says why."""


class Item(ABC):
    """An item edits a copy of its `value`, which changes only in `store`."""

    prompt = ""
    prompt_inset = 0  # in pixels
    selectable = True
    underlined = False

    def lines(self, machine: Machine) -> list["Item"]:
        """The lines that it adds to a dialog."""
        return [self]

    @property
    def spans_dialog(self) -> bool:
        """Whether it lies across both columns, rather than in the right one."""
        return False

    @abstractmethod
    def width(self, machine: Machine) -> int:
        """The room that it wants."""

    @abstractmethod
    def draw(self, panel: Panel, x: int, y: int, width: int, current: bool) -> None: ...

    @abstractmethod
    def press(self, machine: Machine, event: Event) -> None:
        """Take a key that the dialog has no use for."""

    def leave(self, finishing: bool) -> None:  # noqa: B027 - most items have nothing to check
        """The highlight is about to move on, or the dialog to end. May raise Refusal."""

    def check(self) -> None:  # noqa: B027
        """The dialog is about to end, whichever item is current. May raise Refusal."""

    @abstractmethod
    def store(self) -> None:
        """Make what the user entered its `value`."""
