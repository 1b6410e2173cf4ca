from contextlib import closing

import pytest

from opl_export.problems import Problem
from s3a.backends.mame.emulator import MameEmulator
from s3a.device.models import SIENA
from s3a.formats.ssd import SIZES, read_ssd, write_ssd
from tests.backends.mame.programs import launch_of

FILES = {"APP/X.OPA": bytes(range(256)) * 9, "EMPTY": b"", "A/B/ÕÉ.TXT": b"deep"}


@pytest.mark.parametrize("size", SIZES)
def test_files_survive_at_every_size(size):
    files = FILES | {f"MANY/{number}": b"x" for number in range(40)}
    image = write_ssd(files | {"OPD/": b""}, size)
    assert len(image) == size
    assert read_ssd(image) == files
    assert read_ssd(image, empty_folders=True) == files | {"OPD/": b""}


def test_an_image_is_reproducible_and_no_larger_than_needed():
    assert write_ssd(FILES) == write_ssd({k.lower(): v for k, v in reversed(FILES.items())})
    assert [len(write_ssd({"F": bytes(size)})) for size in (122 * 512, 122 * 512 + 1)] == [
        *SIZES[:2]
    ]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"NINELONG9.TXT": b""}, "EIGHTMAX"),
        ({"../X": b""}, "EIGHTMAX"),
        ({"€": b""}, "EIGHTMAX"),
        ({"a": b"", "A": b""}, "clashes"),
        ({"A": b"", "A/B": b""}, "clashes"),
        ({str(number): b"" for number in range(65)}, "holds 64 names"),
        ({"F": bytes(SIZES[-1])}, "do not fit"),
    ],
)
def test_what_a_disk_cannot_hold_is_refused(files, message):
    with pytest.raises(Problem, match=message):
        write_ssd(files)


def test_damage_is_refused():
    image = write_ssd({"F": bytes(600)})
    looped = image[:515] + b"\x03\x20\x00" + image[518:]
    climbing = image.replace(b"F       ", b"F/..    ")
    for broken in (b"", bytes(len(image)), image[:-1], looped, climbing):
        with pytest.raises(Problem):
            read_ssd(broken)


@pytest.mark.rom
def test_the_rom_reads_and_writes_the_largest_disk():
    files = {"BIG": bytes(5_000_000), "LAST": b"end"}
    with closing(
        MameEmulator(launch_of('COPY "A:\\LAST","A:\\COPY"', SIENA, files=files))
    ) as psion:
        assert psion.files()["COPY"] == b"end"
