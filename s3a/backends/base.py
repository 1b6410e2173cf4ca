"""The one interface that the reference, the embedded emulator and MAME share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from threading import Event
from typing import Self

from PIL import Image

from opl_export.language.opo import App
from opl_export.problems import Problem
from s3a.device.input.keys import KeyPress
from s3a.device.models import Model
from s3a.keyscript import Close, NewFile, Press, Step, Wait


class Status(Enum):
    """Why the program is not running."""

    KEY = "key"  # it waits for a key, on a screen of its own
    SYSTEM = "system"  # it waits in one of OPL's dialogs, menus or alerts
    ENDED = "ended"


class Fault(Problem):
    """A run went wrong. The back end adds the last screen, and a way to read drive A."""

    screen: Image.Image | None = None
    files: Callable[[], dict[str, bytes]] = dict


class ProgramError(Fault):
    """The emulated program stopped with an error of its own. `code` is OPL's, if it has one."""

    def __init__(self, message: str, code: int | None = None, printed: str = "") -> None:
        super().__init__(message)
        self.code, self.printed = code, printed


class TimeLimit(Fault):
    """The program neither ended nor came to wait for a key in time."""


@dataclass(frozen=True)
class Launch:
    """What to run. Paths on drive A look like `APP/BANGKOK.OPA`."""

    program: str
    files: Mapping[str, bytes]
    model: Model
    mounts: Mapping[str, Path] = field(default_factory=dict)  # drive letter: a folder of the host
    timeout: float = 60  # real seconds, for each call that runs the program
    roms: Path | None = None
    stop: Event = field(default_factory=Event)  # once set, a run in MAME ends with TimeLimit
    installed: Mapping[str, bytes] = field(default_factory=dict)  # on drive M, unless it is mounted
    loose: Mapping[str, bytes] = field(default_factory=dict)  # by name: found wherever it looks


class Emulator(ABC):
    """A started program. It stands still between calls, and always at a wait or at its end.

    After the end, `press`, `wait` and `ask_to_close` do nothing.
    """

    @property
    @abstractmethod
    def status(self) -> Status: ...

    @property
    @abstractmethod
    def elapsed(self) -> float:
        """Emulated seconds from the program's start to where it stands."""

    @property
    @abstractmethod
    def printed(self) -> str:
        """All that the program has PRINTed."""

    @property
    def may_go_on(self) -> bool:
        """False if only a key can move the program on, as far as the back end can tell."""
        return self.status is not Status.ENDED

    @abstractmethod
    def press(self, key: KeyPress, hold: float = 0) -> None:
        """Press a key, keep it down for `hold` emulated seconds, and run to the next wait."""

    @abstractmethod
    def wait(self, seconds: float) -> None:
        """Leave the keyboard alone for `seconds` of emulated waiting, and run to the next wait."""

    @abstractmethod
    def ask_to_close(self) -> None:
        """Do what Delete on the System screen does, and run to the next wait or the end."""

    @abstractmethod
    def ask_for_new_file(self, name: str) -> None:
        """Do what New file on the System screen does, and run to the next wait or the end."""

    @abstractmethod
    def frame(self) -> Image.Image:
        """A new picture of the screen, as `s3a.formats.shades` describes it."""

    @property
    def status_width(self) -> int:
        """Of the status window, at the right of the screen; 0 if there is none, or MAME runs."""
        return 0

    @property
    def shows_stand_ins(self) -> bool:
        """Whether the screen has text in our own fonts, for want of the ROM's."""
        return False

    @abstractmethod
    def files(self) -> dict[str, bytes]:
        """Drive A as it is now."""

    def own_files(self) -> dict[str, bytes]:
        """The drive that has the program and its log. A folder may have taken A."""
        return self.files()

    @abstractmethod
    def close(self) -> None:
        """Stop the program and release whatever ran it. A second call does nothing."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def new_file_path(app: App | None, name: str, files: Collection[str]) -> str:
    """On drive A, which has `files`."""
    if not app or app.type & 0xF not in (2, 3):
        raise Problem(f"New={name}: this program owns no files that it can switch between")
    path = "/".join([*filter(None, app.path.split("\\")), f"{name}.{app.extension}"]).upper()
    if path in files:
        raise Problem(f"New={name}: {path} is there already")
    return path


def perform(emulator: Emulator, steps: Sequence[Step]) -> Iterator[Step]:
    """Carry out each step and yield it, until the steps or the program end."""
    for step in steps:
        if emulator.status is Status.ENDED:
            return
        match step:
            case Press(key, hold):
                emulator.press(key, hold)
            case Wait(seconds):
                emulator.wait(seconds)
            case Close():
                emulator.ask_to_close()
            case NewFile(name):
                if emulator.status is not Status.KEY:
                    raise Problem(f"{step}: the app is in a dialog or menu, and cannot be asked")
                emulator.ask_for_new_file(name)
        yield step
