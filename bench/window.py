"""Frames a second and idle CPU of the window: python bench/window.py [SECONDS].

It opens real windows, so give it a display, such as that of `xvfb-run`.
"""

import sys
import tempfile
import time
from pathlib import Path

import pygame

from s3a.backends.start import Setup
from s3a.backends.target import Target
from s3a.device.input.keys import KeyPress
from s3a.device.models import PSION_3A
from s3a.window.desktop import Desktop
from s3a.window.play import Play
from s3a.window.switches import Switches

SETTLE = 2  # seconds before a measurement
STEP = "x%=x%+1+470*(x%=470) :gAT x%,x%/4 :gFILL 10,40,2"
PROGRAMS = {
    "an animation that polls the keyboard": f"LOCAL x%\nDO :{STEP} :UNTIL KEY",
    "an endless loop that draws": f"LOCAL x%\nDO :{STEP} :UNTIL 0",
    "GET": "GET",
}


def measure(title: str, program: str, enters: int, seconds: float, folder: Path) -> None:
    # Recording keeps the benchmark away from the user's saved games.
    play = Play(Target(program), Setup(model=PSION_3A), seed=1, record=folder / "unused.keys")
    desktop = Desktop(play.run, "bench", 2, Switches())

    def run_for(span: float) -> None:
        end = time.monotonic() + span
        while time.monotonic() < end:
            desktop.tick()

    play.run.start()
    for _ in range(enters):
        run_for(SETTLE / 2)
        play.run.press(KeyPress("Enter"))
    run_for(SETTLE)
    frames, cpu, start = desktop.frames, time.process_time(), time.monotonic()
    run_for(seconds)
    spent = time.monotonic() - start
    rate, load = (desktop.frames - frames) / spent, (time.process_time() - cpu) / spent
    print(f"{title:40}{rate:6.1f} new frames a second{load:8.1%} of a core")
    play.run.stop()
    pygame.quit()
    if play.run.failure:
        raise play.run.failure


def main() -> None:
    seconds = float(sys.argv[1]) if sys.argv[1:] else 5
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for title, body in PROGRAMS.items():
            (folder / "bench.opl").write_text(f"PROC main:\n{body}\nENDP\n")
            measure(title, str(folder / "bench.opl"), 0, seconds, folder)
        measure("Bangkok waits for a move", "bangkok", 3, seconds, folder)
        measure("Sunshine waits in a menu, with music", "sunshine", 2, seconds, folder)


if __name__ == "__main__":
    main()
