import hashlib
import zipfile

import pytest

from opl_export.problems import Problem
from s3a.device.models import SIENA
from s3a.device.roms import ROM_FILES, RomFile, find_rom, load_rom

IMAGE, OTHER = b"the right bytes", b"the wrong bytes"


@pytest.fixture(autouse=True)
def small_rom(monkeypatch):
    rom = RomFile("vine.bin", len(IMAGE), hashlib.sha1(IMAGE).hexdigest())
    monkeypatch.setitem(ROM_FILES, "siena", rom)


def put(path, *images):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for number, image in enumerate(images):
                archive.writestr(f"set/{number}.bin", image)
    else:
        path.write_bytes(images[-1])
    return path


@pytest.mark.parametrize(
    "name", ["siena/vine_v4.20f.bin", "dump", "siena.zip", "psion/old/ALL.ZIP", "a/b/c/Siena.rom"]
)
def test_a_rom_is_found_by_its_content(tmp_path, name):
    put(tmp_path / "siena/vine.bin", OTHER)
    (tmp_path / "broken.zip").write_bytes(put(tmp_path / "a.zip", OTHER).read_bytes()[:-30])
    path = put(tmp_path / name, OTHER, IMAGE)
    assert find_rom(SIENA, tmp_path) == (path, IMAGE)


def test_a_missing_rom_is_named_despite_a_circle_of_links(tmp_path):
    put(tmp_path / "siena/vine.bin", OTHER)
    (tmp_path / "again").symlink_to(tmp_path)
    with pytest.raises(Problem, match=r"no ROM for the Siena in .*vine.bin, with the SHA-1 \w{40}"):
        load_rom(SIENA, tmp_path)
