"""An application without an icon: its alert, its status window and a clock, beside the ROM's."""

import os
from pathlib import Path

import pytest

from opl_export.translator import translate
from s3a.backends.base import Launch, Status
from s3a.backends.mame.emulator import MameEmulator
from s3a.device.input.keys import parse_key
from s3a.device.models import PSION_3A, SIENA
from tools.conformance.suite import start_embedded

SOURCE = """APP Plain
ENDA
PROC main:
LOCAL step%
gSETWIN 0,0,180,160
STATUSWIN ON :GET
PAUSE 40 :GET
STATUSWIN ON,1 :GET
DIAMINIT 1,"One","Two" :GET
STATUSWIN OFF :ALERT("No icon")
DEFAULTWIN 1
WHILE step%<8
gAT 3,4 :gCLOCK ON,$17,step%*2977 :GET :gCLOCK OFF :gCLS :step%=step%+1
ENDWH
ENDP
"""


def frames(start, model):
    files = {"APP/PLAIN.OPA": translate(SOURCE, file="plain").data}
    seen = []
    with start(Launch("APP/PLAIN.OPA", files, model, roms=Path(os.environ["S3A_ROMS"]))) as psion:
        while psion.status is not Status.ENDED:
            frame = psion.frame()
            if model == SIENA or len(seen) in (2, 3):  # the narrow window, whose colon blinks
                frame.paste(0, (model.width - 22, 129, model.width - 16, 136))
            seen.append(frame.tobytes())
            psion.press(parse_key("Esc"))
    return seen


@pytest.mark.rom
@pytest.mark.parametrize("model", [PSION_3A, SIENA], ids=lambda model: model.name)
def test_every_pixel_is_the_roms(model):
    theirs, ours = frames(MameEmulator, model), frames(start_embedded, model)
    assert [a == b for a, b in zip(theirs, ours, strict=True)] == [True] * 13
