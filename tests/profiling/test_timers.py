"""What the work of a program does to its timers and sounds, where the clock knows only of waits."""

from pathlib import Path

import pytest

from s3a.backends.base import perform
from s3a.backends.start import Setup, start
from s3a.backends.target import Target
from s3a.device.models import model_named
from s3a.keyscript import load_script
from s3a.qcode.timing.meter import Meter

HEAD = """PROC main:
GLOBAL timer%,status%,other%,tenths&,notes%(2),count%
LOCAL turns%,sound%,read%,key%(2)
IOOPEN(timer%,"TIM:",-1)
"""
WORK = """
PRINT turns%;
ENDP
PROC work:
LOCAL n%
DO :n%=n%+1 :UNTIL n%=3000
ENDP
"""
ONE_SECOND = "tenths&=10 :IOC(timer%,1,status%,tenths&)"
TUNE = """IOOPEN(sound%,"SND:",-1) :notes%(1)=440 :notes%(2)=16 :count%=1
IOC(sound%,1,status%,notes%(),count%) :IOC(sound%,2,other%,notes%(),count%)"""
PACED = "DO :work: :PAUSE 2 :turns%=turns%+1 :UNTIL status%<>-46"


def run(folder: Path, body: str, *, timed: bool, keys: str = "") -> tuple[int, float]:
    """The turns that it counts, and its seconds of work."""
    (folder / "t.opl").write_text(HEAD + body + WORK)
    model = model_named("psion3a")
    meter = Meter(model)
    with start(Target(folder / "t.opl"), Setup(model=model, meter=meter if timed else None)) as it:
        list(perform(it, load_script(keys)))
        return int(it.printed), meter.seconds


@pytest.fixture
def turn(tmp_path):
    """The seconds of one `work:`."""
    return run(tmp_path, "work:", timed=True)[1] - run(tmp_path, "", timed=True)[1]


def test_work_uses_up_a_countdown(tmp_path, turn):
    body = f"work: :work: :{ONE_SECOND}\n{PACED}"
    assert run(tmp_path, body, timed=False)[0] in (10, 11)
    assert run(tmp_path, body, timed=True)[0] == 1 // (turn + 0.1) + 1


def test_work_uses_up_a_sound_and_is_slower_under_it(tmp_path, turn):
    turns = run(tmp_path, f"{TUNE}\n{PACED}", timed=True)[0]
    assert 1 / (3 * turn + 0.1) < turns <= 1 / (2 * turn + 0.1) + 1


def test_work_uses_up_a_rest_in_the_music(tmp_path):
    body = f"""{TUNE}
IOWAITSTAT status% :IOWAITSTAT other% :IOCLOSE(sound%) :PAUSE 10
{ONE_SECOND} :work: :work: :IOWAITSTAT status% :turns%=SECOND"""
    assert [run(tmp_path, body, timed=timed)[0] for timed in (False, True)] == [2, 1]


@pytest.mark.parametrize("timed", [False, True])
def test_a_timer_that_is_awaited_with_the_keys_ticks_by_the_key_script(tmp_path, timed):
    body = f"""IOA(-2,1,read%,key%(),#0) :{ONE_SECOND}
DO :work: :IOWAIT
IF status%<>-46 :turns%=turns%+1 :{ONE_SECOND} :ENDIF
UNTIL read%<>-46"""
    assert run(tmp_path, body, timed=timed, keys="9.5s x")[0] == 9
