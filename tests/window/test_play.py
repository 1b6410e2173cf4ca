import signal
import subprocess
import sys
from datetime import date
from pathlib import Path

import pygame
import pytest
from PIL import Image

from s3a.device.input.keys import parse_key
from s3a.signals import ENDINGS
from s3a.window.desktop import Desktop
from s3a.window.saves import Saves, saves_folder
from s3a.window.view import LCD
from tests.commands import s3a

ASKS_BEFORE_CLOSING = """LOCAL e%(6)
PRINT "ready"
DO :GETEVENT e%() :UNTIL e%(1)=$404
IF ALERT("Save?","","No","Yes")=2 :LOPEN "M:\\KEPT.TXT" :LPRINT "yes"; :LCLOSE :ENDIF"""


def test_closing_under_a_menu_saves_the_game_for_the_next_play(play):
    player = play("bangkok", "reference", seed=3)
    player.press("Enter Enter Enter Menu")
    player.sees("Statistics")
    player.close()
    assert [path.name for path in saves_folder("BANGKOK").rglob("*.*")] == ["BANGKOK.SAV"]
    player = play("bangkok", "reference")
    player.press("Enter")
    player.sees("move a die aside")


def test_an_application_may_ask_before_it_closes(play, opl):
    player = play(opl(ASKS_BEFORE_CLOSING, application=True))
    player.sees("ready")
    player.post(pygame.QUIT)
    player.sees("Save?")
    player.until(lambda: not player.run.is_closing)
    player.press("Enter")
    player.until(lambda: player.run.is_over)
    player.play.finish()
    assert (saves_folder("T") / "M/KEPT.TXT").read_bytes() == b"yes"


@pytest.mark.parametrize("body", ["DO :GET :UNTIL 0", 'DO :ALERT("no") :UNTIL 0'])
def test_an_application_that_will_not_close_is_ended(play, opl, body):
    player = play(opl(body, application=True))
    player.close()
    assert player.run.is_over


def test_an_endless_loop_is_shown_and_can_be_closed(play, opl):
    player = play(opl("gFILL 480,160,0 :DO :UNTIL 0"))
    player.until(lambda: set(player.run.picture()) == {2})
    player.close()
    assert player.run.is_over


def test_a_wait_for_a_key_draws_nothing_more(play, opl):
    player = play(opl('PRINT "ready" :GET'))
    player.sees("ready")
    player.desktop.tick()
    frames, clock = player.desktop.frames, player.run.machine.clock.elapsed
    for _ in range(15):
        player.desktop.tick()
    assert (player.desktop.frames, player.run.machine.clock.elapsed) == (frames, clock)


def test_a_message_goes_while_the_program_waits(play, opl):
    player = play(opl('GIPRINT "brief" :GET'))
    player.sees("brief")
    player.until(lambda: not player.run.machine.notices)
    assert player.run.machine.clock.elapsed == pytest.approx(2, abs=0.11)


def test_the_date_is_the_real_one(play, opl):
    play(opl("PRINT YEAR :GET")).sees(str(date.today().year))


def test_the_screen_is_scaled_by_a_whole_number(play, opl):
    player = play(opl('gAT 1,100 :gFILL 1,1,0 :PRINT "ready" :GET'))
    player.sees("ready")
    for size, scale in {(1600, 700): 3, (1000, 900): 1, (100, 100): 1}.items():
        window = pygame.display.set_mode(size)
        player.desktop.tick()
        lcd = player.desktop.view.lcd
        assert lcd.size == (480 * scale, 160 * scale)
        if size[0] > 480:
            row = [window.get_at((lcd.x + x, lcd.y + 100 * scale))[:3] for x in range(3 * scale)]
            assert row == [LCD[0]] * scale + [LCD[2]] * scale + [LCD[0]] * scale


def test_a_screenshot_never_overwrites(play, opl):
    Path("t-001.png").write_text("mine")
    player = play(opl('PRINT "ready" :GET'))
    player.sees("ready")
    player.post(pygame.KEYDOWN, key=pygame.K_F12)
    player.desktop.tick()
    assert Path("t-001.png").read_text() == "mine"
    with Image.open("t-002.png") as picture:
        assert picture.tobytes() == player.run.machine.frame().tobytes()


def test_saves_follow_a_rename_and_leave_out_what_was_shipped():
    shipped = {"APP/X.OPA": b"code"}
    Saves("X", "A", shipped).store(shipped | {"OPD/X.SAV": b"1", "OPD/X.LOG": b""})
    Saves("X", "A", shipped).store(shipped | {"OPD/X.1": b"1"})
    files = {"APP/": b"", "APP/X.OPA": b"new", "OPD/": b"", "OPD/X.1": b"1"}
    assert Saves("X", "A", {"APP/X.OPA": b"new"}).files == files


def test_saves_leave_out_the_folders_of_a_packages_loose_files():
    lent = {"APP/X/A.PIC": b"1"}
    Saves("X", "M", {}).store({"APP/": b"", "APP/X/": b"", **lent}, lent)
    assert Saves("X", "M", {}).files == {}


def test_an_empty_folder_is_kept_until_it_is_removed(opl):
    bodies = r'MKDIR "M:\A\B"', r'LOPEN "M:\A\B\C" :LCLOSE', r'DELETE "M:\A\B\C." :RMDIR "M:\A\B"'
    for body in bodies:
        result = s3a("play", opl(body, application=True), "--fast")
        assert result.exit_code == 0, result.output
    assert [path.name for path in saves_folder("T").rglob("*")] == ["M", "A"]
    (saves_folder("T") / "M/LARGE").write_bytes(bytes(9 << 20))
    assert "or over 8 MB" in s3a("play", opl("GET", application=True)).stderr


def test_an_error_ends_the_play_with_its_message_even_without_audio(opl, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    result = s3a("play", opl("LOCAL z%\nBEEP 1,300 :PRINT 1/z%"), "--record", "k.keys")
    assert (result.exit_code, Path("k.keys").is_file()) == (1, True)
    assert "t.opl:3: the program failed: Divide by zero" in result.output


def test_no_display(opl, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "none-such")
    result = s3a("play", opl("GET"))
    assert (result.exit_code, "there is no display" in result.output) == (1, True)


def test_no_pygame(opl):
    code = "import sys; sys.modules['pygame'] = None; from s3a.cli import main; main()"
    result = subprocess.run([sys.executable, "-c", code, "play", opl("GET")], capture_output=True)
    assert (result.returncode, result.stderr.count(b"\n")) == (1, 1)
    assert b"pip install pygame-ce" in result.stderr


def test_a_recording_never_replaces_a_program(opl):
    program = opl("GET")
    assert "is no key script" in s3a("play", program, "--record", program).stderr


def test_a_recording_that_cannot_be_written_is_refused_first(opl):
    result = s3a("play", opl("GET"), "--record", ".")
    assert (result.exit_code, "cannot be written" in result.output) == (1, True)


def test_the_reference_needs_drive_a_for_itself():
    result = s3a("play", "bangkok", "--on", "reference", "--drive", "A=.")
    assert (result.exit_code, "mount the folder as B or M" in result.output) == (1, True)


@pytest.mark.parametrize("ending", ENDINGS, ids=lambda ending: ending.name)
@pytest.mark.parametrize("records", [True, False])
def test_a_signal_loses_neither_recording_nor_save(opl, monkeypatch, ending, records):
    if signal.getsignal(ending) is signal.SIG_IGN:
        pytest.skip("the signal is ignored, as under nohup")
    program = opl(
        'LOCAL e%(6)\nGET :PRINT "ready"\nDO :GETEVENT e%() :UNTIL e%(1)=$404\n'
        'LOPEN "M:\\KEPT.TXT" :LPRINT "yes"; :LCLOSE :ALERT("Goodbye")',
        application=True,
    )
    tick, keys = Desktop.tick, [parse_key("q")]

    def play_then_hang_up(desktop):
        if keys:
            desktop._run.press(keys.pop())
        elif "ready" in desktop._run.machine.text():
            signal.raise_signal(ending)
        return tick(desktop)

    monkeypatch.setattr(Desktop, "tick", play_then_hang_up)
    assert s3a("play", program, *["--record", "t.keys"] * records).exit_code == 128 + ending
    kept = Path("t.keys") if records else saves_folder("T") / "M/KEPT.TXT"
    assert ("q" if records else "yes") in kept.read_text().split()
