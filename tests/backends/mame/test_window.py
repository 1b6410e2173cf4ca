import pytest

from s3a.backends.mame.window import play_in_window
from s3a.device.models import MODELS
from tests.backends.mame.programs import launch_of


@pytest.mark.rom
@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_the_window_needs_no_key_and_closes_with_the_program(model, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    launch = launch_of('LOPEN "A:\\OUT.TXT" :PAUSE 5 :LPRINT "saved";', model=model)
    assert play_in_window(launch)["OUT.TXT"] == b"saved"
