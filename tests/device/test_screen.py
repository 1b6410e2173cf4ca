from datetime import datetime

import pytest

from s3a.device.machine import Machine
from s3a.device.models import SIENA
from s3a.device.screen.clockface import format_time
from s3a.device.screen.plane import CLEAR, INVERT, REPLACE, SET
from s3a.device.storage.disks import MemoryDisk
from s3a.device.storage.drives import Drives
from s3a.formats.shades import BLACK, GREY, WHITE
from tools.compare_device import scenes


@pytest.fixture
def machine():
    return Machine(SIENA, Drives({"A": MemoryDisk(scenes.disk())}))


def say(graphics, x, y, text):
    graphics.at(x, y)
    graphics.print(text)


def test_a_frame_has_three_shades_and_is_the_holders_own(machine):
    graphics = machine.graphics
    graphics.default_win(1)
    graphics.fill(1, 1, SET)
    graphics.grey(1)
    graphics.fill(2, 1, SET)
    frame = machine.frame()
    graphics.cls()
    assert frame.size == (240, 160)
    assert [frame.getpixel((x, 0)) for x in range(3)] == [BLACK, GREY, WHITE]
    assert Machine(SIENA).frame().getcolors() == [(240 * 160, WHITE)]


def test_system_windows_lie_in_front_and_leave_the_program_its_eight(machine):
    for _ in range(9):
        machine.overlay.create(0, 0, 5, 5, True)
    machine.overlay.fill(5, 5, SET)
    assert [machine.graphics.create(0, 0, 9, 9, True) for _ in range(7)] == [*range(2, 9)]
    assert machine.frame().getpixel((0, 0)) == BLACK


def test_text_follows_erasing_copying_and_covering(machine):
    graphics = machine.graphics
    say(graphics, 0, 20, "Score")
    say(graphics, 90, 20, "12")
    say(graphics, 0, 50, "gone")
    graphics.at(0, 35)
    graphics.fill(99, 20, CLEAR)
    bitmap = graphics.create_bit(60, 20)
    say(graphics, 0, 15, "copied")
    assert machine.text() == "Score 12"
    graphics.use(1)
    graphics.at(0, 70)
    graphics.copy(bitmap, 0, 0, 60, 20, REPLACE)
    machine.overlay.create(80, 0, 50, 30, True)
    assert machine.text() == "Score\ncopied"


def test_text_drawn_twice_by_inverting_is_gone(machine):
    machine.graphics.tmode(INVERT)
    for shown in ("blink", ""):
        say(machine.graphics, 5, 20, "blink")
        assert machine.text() == shown


def test_the_console_scrolls_and_tells_what_it_prints(machine):
    heard = []
    machine.console.on_print = heard.append
    for number in range(20):
        machine.console.print(f"line {number}")
        machine.console.write("\r\n")
    machine.console.at(6, 1)
    machine.console.print("x")
    assert machine.text().splitlines() == ["line x", *(f"line {n}" for n in range(5, 20))]
    assert "".join(heard).startswith("line 0line 1")


def test_only_text_that_loses_ink_counts_as_clipped(machine):
    graphics = machine.graphics
    say(graphics, 0, 160, "NO DESCENDERS")
    graphics.at(0, 40)
    graphics.print_box("fits", 60)
    assert machine.clipped_text == []
    graphics.print_box("too wide for its box", 60)
    graphics.print_clip("cut short", 20)
    say(graphics, 230, 20, "off the edge")
    graphics.style(8)
    say(graphics, 0, 160, "gyp")
    assert machine.clipped_text == ["too wide for its box", "cut short", "off the edge", "gyp"]


def test_a_sprite_goes_through_its_sets_with_the_clock(machine):
    machine.sprites.create()
    machine.sprites.append(5, ["A:\\P"])
    machine.sprites.append(2, [""])
    machine.sprites.draw(0, 0)
    seen = []
    for seconds in (0.4, 0.2, 0.2):
        machine.sleep(seconds)
        seen.append(machine.frame().getbbox() is not None)
    assert seen == [True, False, True]


@pytest.mark.parametrize("mode", range(1, 10))
def test_a_clock_runs_until_it_is_taken_down(machine, mode):
    machine.graphics.default_win(1)
    machine.graphics.clock_on(mode)
    before = machine.frame().tobytes()
    machine.sleep(600)
    assert machine.frame().tobytes() != before
    machine.graphics.clock_off()
    assert machine.frame().getbbox() is None


def test_clock_formats():
    layout = "%G%L%P%O%*E, %1 %2 %3 %6%:%T%7 %W %X%%"
    assert format_time(layout, datetime(1993, 3, 9, 23, 38)) == "Tue, 9th Mar 1993 11:38pm 10 th%"
