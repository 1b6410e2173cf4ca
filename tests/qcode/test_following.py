"""Small programs beside the ROM's run of them, with the same keys at the same times."""

import os
from pathlib import Path

import pytest

from s3a.device.storage.light import Light
from tools.conformance.programs import verdict

WINDOW = "gSETWIN 0,0,100,100 :STATUSWIN ON\n"
NAMES = "Abcdef", "Abx", "Aimmmmot", "Aimmmmmt", "Aimmmmmo", "Ammmmmot"
BODIES = {
    "the clock counts work": "LOCAL i%\nWHILE i%<6000 :i%=i%+1 :ENDWH\nPRINT SECOND :GET",
    "names in the status window": WINDOW
    + "".join(f'SETNAME "{name}" :PAUSE 30 :GET\n' for name in NAMES),
    "a dialog and a menu end a message, and an alert does not": """LOCAL a$(9)
        gIPRINT "one" :dINIT "A" :dEDIT a$,"B" :DIALOG :GET :GET :GET
        gIPRINT "two" :ALERT("C") :GET :GET
        gIPRINT "three" :mINIT :mCARD "D","E",%e :MENU :GET""",
    "a silent refusal leaves a message": """LOCAL f$(128)
        gIPRINT "one" :f$="\\none\\*.x" :dINIT :dFILE f$,"",0 :DIALOG""",
    "BUSY waits for the next half second": """LOCAL s%
        s%=SECOND :WHILE s%=SECOND :ENDWH
        BUSY "Busy" :GET :PAUSE 10 :GET""",
    "a disk's light": f"""LOCAL s%
        {WINDOW}PAUSE 40 :s%=SECOND :WHILE s%=SECOND :ENDWH
        EXIST("A:\\X") :GET :PAUSE 10 :GET :PAUSE 10 :GET""",
}


def judged(body, folder):
    (path := folder / "try.opl").write_text(f"PROC main:\n{body}\nENDP\n")
    return verdict(path, Path(os.environ["S3A_ROMS"]), timeout=120)


@pytest.mark.rom
@pytest.mark.parametrize("name", BODIES)
def test_every_screen_is_the_roms(name, tmp_path):
    phrase, detail, _ = judged(BODIES[name], tmp_path)
    assert phrase == "same", detail


@pytest.mark.rom
def test_a_screen_that_differs_is_a_miss(tmp_path):
    phrase, _, picture = judged("GET :PRINT PEEKW(2) :GET", tmp_path)
    assert (phrase, picture.size) == ("a later screen differs", (480, 320))


@pytest.mark.parametrize(
    ("work", "lit"),
    [((1.1, 1.2), [1.75]), ((1.6, 1.7), []), ((0.4, 1.1), [0.75, 1.75]), ((0.6, 1.1), [1.75])],
)
def test_a_light_follows_use_in_the_first_half_of_a_second(work, lit):
    light = Light()
    light.note_use()
    light.note_work(*work)
    light.note_work(2.1, 2.2)
    assert [now for now in (0.25, 0.75, 1.25, 1.75, 2.25, 2.75) if light.is_on(now)] == lit
