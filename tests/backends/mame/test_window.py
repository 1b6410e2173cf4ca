import pytest

from s3a.backends.mame.window import play_in_window
from tests.backends.mame.programs import launch_of


@pytest.mark.rom
def test_the_window_closes_with_the_program_and_gives_its_files(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    launch = launch_of('LOPEN "A:\\OUT.TXT" :PAUSE 5 :LPRINT "saved";')
    assert play_in_window(launch)["OUT.TXT"] == b"saved"
