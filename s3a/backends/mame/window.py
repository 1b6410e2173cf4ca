"""A launch in MAME's own window, for a person to use."""

import math
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from opl_export.problems import Problem
from s3a.backends.base import Launch
from s3a.backends.mame.link import MameEnded
from s3a.backends.mame.session import Session

_WINDOW = (
    *("-window", "-nomaximize", "-nounevenstretch"),
    *("-video", "soft"),  # needs no OpenGL
    *("-frameskip", "10"),  # until the program is installed
)


def play_in_window(
    launch: Launch,
    mame: Path | None = None,
    scale: int | None = None,
    mute: bool = False,
    keep: Callable[[Mapping[str, bytes]], None] = lambda _: None,
) -> None:
    """Run at normal speed until the program ends or the window is closed.

    `keep` gets drive A however the play ends: after an error or a signal too.
    """
    with closing(_open(replace(launch, timeout=math.inf), mame, scale or 2, mute)) as session:
        machine, monitor = session.machine, session.monitor
        session.start()
        try:
            with suppress(MameEnded):
                machine.go_live()
                machine.run_until(lambda: monitor.ended is not None)
                if failure := session.failure():
                    raise failure
        finally:
            if not machine.power_down():
                raise Problem("MAME failed, and did not write its disk back")
            keep(machine.written_disk("A"))


def _open(launch: Launch, mame: Path | None, scale: int, mute: bool) -> Session:
    window = (*_WINDOW, "-intscalex", str(scale), "-intscaley", str(scale))
    if not mute:
        with suppress(MameEnded):  # MAME crashes if it finds no audio device
            return Session(launch, mame, window=window)
    return Session(launch, mame, window=(*window, "-sound", "none"))
