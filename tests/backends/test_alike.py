"""What parity compares is the same on the embedded emulator and on the ROM."""

import pytest

from opl_export.translator import translate
from s3a.backends.base import Launch
from s3a.backends.mame.emulator import MameEmulator
from s3a.backends.mame.locate import find_roms
from s3a.device.models import MODELS
from tests.backends.mame.programs import launch_of, press
from tools.conformance.suite import start_embedded


@pytest.mark.parametrize(
    "start", [start_embedded, pytest.param(MameEmulator, marks=pytest.mark.rom)]
)
def test_what_is_typed_does_not_count_as_printed(start):
    body = """LOCAL n%,s$(9)
    PRINT "n? "; :INPUT n% :PRINT n%
    s$="ab" :EDIT s$ :TRAP INPUT s$ :TRAP INPUT n%
    PRINT "e" :AT 1,9 :INPUT s$ :PRINT s$ :INPUT s$"""
    with start(launch_of(body)) as psion:
        press(psion, "x Enter 4 2 Enter c Enter Esc y Enter z Enter w Enter")
        assert psion.printed == "n? \n?\n42\n\ne\n\nz\n"


@pytest.mark.rom
@pytest.mark.parametrize("machine", ["psion3a", "siena", "psion3c"])
@pytest.mark.parametrize("name", ["WandDemo", "Ab"], ids=["even width", "odd width"])
def test_an_alert_has_the_name_in_the_same_place(machine, name):
    source = f'APP {name}\nTYPE $1000\nENDA\nPROC m:\nALERT("One","Two")\nENDP'
    files = {"APP/T.OPA": translate(source, file="T.OPL").data}
    launch = Launch("APP/T.OPA", files, MODELS[machine], roms=find_roms())
    with MameEmulator(launch) as rom, start_embedded(launch) as ours:
        assert ours.frame() == rom.frame()


@pytest.mark.rom
@pytest.mark.parametrize(("mode", "size"), [(3, 36), (5, 66), (7, 58), (9, 99), (0x29, 99)])
def test_a_clock_has_the_roms_dial(mode, size):
    """The hands may be a pixel out, and the second hand is elsewhere. At 9:00 all are top left."""
    launch = launch_of(f"DEFAULTWIN 1 :gCLOCK ON,{mode} :GET", roms=find_roms())
    with MameEmulator(launch) as rom, start_embedded(launch) as ours:
        below_the_hands = 0, size * 6 // 10, size, size
        assert ours.frame().crop(below_the_hands) == rom.frame().crop(below_the_hands)
