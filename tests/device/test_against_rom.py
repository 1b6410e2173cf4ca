import pytest

from s3a.backends.mame.locate import find_roms
from s3a.device.models import MODELS, PSION_3A, SIENA
from s3a.device.roms import load_rom
from s3a.device.screen.fonts import rom_face
from s3a.device.screen.standin import standin_face
from tests.device.test_fonts import FACES
from tools.compare_device import recordings, scenes
from tools.compare_device.on_rom import results_on_rom

both_screens = pytest.mark.parametrize("model", [PSION_3A, SIENA], ids=lambda model: model.name)


def our_hashes(name, model, rom=None):
    group = recordings.GROUPS[name]
    return recordings.hashes(group, recordings.our_results(group, model, rom))


@both_screens
@pytest.mark.parametrize("name", sorted(set(recordings.GROUPS) - set(recordings.NEED_ROM_FONTS)))
def test_results_and_pixels_are_the_roms(name, model):
    assert our_hashes(name, model) == recordings.recorded(name, model)


@both_screens
@pytest.mark.parametrize("name", recordings.NEED_ROM_FONTS)
def test_our_fonts_measure_as_the_roms_do(name, model):
    ours, theirs = our_hashes(name, model), recordings.recorded(name, model)
    assert [pair.split()[0] for pair in ours] == [pair.split()[0] for pair in theirs]


@pytest.mark.rom
@both_screens
@pytest.mark.parametrize("name", recordings.NEED_ROM_FONTS)
def test_with_rom_fonts_the_pixels_are_the_roms(name, model):
    assert our_hashes(name, model, load_rom(model, find_roms())) == recordings.recorded(name, model)


@pytest.mark.rom
@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_every_rom_has_every_font_with_our_metrics(model):
    rom = load_rom(model, find_roms())
    for name in FACES:
        real, ours = rom_face(rom, name), standin_face(model.name, name)
        for fact in ("name", "ascent", "descent", "codes", "digit_width", "widest", "flags"):
            assert getattr(real, fact) == getattr(ours, fact), (name, fact)
        assert real.widths == ours.widths, name


@pytest.mark.rom
def test_the_rom_still_does_what_was_recorded():
    group = recordings.GROUPS["drawables"]
    results = results_on_rom(recordings.steps_of(group), scenes.disk(), SIENA)
    assert recordings.hashes(group, results) == recordings.recorded("drawables", SIENA)
