import threading

import pytest

from s3a.backends.base import Status, TimeLimit
from s3a.backends.local import LocalEmulator
from s3a.device.input.keys import parse_key
from s3a.device.machine import POLL_SECONDS, Machine
from s3a.device.models import SIENA


def started(runner, timeout=30):
    return LocalEmulator(Machine(SIENA), runner, timeout)


def test_it_stands_still_at_each_wait():
    keys = []

    def program(machine):
        keys.append(machine.next_key().code)
        keys.append(machine.next_key(system=True).code)

    with started(program) as emulator:
        assert (emulator.status, keys) == (Status.KEY, [])
        emulator.press(parse_key("a"))
        assert (emulator.status, keys) == (Status.SYSTEM, [97])
        emulator.press(parse_key("Enter"))
        assert (emulator.status, keys) == (Status.ENDED, [97, 13])


def test_a_wait_runs_out_timeouts_up_to_its_very_end():
    timeouts = []

    def program(machine):
        while not machine.next_key(0.1):
            timeouts.append(machine.clock.elapsed)

    with started(program) as emulator:
        emulator.wait(0.3)
        assert timeouts == pytest.approx([0.1, 0.2, 0.3])


def test_the_sleeps_of_a_polling_program_count_as_waiting():
    def program(machine):
        while not machine.next_key(POLL_SECONDS):
            machine.sleep(0.5)

    with started(program) as emulator:
        emulator.wait(2)
        assert 2 <= emulator.elapsed < 2.6


def test_an_endless_loop_is_stopped_and_its_thread_ends():
    def program(_):
        while True:
            pass

    before = set(threading.enumerate())
    with pytest.raises(TimeLimit):
        started(program, timeout=0.05)
    assert set(threading.enumerate()) <= before


def test_the_programs_exception_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        started(lambda _: 1 // 0)
