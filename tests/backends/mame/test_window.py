import pytest

from s3a.backends.base import ProgramError
from s3a.backends.mame.machine import Machine
from s3a.backends.mame.window import play_in_window
from s3a.device.models import MODELS
from tests.backends.mame.programs import launch_of

pytestmark = pytest.mark.rom
SAVE = 'LOPEN "A:\\OUT.TXT" :LPRINT "saved"; :LCLOSE'


@pytest.fixture(autouse=True)
def no_devices(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_the_window_needs_no_key_and_closes_with_the_program(model):
    launch, kept = launch_of('LOPEN "A:\\OUT.TXT" :PAUSE 5 :LPRINT "saved";', model=model), {}
    play_in_window(launch, keep=kept.update)
    assert kept["OUT.TXT"] == b"saved"


def test_ctrl_c_keeps_what_was_saved(monkeypatch):
    def interrupted(machine):
        machine.run_for(2)
        raise KeyboardInterrupt

    monkeypatch.setattr(Machine, "go_live", interrupted)
    kept = {}
    with pytest.raises(KeyboardInterrupt):
        play_in_window(launch_of(f"{SAVE} :GET"), keep=kept.update)
    assert kept["OUT.TXT"] == b"saved"


def test_a_crash_keeps_what_was_saved():
    timers = 'LOCAL h%,s%,t&\nt&=99 :IOOPEN(h%,"TIM:",-1)'
    launch = launch_of(f"{timers} :{SAVE} :DO :IOA(h%,1,s%,t&,#0) :UNTIL 0")
    kept = {}
    with pytest.raises(ProgramError):
        play_in_window(launch, keep=kept.update)
    assert kept["OUT.TXT"] == b"saved"
