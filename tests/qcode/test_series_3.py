"""Compatibility mode, for a program that was translated for the Series 3."""

from dataclasses import replace

import pytest

from opl_export.language.opo import SERIES_3, write_module
from s3a.backends.base import Launch
from s3a.backends.mame.emulator import MameEmulator
from s3a.backends.mame.locate import find_roms
from s3a.device.input.keys import KeyPress
from s3a.device.models import PSION_3A, SIENA
from s3a.formats.shades import BLACK
from tests.qcode.programs import translated
from tools.conformance.suite import start_embedded

ASKS = """TRAP LOADM "newer" :PRINT ERR,gWIDTH,gHEIGHT,PEEKW(PEEKW($18)+4)
mINIT :mCARD "File","New",%N :PRINT MENU
gAT 10,40 :gBOX 30,20 :gLINETO 70,75 :gPRINT "Old" :gCREATE(200,70,60,30,1) :gBORDER 1 :GET"""


def launch_of(body, model):
    module = replace(translated(body).module, translator_version=SERIES_3, runtime_version=SERIES_3)
    files = {"OPO/T.OPO": write_module(module), "OPO/NEWER.OPO": translated("STOP").data}
    return Launch("OPO/T.OPO", files, model)


@pytest.mark.parametrize(
    ("model", "box"), [(PSION_3A, (476, 156, 480, 160)), (SIENA, (238, 118, 240, 120))]
)
def test_its_screen_is_doubled_or_centred_and_clips_its_windows(model, box):
    with start_embedded(launch_of("gCREATE(238,78,9,9,1) :gFILL 9,9,0 :GET", model)) as psion:
        assert psion.frame().point(lambda shade: shade == BLACK).getbbox() == box


def test_it_meets_a_series_3():
    with start_embedded(launch_of(ASKS, PSION_3A)) as psion:
        psion.press(KeyPress("Enter"))
        assert psion.machine.text().splitlines() == ["-107 240 80 240", "110", "Old"]


@pytest.mark.rom
@pytest.mark.parametrize("model", [PSION_3A, SIENA], ids=lambda model: model.name)
def test_it_draws_as_on_the_rom(model):
    launch, frames = replace(launch_of(ASKS, model), roms=find_roms()), set()
    for start in (MameEmulator, start_embedded):
        with start(launch) as psion:
            psion.press(KeyPress("Enter"))
            frames.add(psion.frame().tobytes())
    assert len(frames) == 1
