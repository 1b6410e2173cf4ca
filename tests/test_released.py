"""What users wrote and stored with a release works unchanged."""

import json
import shutil

import pytest

from s3a.testing import start
from tests.commands import s3a
from tests.tour import ROOT

RELEASES = ROOT / "fixtures/released"
FONT, DIE = "s3a/apps/kit/pub.bdf", "s3a/apps/kit/sounds/die.wav"
SHARED = {
    "0.1.0/airmail": {"font.bdf": FONT, "horn.wav": "examples/airmail/horn.wav"},
    "0.1.0/starter": {"font.bdf": FONT, "ping.wav": "s3a/new/game/ping.wav"},
    "0.1.0/tour": {f"../../../{FONT}": FONT, f"../../../{DIE}": DIE},
    "0.2.0/expenses": {},
}


def released(app, tmp_path):
    folder = shutil.copytree(RELEASES / app, tmp_path / "a" / app)
    for name, source in SHARED[app].items():
        (folder / name).resolve().parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / source, folder / name)
    return folder


@pytest.mark.parametrize("app", SHARED)
def test_an_app_does_what_its_recordings_hold(app, tmp_path):
    result = s3a("parity", released(app, tmp_path), "--on", "recorded", "--failures", tmp_path)
    assert result.exit_code == 0, result.output
    assert result.output.count("no difference in") == 2


@pytest.mark.parametrize("on", ["reference", "embedded"])
@pytest.mark.parametrize(("app", "tests"), [("0.1.0/airmail", 5), ("0.1.0/starter", 2)])
def test_an_app_passes_its_tests(app, tests, on, tmp_path, pytester):
    result = pytester.runpytest_subprocess(released(app, tmp_path), "--psion-on", on)
    result.assert_outcomes(passed=tests)


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
@pytest.mark.parametrize("game", ["bangkok", "sunshine"])
def test_a_saved_game_goes_on_as_it_did(game, release):
    saves = RELEASES / release / "saves"
    resumed = json.loads((saves / "resumed.json").read_text())[game]
    name = f"{game.upper()}.SAV"
    files = {f"OPD/{name}": (saves / name).read_bytes()}
    with start(game, on="reference", files=files) as session:
        session.keys(resumed["keys"])
        assert session.events == resumed["events"]
