"""Our user interface against the ROMs'. `python -m tools.compare_ui record` renews the fixtures."""

import pytest

from s3a.backends.mame.locate import find_roms
from s3a.device.models import MODELS, PSION_3A, SIENA
from s3a.device.roms import load_rom
from tools.compare_ui import recordings
from tools.compare_ui.cases import KINDS, make_cases
from tools.compare_ui.on_device import run_on_device
from tools.compare_ui.on_rom import run_on_rom

every_model = pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
every_kind = pytest.mark.parametrize("kind", recordings.RECORDED_KINDS)


def ours(model, cases, rom=None):
    return recordings.summarise(model, cases, [run_on_device(model, case, rom) for case in cases])


@every_model
@every_kind
def test_results_and_outlines_are_the_roms_in_our_own_fonts(model, kind):
    cases = recordings.recorded_cases(model, kind)
    for case, own, recorded in zip(
        cases, ours(model, cases), recordings.load(model)[kind], strict=True
    ):
        assert own | {"frames": ""} == recorded | {"frames": ""}, case


@pytest.mark.rom
@every_model
@every_kind
def test_every_pixel_is_the_roms_in_its_fonts(model, kind):
    cases = recordings.recorded_cases(model, kind)
    assert ours(model, cases, load_rom(model, find_roms())) == recordings.load(model)[kind]


@pytest.mark.rom
@pytest.mark.parametrize("model", [PSION_3A, SIENA], ids=["psion3a", "siena"])
def test_cases_that_are_not_recorded_agree_with_mame(model):
    cases = [make_cases(kind, 1, seed=1)[0] for kind in KINDS]
    in_mame = recordings.summarise(model, cases, run_on_rom(model, cases))
    assert ours(model, cases, load_rom(model, find_roms())) == in_mame
