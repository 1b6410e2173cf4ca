"""What the recorded cases do not reach: time, the program's own screen, and the status window."""

import pytest

from opl_export.portable.errors import PsionError
from s3a.device.input.keys import parse_key
from s3a.device.machine import Machine, OutOfInput
from s3a.device.models import PSION_3A, SIENA
from s3a.device.screen.plane import Plane
from s3a.device.ui.alert import alert
from s3a.device.ui.dialog import Dialog
from s3a.device.ui.items import ChoiceItem, DateItem, FileItem, TextItem
from s3a.device.ui.line import edit_line
from s3a.device.ui.menu import Menu
from s3a.device.ui.messages import Messages
from s3a.device.ui.status import StatusWindow
from s3a.formats.shades import BLACK
from tests.commands import s3a


def machine_with(keys, model=PSION_3A):
    """Also returns the list that gets the screen's text at each wait."""
    machine, waiting, seen = Machine(model), keys.split(), []

    def on_wait(timeout, system):
        seen.append(machine.text())
        if not waiting:
            raise OutOfInput
        machine.events.press(parse_key(waiting.pop(0)))

    machine.on_wait = on_wait
    return machine, seen


def dialog_of(machine, item):
    dialog = Dialog(machine, "Title")
    dialog.add(item)
    return dialog


def test_an_info_message_lasts_two_seconds_and_the_next_one_starts_afresh():
    machine = Machine(SIENA)
    Messages(machine).info("One")
    machine.sleep(1.5)
    Messages(machine).info("Two")
    machine.sleep(1.5)
    assert machine.text() == "Two"
    machine.sleep(0.6)
    assert machine.text() == ""


def test_busy_shows_after_its_delay_until_it_is_turned_off():
    machine = Machine(PSION_3A)
    messages = Messages(machine)
    messages.busy("Wait", delay=4)
    machine.sleep(1.9)
    assert machine.text() == ""
    machine.sleep(60)
    assert machine.text() == "Wait"
    messages.busy_off()
    assert machine.text() == ""


def test_a_dialog_can_be_read_as_text_and_esc_stores_nothing():
    machine, seen = machine_with("Right Esc")
    item = ChoiceItem("Sound", ["On", "Off"], 1)
    dialog = dialog_of(machine, item)
    assert (dialog.run(), dialog.stored, item.value) == (0, False, 1)
    assert all(word in seen[1] for word in ("Title", "Sound", "Off"))


def test_the_programs_screen_and_cursor_come_back_when_the_keys_run_out():
    machine, _ = machine_with("Tab")
    machine.console.print("Hello")
    machine.console.cursor(True)
    before = machine.frame().tobytes()
    with pytest.raises(OutOfInput):
        dialog_of(machine, ChoiceItem("Sound", ["On", "Off"], 1)).run()
    assert machine.frame().tobytes() == before


def test_text_that_does_not_fit_is_reported():
    machine, _ = machine_with("Esc Esc", SIENA)
    dialog_of(machine, TextItem("Prompt", "W" * 30)).run()
    alert(machine, "M" * 40, "Fits")
    assert machine.clipped_text == ["W" * 30, "M" * 40]


def test_the_file_list_shows_a_file_of_this_run_and_picks_it():
    machine, _ = machine_with("Tab n Enter Enter")
    machine.drives.write("M:\\OPD\\NEW.ODB", b"new")
    item = FileItem("File", "", 1)
    assert dialog_of(machine, item).run()
    assert item.value == "LOC::M:\\OPD\\NEW.ODB"


def test_the_calendar_goes_to_the_machines_today():
    machine, _ = machine_with("Tab Space Enter Enter")
    machine.clock.advance(3 * 86400)
    item = DateItem("Day", 0, 0, 40000)
    assert dialog_of(machine, item).run()
    assert item.value == 35220  # 6 June 1996


@pytest.mark.parametrize(("titles", "code"), [(0, -85), (9, -22)])
def test_menus_that_derail_the_rom_are_errors(titles, code):
    menu = Menu(Machine(SIENA))
    for _ in range(titles):
        menu.card("Special", [("New", ord("n"))])
    with pytest.raises(PsionError) as raised:
        menu.run()
    assert raised.value.code == code


@pytest.mark.parametrize(("model", "corner"), [(PSION_3A, (391, 21)), (SIENA, (20, 5))])
@pytest.mark.parametrize("size", [24, 48])
def test_an_alert_shows_the_icon_at_48_pixels(model, corner, size):
    machine, squares = Machine(model), []
    machine.icon = [Plane(size, size, [(1 << size) - 1] * size)]

    def on_wait(timeout, system):
        squares.append(machine.frame().crop((*corner, corner[0] + 48, corner[1] + 48)))
        machine.events.press(parse_key("Esc"))

    machine.on_wait = on_wait
    alert(machine, "Hello")
    assert set(squares[0].tobytes()) == {BLACK}


def test_esc_clears_a_line_and_then_escapes_only_if_allowed():
    machine, _ = machine_with("Esc Esc b Enter Esc Esc")
    assert edit_line(machine, "a", 9, escapable=False) == "b"
    with pytest.raises(PsionError) as raised:
        edit_line(machine, "a", 9, escapable=True)
    assert raised.value.code == -114


@pytest.mark.parametrize(
    ("model", "kind", "area"),
    [
        (PSION_3A, 0, (480, 0, 0, 160)),
        (PSION_3A, 1, (448, 0, 32, 160)),
        (PSION_3A, 2, (416, 0, 64, 160)),
        (PSION_3A, 3, (378, 0, 102, 160)),
        (SIENA, 2, (204, 0, 36, 160)),
        (SIENA, 3, (189, 40, 51, 80)),
    ],
)
def test_the_status_window_lies_where_the_roms_does_and_font_makes_room(model, kind, area):
    machine = Machine(model)
    status = StatusWindow(machine)
    status.show(kind)
    machine.console.font(4, 0)
    assert status.info(-1) == (kind, area)
    assert machine.graphics.width == area[0]


def test_the_status_window_shows_the_name_and_the_diamond_wraps_round():
    machine = Machine(PSION_3A)
    status = StatusWindow(machine)
    status.set_modes(1, ["Edit", "View"])
    status.show()
    status.set_name("Notes")
    status.select_mode(4)
    assert machine.text() == ""  # it is behind the program's window
    machine.console.font(4, 0)
    assert machine.text().splitlines()[:3] == ["Notes", "Edit", "\x04 View"]


def test_the_file_list_refuses_a_drive_that_the_machine_lacks(tmp_path):
    source = tmp_path / "PICK.OPL"
    source.write_text('PROC p:\nLOCAL f$(128)\ndINIT\ndFILE f$,"F",1\nDIALOG\nENDP\n')
    keys = r'Control+Tab Down "B:\" Enter'
    drive = f"B={tmp_path}"
    result = s3a("run", source, "--machine", "siena", "--drive", drive, "--keys", f"{keys} Right")
    assert "waits for a key" in result.output
