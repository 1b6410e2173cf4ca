import gzip
import os
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pytest

from opl_export.problems import Problem
from s3a.backends.base import ProgramError, Status, TimeLimit
from s3a.backends.mame import machine
from s3a.backends.mame.emulator import MameEmulator
from s3a.device.input.keys import KEYS, KeyPress
from s3a.device.models import MODELS, PSION_3A, SIENA
from s3a.formats.shades import BLACK, GREY, WHITE
from s3a.formats.wav import read_wav
from tests.backends.mame.programs import launch_of, press

pytestmark = pytest.mark.rom
both = pytest.mark.parametrize("model", [PSION_3A, SIENA], ids=lambda model: model.name)


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_an_app_is_installed_drawn_keyed_and_closed(model):
    body = """LOCAL e%(6)
    DEFAULTWIN 1 :gAT 0,0 :gFILL 2,2,0 :gGREY 1 :gAT gWIDTH-2,158 :gFILL 2,2,0
    LOPEN "A:\\LOG.TXT"
    DO :GETEVENT e%() :LPRINT HEX$(e%(1)); " "; :UNTIL e%(1)=$404
    LPRINT GETCMD$;"""
    other = {"APP/AAA.OPA": launch_of("STOP", app=True).files["APP/T.OPA"]}
    with MameEmulator(launch_of(body, model, app=True, files=other)) as psion:
        frame = psion.frame()
        assert frame.size == (model.width, 160)
        shades = [frame.getpixel(at) for at in [(1, 1), (2, 2), (model.width - 1, 159)]]
        assert shades == [BLACK, WHITE, GREY]
        press(psion, "a Psion+x")
        assert "LOG.TXT" in psion.files()  # which must not upset the open file
        psion.to_background()
        psion.to_foreground()
        assert psion.status is Status.KEY
        psion.ask_to_close()
        assert psion.status is Status.ENDED
        assert psion.files()["LOG.TXT"] == b"401 61 278 402 401 402 404 X"


@both
def test_each_kind_of_wait_is_told_apart(model):
    body = """LOCAL s$(9),s%,e%(6)
    PRINT GET :PAUSE 20 :BEEP 16,300 :INPUT s$
    dINIT "Title" :dEDIT s$,"Name" :dBUTTONS "Go",13 :DIALOG :PAUSE 5 :PRINT s$
    mINIT :mCARD "File","Open",%o :PRINT MENU
    ALERT(ERR$(-8))
    DO :UNTIL KEY
    IOA(-2,1,s%,e%(),#0) :IOWAITSTAT s%
    PRINT "£";"""
    key, system = Status.KEY, Status.SYSTEM
    with MameEmulator(launch_of(body, model)) as psion:
        seen = [psion.status]
        for name in ["a", "x", "Enter", "y", "Enter", "Enter", "Esc", "z", "z"]:
            press(psion, name)
            seen.append(psion.status)
        assert seen == [key, key, key, system, system, system, system, key, key, Status.ENDED]
        assert psion.printed == "97\n\ny\n111\n£"
        elapsed = psion.elapsed
        press(psion, "a")
        psion.wait(1)
        psion.ask_to_close()
        assert (psion.status, psion.elapsed) == (Status.ENDED, elapsed)


@both
def test_keys_give_their_codes(model):
    characters = "aZ09!\"£$%^&*()_+-=[]{};:'@#~\\/?<>,.|é"
    presses = [KeyPress(key) for key in [*KEYS, *characters]]
    with MameEmulator(launch_of("WHILE 1 :PRINT GET :ENDWH", model)) as psion:
        for key in presses:
            psion.press(key)
        assert list(map(int, psion.printed.split())) == [
            *KEYS.values(),
            *characters.encode("cp850"),
        ]


def test_time_is_counted_and_a_held_key_repeats():
    with MameEmulator(launch_of("GET :PAUSE 20 :WHILE 1 :PRINT GET :ENDWH")) as psion:
        start = psion.elapsed
        assert 0 < start < 1
        press(psion, "a")
        assert 0.9 < psion.reaction < 1.1
        psion.wait(2)
        assert psion.elapsed - start == pytest.approx(3, abs=0.1)
        press(psion, "a")
        assert 0 < psion.reaction < 0.07
        assert psion.printed == "97\n"
        psion.press(KeyPress("b"), hold=1)
        assert psion.printed.count("98") > 3


def test_a_blinking_cursor_is_always_lit():
    with MameEmulator(launch_of("CURSOR ON :GET")) as psion:
        for _ in range(6):
            psion.wait(0.35)
            assert psion.frame().getpixel((1, 4)) == BLACK


@pytest.mark.parametrize(
    ("statement", "message"),
    [("PRINT 1/z%", r"Error in T\\MAIN: Divide by zero \(-8\)"), ("POKEW -2,1", "Exit number 60")],
)
def test_a_failure_says_what_the_rom_says(statement, message):
    with MameEmulator(launch_of(f"LOCAL z%\nGET :{statement} :GET")) as psion:
        with pytest.raises(ProgramError, match=message):
            press(psion, "a")
        assert psion.status is Status.ENDED


def test_the_last_screen_outlives_the_program():
    with MameEmulator(launch_of("gAT 5,5 :gFILL 1,1,0 :gUPDATE", path="ANY/WHERE/T.BIN")) as psion:
        assert psion.status is Status.ENDED
        assert psion.frame().getbbox() == (5, 5, 6, 6)


def test_an_opo_can_be_closed_from_the_system_screen():
    with MameEmulator(launch_of("WHILE 1 :PRINT GET :ENDWH")) as psion:
        psion.to_background()
        psion.to_foreground()
        press(psion, "a")
        assert psion.printed == "97\n"
        psion.ask_to_close()
        assert psion.status is Status.ENDED


def test_the_beacon_of_an_app_in_lockstep_takes_credit():
    body = """LOCAL b%(8)
    b%(1)=$5333 :b%(2)=$6121 :b%(3)=$4265 :b%(4)=$6163 :b%(8)=50
    WHILE 1
     b%(6)=1 :b%(5)=b%(5)+1
     DO :PAUSE 2 :UNTIL b%(7) OR KEY
     b%(6)=0 :PAUSE 10 :KEY :PRINT b%(7) :b%(7)=0
    ENDWH"""
    with MameEmulator(launch_of(body)) as psion:
        psion.wait(600)
        press(psion, "a")
        assert psion.printed == "6000\n0\n"
        assert 600 < psion.elapsed < 603


def test_the_machine_switches_off_only_if_allowed():
    for auto_off in (False, True):
        with MameEmulator(launch_of("GET"), auto_off=auto_off) as psion:
            kernel = psion._machine.kernel
            setting, _ = kernel.words(kernel.address + 0x40A, 2)
            kernel.poke_word(kernel.address + 0x40C, min(setting, 2))  # not five minutes
            psion.wait(4)
            assert psion.switched_off is auto_off


def test_spare_memory_falls_by_what_is_allocated():
    with MameEmulator(launch_of("GET :ALLOC(20000) :GET")) as psion:
        before = psion.spare_memory
        press(psion, "a")
        assert before - psion.spare_memory == pytest.approx(20000, abs=2500)


def test_changes_to_mounted_folders_come_back(tmp_path):
    for drive in "ab":
        (tmp_path / drive).mkdir()
        (tmp_path / drive / "old.txt").write_bytes(drive.encode())
    body = 'COPY "A:\\OLD.TXT","B:\\NEW.TXT" :DELETE "A:\\OLD.TXT"'
    with MameEmulator(launch_of(body, mounts={"A": tmp_path / "a", "B": tmp_path / "b"})) as psion:
        assert psion.status is Status.ENDED
    after = {p.relative_to(tmp_path).as_posix(): p.read_bytes() for p in tmp_path.rglob("*.*")}
    assert after == {"b/old.txt": b"b", "b/NEW.TXT": b"a"}


def test_the_siena_has_no_drive_b(tmp_path):
    with pytest.raises(Problem, match="takes a disk in A, not B"):
        MameEmulator(launch_of("STOP", SIENA, mounts={"B": tmp_path}))


@pytest.mark.parametrize(("model", "hertz"), [(PSION_3A, 1000), (SIENA, 500)])
def test_a_beep_is_recorded_at_its_pitch(model, hertz, tmp_path):
    MameEmulator(launch_of("BEEP 16,511", model), wav=tmp_path / "beep.wav").close()
    samples = read_wav((tmp_path / "beep.wav").read_bytes())
    spectrum = abs(np.fft.rfft(np.diff(samples.astype(float))))
    pitch = spectrum[: len(spectrum) // 3].argmax() * 8000 / len(samples)
    assert pitch == pytest.approx(hertz, rel=0.02)


def test_a_damaged_booted_state_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "_state_path", lambda *_: tmp_path / "state")
    (tmp_path / "state").write_bytes(gzip.compress(bytes(1000))[:-9])
    with MameEmulator(launch_of("PRINT 7", MODELS["psion3mx"])) as psion:
        assert psion.printed == "7\n"
    assert gzip.decompress((tmp_path / "state").read_bytes()).startswith(b"MAMESAVE")


def test_a_program_that_never_waits_meets_the_time_limit():
    with pytest.raises(TimeLimit, match="still busy after 1 seconds"):
        MameEmulator(replace(launch_of("WHILE 1 :ENDWH"), timeout=1))


def test_nothing_is_left_when_python_is_killed(tmp_path):
    script = (
        "from tests.backends.mame.programs import launch_of, press\n"
        "from s3a.backends.mame.emulator import MameEmulator\n"
        "psion = MameEmulator(launch_of('GET :WHILE 1 :ENDWH'))\n"
        "print(flush=True)\n"
        "press(psion, 'a')"
    )
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, env=environment
    ) as python:
        python.stdout.readline()
        assert list(tmp_path.iterdir())
        python.kill()
    deadline = time.monotonic() + 20
    while list(tmp_path.iterdir()) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not list(tmp_path.iterdir())  # MAME's last act is to remove its folder


@both
def test_the_clock_starts_as_ours_does_and_the_program_hears_of_no_new_date(model):
    body = """LOCAL e%(6)
    PRINT LEFT$(DATIM$,23) :PAUSE 60
    WHILE TESTEVENT :GETEVENT e%() :IF e%(1)=$405 :PRINT "new date" :ENDIF :ENDWH"""
    with MameEmulator(launch_of(body, model, app=True)) as psion:
        assert psion.printed == "Mon 03 Jun 1996 09:00:0\n"
