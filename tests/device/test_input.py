import pytest

from s3a.device.input.events import Event, key_event
from s3a.device.input.keys import parse_key
from s3a.device.machine import POLL_SECONDS, Machine, OutOfInput
from s3a.device.models import PSION_3A, SIENA

# What GETEVENT gave on the Series 3a's ROM.
CODES = {
    "a": (97, 0), "A": (65, 2), "Shift+a": (65, 2), "Control+a": (1, 4), "Psion+a": (609, 8),
    "Psion+Shift+a": (609, 10), "Control+Shift+a": (1, 6), "Psion+Control+a": (609, 12),
    "Shift+Up": (256, 2), "Psion+Up": (260, 8), "Psion+Down": (261, 8), "Psion+Left": (262, 8),
    "Psion+Right": (263, 8), "Psion+Enter": (13, 8), "Control+Space": (0, 4),
    "Psion+Help": (291, 8),
    "Shift+Delete": (127, 2), "!": (33, 2), "£": (156, 2), "Shift+1": (33, 2), "#": (35, 8),
    "Psion+2": (35, 8), "Psion+-": (557, 8), "é": (130, 4), "=": (61, 2),
}  # fmt: skip


@pytest.fixture
def machine():
    machine = Machine(PSION_3A)
    assert machine.next_event() == Event(0x401)
    return machine


@pytest.mark.parametrize("name", CODES)
def test_key_codes(name):
    assert key_event(parse_key(name), PSION_3A) == (*CODES[name], 1)


def test_the_siena_has_its_symbols_on_other_keys():
    events = [key_event(parse_key(name), SIENA)[:2] for name in ("!", "=", "?", "Shift+1")]
    assert events == [(33, 128), (61, 0), (63, 2), (49, 2)]


def strokes(machine):
    return [event.repeats for event in iter(lambda: machine.next_key(9), None)]


@pytest.mark.parametrize(("seconds", "count"), [(0.7, 1), (1, 6), (2, 22)])
def test_a_held_key_repeats_as_on_the_rom(machine, seconds, count):
    machine.events.hold(parse_key("a"), seconds)
    assert strokes(machine) == [1] * count
    assert machine.events.held is None


def test_unread_repeats_pile_up_behind_the_first_stroke(machine):
    machine.events.hold(parse_key("a"), 2)
    machine.sleep(4)
    assert strokes(machine) == [1, 21]


def test_a_wait_with_nobody_there_ends_or_times_out(machine):
    assert machine.next_key(2.5) is None
    assert machine.clock.elapsed == 2.5
    with pytest.raises(OutOfInput):
        machine.next_key()


def test_the_hook_is_asked_only_when_the_queue_is_empty(machine):
    calls = []

    def on_wait(timeout, system):
        calls.append((timeout, system))
        machine.events.press(parse_key("b"))

    machine.on_wait = on_wait
    machine.events.press(parse_key("a"))
    keys = [machine.next_key(), machine.next_key(system=True), machine.next_key(POLL_SECONDS)]
    assert [key.code for key in keys] == [97, 98, 98]
    assert calls == [(None, True), (pytest.approx(POLL_SECONDS), False)]


def test_a_command_comes_once_and_get_discards_it(machine):
    machine.events.send_command("X")
    assert machine.next_event().code == 0x404
    assert [machine.events.take_command(), machine.events.take_command()] == ["X", ""]
    machine.events.send_command("X")
    assert machine.next_key(POLL_SECONDS) is None
    assert not machine.wait(POLL_SECONDS)


def test_timers_fire_in_order_during_a_sleep(machine):
    heard = []
    machine.on_sleep = heard.append
    for seconds in (2, 1, 9):
        machine.clock.after(seconds, lambda: heard.append(machine.clock.elapsed))
    machine.clock.after(3, heard.clear).cancel()
    machine.sleep(5)
    assert heard == [1, 2, 5]
