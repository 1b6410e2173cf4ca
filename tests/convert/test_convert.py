import os
import re
from contextlib import closing
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest
import soundfile
from click.testing import CliRunner
from PIL import Image

from opl_export.language.opo import App, Module, read_module, write_module
from opl_export.translator import translate
from s3a.backends.mame.emulator import MameEmulator
from s3a.cli import main
from s3a.device.models import MODELS
from s3a.device.roms import find_rom
from s3a.formats import fon, pic, wve
from s3a.formats.shades import BLACK, GREY, WHITE, shaded_image
from s3a.formats.ssd import read_ssd, write_ssd
from tests.backends.mame.programs import launch_of, press

SHADES = shaded_image((3, 2), bytes([WHITE, GREY, BLACK, BLACK, BLACK, WHITE]))
FONT = fon.Font("Bar", 2, 1, {65: Image.new("1", (5, 3), 255), 156: Image.new("1", (2, 3))})
KINDS_OF_SSD = pytest.mark.parametrize("kind", ["", "--flash"])


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def s3a(line, status=0):
    result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def refusal(line):
    """The one line of a conversion that fails and changes nothing."""
    before = everything()
    (message,) = s3a(f"convert {line}", 1).splitlines()
    assert everything() == before
    return message


def everything(folder="."):
    return {
        path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes()
        for path in Path(folder).rglob("*")
    }


def put(name, data):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(data)


def bitmaps(name):
    return pic.read_pic(Path(name).read_bytes())


def shades_of(picture, name="in.png", options="", **saving):
    picture.save(name, **saving)
    s3a(f"convert {name} out.pic {options}")
    return pic.join_planes(*bitmaps("out.pic"))


@pytest.mark.parametrize("suffix", ["png", "PNG", "Gif", "bmp", "tiff", "webp", "ppm", "tga"])
def test_two_equal_planes_are_one_picture_of_three_shades(suffix):
    screen = SHADES.resize((480, 160))
    put("screen.dat", pic.write_pic(pic.split_planes(screen)))
    assert s3a(f"convert screen.dat a.{suffix}") == f"a.{suffix}: 480x160\n"
    with Image.open(f"a.{suffix}") as picture:
        assert picture.convert("L").tobytes() == screen.convert("L").tobytes()
    s3a(f"convert a.{suffix} back.PIC")
    assert Path("back.PIC").read_bytes() == Path("screen.dat").read_bytes()


def test_unequal_bitmaps_are_a_picture_each_and_join_again():
    drawn = [Image.new("1", (17, 3), 255), Image.new("1", (0, 0)), Image.new("1", (2, 9))]
    put("a.pic", pic.write_pic(drawn))
    assert "left out a-1.png" in s3a("convert a.pic a.png")
    s3a("convert a-0.png a-2.png b.pic")
    assert bitmaps("b.pic") == drawn[::2]
    assert "not in groups of 2" in refusal("b.pic c.png --planes 2")


def test_the_guess_can_be_overridden_and_numbered_files_are_not_replaced_unasked():
    put("a.pic", pic.write_pic(pic.split_planes(SHADES)))
    put("a-1.png", b"mine")
    assert "a-1.png exists" in refusal("a.pic a.png --planes 1")
    assert s3a("convert a.pic a.png --planes 1 --force") == "a-0.png: 3x2\na-1.png: 3x2\n"


def test_each_frame_is_a_picture():
    SHADES.save("a.gif", save_all=True, append_images=[SHADES.rotate(180)])
    s3a("convert a.gif a.pic")
    assert pic.join_planes(*bitmaps("a.pic")[2:]).tobytes() == SHADES.rotate(180).tobytes()


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("a.png", np.array([[65535, 40000, 3000]], np.uint16)),
        ("a.pgm", np.array([[65535, 40000, 3000]], np.uint16)),
        ("a.tif", np.array([[65535, 40000, 3000]], ">u2")),
        ("a.tif", np.array([[1, 0.6, 0.05]], np.float32)),
    ],
)
def test_deep_greys_are_scaled(name, values):
    assert list(shades_of(Image.fromarray(values), name).tobytes()) == [WHITE, GREY, BLACK]


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB", "I;16"])
def test_transparent_is_white(mode):
    clear = (0, 0, 0) if mode == "RGB" else 0
    assert shades_of(Image.new(mode, (1, 1)), transparency=clear).getpixel((0, 0)) == WHITE


def test_a_mask_keeps_transparency():
    picture = SHADES.convert("RGBA")
    picture.putpixel((2, 1), (255, 255, 255, 0))
    picture.save("a.png")
    s3a("convert a.png a.pic --mask")
    s3a("convert a.pic b.png --mask")
    with Image.open("b.png") as back:
        assert back.tobytes() == picture.tobytes()


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_a_photograph_is_turned_upright(name):
    exif = Image.Exif()
    exif[0x0112] = 6
    assert shades_of(SHADES, name, exif=exif).tobytes() == SHADES.rotate(-90, expand=1).tobytes()


@pytest.mark.parametrize("planes", [1, 2])
@pytest.mark.parametrize("light", [0, 60, 200, 255])
def test_dithering_keeps_the_tone(planes, light):
    shades = shades_of(Image.new("L", (64, 64), light), options=f"--dither --planes {planes}")
    assert np.mean(shades.convert("L")) == pytest.approx(light, abs=3 * (0 < light < 255))


def test_a_large_picture_must_be_fitted():
    Image.new("RGB", (2000, 1000)).save("a.jpg")
    assert "--fit" in refusal("a.jpg a.pic")
    s3a("convert a.jpg a.pic --fit 480x160")
    assert bitmaps("a.pic") == [Image.new("1", (320, 160), ink) for ink in (255, 0)]


def test_an_applications_icon():
    icon = pic.write_pic(pic.split_planes(SHADES))
    code = translate("PROC a:\nENDP", file="a").data
    procedures = read_module(code, "a").procedures
    put("a.bin", write_module(Module("A", procedures, App("A", "ODB", "\\", 0x1000, icon))))
    put("b.opo", code)
    s3a("convert a.bin a.pic")
    assert Path("a.pic").read_bytes() == icon
    assert refusal("b.opo b.png") == "b.opo: the program has no icon"


@pytest.mark.parametrize(
    ("rate", "depth", "channels"),
    [(8000, "PCM_U8", 1), (44100, "PCM_24", 2), (96000, "FLOAT", 6), (5512, "ALAW", 1)],
)
def test_a_tone_keeps_its_pitch_length_and_level(rate, depth, channels):
    tone = np.sin(np.arange(rate) * 2 * np.pi * 440 / rate) / 2
    soundfile.write("a.wav", np.tile(tone[:, None], channels), rate, depth)
    assert s3a("convert a.wav A.WVE") == "A.WVE: 1.00 s\n"
    s3a("convert A.WVE b.Wav")
    heard, heard_rate = soundfile.read("b.Wav")
    assert (len(heard), heard_rate, np.abs(np.fft.rfft(heard)).argmax()) == (8000, 8000, 440)
    assert heard.std() == pytest.approx(tone.std(), rel=0.02)


def test_a_font_survives_the_trip():
    put("a.fon", fon.write_fon(FONT))
    s3a("convert a.fon a.BDF")
    s3a("convert a.BDF b.FON")
    assert Path("b.FON").read_bytes() == Path("a.fon").read_bytes()


@KINDS_OF_SSD
def test_a_folder_survives_the_trip_with_its_dates(kind):
    dates = {"A/FIRST.TXT": datetime(1995, 1, 1), "LAST": datetime(2024, 12, 31, 23, 59, 58)}
    for name in dates:
        put(f"in/{name}", name.encode())
    Path("in/A/HOLLOW").mkdir()
    dates |= {"A/HOLLOW": datetime(2000, 2, 29, 12), "A": datetime(1999, 7, 1, 6)}
    for name, date in dates.items():
        os.utime(f"in/{name}", (0, date.timestamp()))
    s3a(f"convert in a.SSD --size 128k {kind}")
    s3a("convert a.SSD out")
    assert Path("a.SSD").stat().st_size == 128 * 1024
    assert everything("out") == everything("in")
    assert {n: datetime.fromtimestamp(Path("out", n).stat().st_mtime) for n in dates} == dates


def test_links_hidden_files_and_the_image_itself_stay_off_the_disk():
    for name in ("in/kept", "in/.git/config", "in/a.ssd", "outside"):
        put(name, b"x")
    Path("in/link").symlink_to("../outside")
    assert s3a("convert in in/a.ssd").count("left out") == 3
    assert read_ssd(Path("in/a.ssd").read_bytes()) == {"KEPT": b"x"}


@KINDS_OF_SSD
def test_unpacking_harms_nothing(kind):
    image = write_ssd({"A": b"new", "DIR/B": b"new"}, flash=bool(kind))
    put("a.ssd", image)
    put("climbs.ssd", image.replace(b"B       ", b"../../B "))
    put("differs/DIR/B", b"old")
    put("blocked/DIR", b"old")
    put("linked/mine", b"old")
    Path("linked/DIR").symlink_to("../differs/DIR")
    assert "cannot be a name" in refusal("climbs.ssd out")
    assert "exists and differs" in refusal("a.ssd differs")
    assert "in the way" in refusal("a.ssd blocked --force")
    assert "is a link" in refusal("a.ssd linked --force")
    s3a("convert a.ssd differs --force")
    assert everything("differs") == {"A": b"new", "DIR": False, "DIR/B": b"new"}


def test_a_flash_image_is_inspected_run_and_previewed():
    put("in/OPO/A.OPO", translate('PROC a:\nPRINT "hello"\nENDP', file="a").data)
    s3a("convert in pack.bin --flash")
    assert "Flash SSD image of 64 KB with 1 file" in s3a("inspect pack.bin")
    assert s3a("run pack.bin") == "hello\n"
    s3a("preview pack.bin -o a.png")
    with Image.open("a.png") as screen:
        assert screen.convert("L").getextrema() == (0, 255)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a.pic old.wav", "makes a picture"),
        ("a.pic a.xyz", ".PIC or .PNG"),
        ("a.pic a.pic", "the input itself"),
        ("a.png old.png", "not a Psion picture"),
        ("a.png old.wve", "not a readable WAV"),
        ("a.png old.fon", "not a BDF"),
        ("a.png old.ssd", "not an SSD image"),
        ("cut.png old.pic", "cut.png: not a picture"),
        ("cut.pic old.png", "cut.pic: the picture is cut short"),
        ("a.png missing.png old.pic", "missing.png: No such file"),
        ("a.png old.pic --flash", "--flash"),
        ("long old.ssd", "EIGHTMAX"),
        ("long out", "end the output's name in .SSD"),
    ],
)
def test_a_failure_is_one_line_and_loses_nothing(line, message):
    SHADES.save("a.png")
    put("a.pic", pic.write_pic(pic.split_planes(SHADES)))
    put("long/a long name.txt", b"")
    for suffix in ("png", "pic"):
        put(f"cut.{suffix}", Path(f"a.{suffix}").read_bytes()[:30])
    for suffix in ("png", "pic", "wav", "wve", "fon", "ssd"):
        put(f"old.{suffix}", b"old")
    assert message in refusal(line)


@pytest.mark.rom
def test_what_is_written_loads_on_the_rom():
    SHADES.save("a.png")
    soundfile.write("a.wav", np.zeros((4410, 2)), 44100)
    put("a.fon", fon.write_fon(FONT))
    for line in ("a.png in/A.PIC", "a.wav in/A.WVE", "a.fon a.bdf", "a.bdf in/A.FON", "in a.ssd"):
        s3a(f"convert {line}")
    body = r"""LOCAL n$(20),black%,grey%,r%(6)
    GET
    DEFAULTWIN 1 :black%=gLOADBIT("B:\A.PIC",0,0) :grey%=gLOADBIT("B:\A.PIC",0,1)
    gUSE 1 :gAT 0,50 :gCOPY black%,0,0,3,2,0 :gGREY 1 :gCOPY grey%,0,0,3,2,0 :gGREY 0
    gFONT gLOADFONT("B:\A.FON") :gAT 3,52 :gPRINT "A"
    n$="B:\A.WVE"+CHR$(0) :r%(1)=$1F00 :r%(2)=UADD(ADDR(n$),1)
    PRINT gTWIDTH("A£"),OS($86,ADDR(r%())) AND 1 :GET"""  # the carry flag tells of failure
    with closing(MameEmulator(launch_of(body))) as psion:
        psion._machine._image("B").write_bytes(Path("a.ssd").read_bytes())
        psion._machine.put_back("B")
        press(psion, "a")
        assert psion.printed == "7 0\n"
        assert psion.frame().crop((0, 50, 3, 52)).tobytes() == SHADES.tobytes()
        assert set(psion.frame().crop((3, 50, 8, 53)).tobytes()) == {BLACK}


@pytest.mark.rom
@pytest.mark.parametrize(
    ("machine", "counts"),
    [
        ("psion3a", [16, 3, 29]),
        ("siena", [16, 0, 31]),
        ("psion3a2", [18, 7, 29]),
        ("psion3c", [23, 8, 31]),
        ("psion3mx", [23, 8, 31]),
    ],
)
def test_the_files_inside_the_rom_convert_both_ways(machine, counts):
    found = find_rom(MODELS[machine], Path(os.environ["S3A_ROMS"]))
    if not found:
        pytest.skip(f"needs the ROM of {machine}")
    rom = found.image

    def each(pattern):
        starts = [match.start() for match in re.finditer(pattern, rom)]
        counted.append(len(starts))
        for start in starts:
            put("in", rom[start:])
            yield rom[start:]

    counted = []
    for data in each(pic.SIGNATURE + b"00"):
        lines = s3a("convert in a.png --planes 1 --force").splitlines()
        if drawn := [bitmap for bitmap in pic.read_pic(data) if 0 not in bitmap.size]:
            s3a(f"convert {' '.join(line.split(':')[0] for line in lines if ':' in line)} a.pic")
            assert bitmaps("a.pic") == drawn
    # A bare signature is one that the ROM's code compares files with.
    for data in each(re.escape(wve.SIGNATURE) + b"\x0f\x10"):
        s3a("convert in a.wav")
        s3a("convert a.wav a.wve")
        assert data[32:].startswith(Path("a.wve").read_bytes()[32:])
    for data in each(b"%b00(?!FN1)|%b\x10\x10(?!FNM)" % (fon.SIGNATURE, fon.FAST_SIGNATURE)):
        s3a("convert in a.bdf")
        s3a("convert a.bdf a.fon")
        assert fon.read_fon(Path("a.fon").read_bytes()).glyphs == fon.read_fon(data).glyphs
    assert counted == counts


def test_options_that_would_do_nothing_to_a_pic_are_refused():
    SHADES.save("a.png")
    s3a("convert a.png a.pic")
    assert "do not change a PIC" in refusal("a.pic b.pic --planes 1")
    assert s3a("convert a.pic a.png b.pic --planes 1") == "b.pic: 3 bitmap(s)\n"


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes")
def test_a_pipe_is_refused():
    os.mkfifo("rows")
    assert "rows is a pipe" in refusal("rows a.dbf")
