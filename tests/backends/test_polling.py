"""Programs that look for a key between their frames."""

import time

from s3a.backends import headless
from s3a.backends.base import Status
from s3a.backends.local import LocalEmulator
from s3a.backends.start import Setup
from s3a.backends.target import Target
from s3a.device.machine import POLL_SECONDS, Machine
from s3a.device.models import SIENA


def run(tmp_path, body):
    (tmp_path / "t.opl").write_text(f"PROC m:\nLOCAL i%,x\n{body}\nENDP\n")
    return headless.run_headless(Target(tmp_path / "t.opl"), Setup(), [], print, tmp_path / "t.png")


def test_a_game_with_heavy_frames_is_left_waiting_with_a_screenshot(tmp_path, monkeypatch):
    monkeypatch.setattr(headless, "_MOST_WORK", 0.1)
    frame = "i%=0 :DO :x=SIN(i%) :gAT i%,0 :gLINEBY 0,20 :i%=i%+1 :UNTIL i%=300"
    assert not run(tmp_path, f"DO :{frame} :UNTIL KEY")
    assert (tmp_path / "t.png").is_file()


def test_a_program_that_polls_for_a_while_may_end(tmp_path):
    assert run(tmp_path, "DO :i%=i%+1 :UNTIL KEY OR i%=2900")


def test_the_time_limit_starts_again_at_each_poll(monkeypatch):
    now = [0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])

    def game(machine):
        while True:
            machine.next_key(POLL_SECONDS)
            now[0] += 0.04
            time.sleep(0.01)

    with LocalEmulator(Machine(SIENA), game, timeout=0.1) as psion:
        psion.wait(0.2)
        assert psion.status is Status.KEY and now[0] > 0.5
