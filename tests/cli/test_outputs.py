"""No command loses a file, or leaves one half written."""

import os
import shutil
import signal
import subprocess
import sys
import zipfile
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest
from PIL import Image, ImageChops, ImageSequence

from s3a.backends.film import Film
from s3a.build import apps, exports
from s3a.build.assets import asset_files
from s3a.build.manifest import load_app
from s3a.formats.pic import read_pic, write_pic
from s3a.formats.ssd import read_ssd, write_ssd
from s3a.host import host_name
from tests.commands import s3a
from tests.faults import fail_each_step, state
from tests.tour import ROOT

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals")
COUNTER = "PROC main:\nWHILE 1\nPRINT GET\nENDWH\nENDP\n"


def works(*arguments):
    return s3a(*arguments).exit_code == 0


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def refused(*arguments):
    """That it changes nothing and says why, and that --force overrules it."""
    before, result = state(Path()), s3a(*arguments)
    assert (result.exit_code, state(Path())) == (1, before)
    assert "--force" in result.output
    assert works(*arguments, "--force")
    return state(Path()) != before


@pytest.fixture(autouse=True)
def stars(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert works("new", "stars")
    Path("count.opl").write_text(COUNTER)


def test_each_write_of_a_rebuild_fails_in_turn(tmp_path, monkeypatch):
    assert works("build", "stars")
    edit("stars/main.py", "Stars: ", "Moons: ")
    edit("stars/app.toml", 'sounds = ["ping.wav"]', "")
    program = apps.build_app(load_app("stars"))
    monkeypatch.setattr(apps, "build_app", lambda _: program)
    assert fail_each_step(tmp_path, lambda: works("build", "stars")) > 20
    assert not Path("dist/STARS/WVE").exists()


def test_each_write_of_new_fails_in_turn(tmp_path):
    assert fail_each_step(tmp_path, lambda: works("new", "games/moons")) > 14


def test_each_write_of_a_preview_fails_in_turn(tmp_path):
    assert works("preview", "count.opl", "--keys", "a b c", "-o", "shots")
    again = "preview", "count.opl", "--keys", "x", "-o", "shots"
    assert fail_each_step(tmp_path, lambda: works(*again)) > 8
    assert set(state(Path("shots"))) == {"000.png", "001.png", "contact-sheet.png"}


@pytest.mark.parametrize(
    "arguments",
    [
        ("convert", "disk.ssd", "stars", "--force"),
        ("convert", "stars/ping.wav", "old.wve"),
        ("convert", "stars/icon.png", "stars/star.png", "out/both.png"),
        ("preview", "count.opl", "-o", "out/run.gif"),
        ("translate", "count.opl"),
        ("export", "stars", "-o", "out/stars.opl"),
    ],
    ids=" ".join,
)
def test_each_write_of_other_commands_fails_in_turn(tmp_path, arguments):
    Path("disk.ssd").write_bytes(write_ssd({"A/B/C": b"1", "D": b"2", "E/": b""}))
    Path("stars/D").write_bytes(b"old")
    Path("old.wve").write_bytes(b"old")
    if "out/both.png" in arguments:
        assert works(*arguments[:3], "both.pic")
        arguments = "convert", "both.pic", "out/both.png"
    assert fail_each_step(tmp_path, lambda: works(*arguments)) >= 2


def test_a_rebuild_keeps_the_files_of_the_user():
    assert works("build", "stars")
    Path("dist/STARS/NOTES.TXT").write_text("mine")
    Path("dist/STARS/WVE/PING.WVE").write_text("mine")
    edit("stars/app.toml", 'sounds = ["ping.wav"]', "")
    assert works("build", "stars")
    assert list(state(Path("dist")).values()).count(b"mine") == 2


@pytest.mark.parametrize("path", ["STARS.ZIP", "STARS.SSD", "STARS/OPL/STARS.OPL"])
@pytest.mark.parametrize("has_built", [False, True])
def test_a_build_replaces_only_its_own(path, has_built):
    assert not has_built or works("build", "stars")
    Path("dist/STARS/OPL").mkdir(parents=True, exist_ok=True)
    Path("dist", path).write_text("mine")
    assert refused("build", "stars")


def test_a_disk_with_a_saved_game_is_the_users():
    assert works("build", "stars")
    disk = Path("dist/STARS.SSD")
    files = read_ssd(disk.read_bytes()) | {"STARS.SAV": b"1"}
    disk.write_bytes(write_ssd(files, dates={"STARS.SAV": datetime(2001, 2, 3)}))
    assert refused("build", "stars")


@pytest.mark.parametrize("moved", [["ZIP"], ["SSD"], ["ZIP", "SSD"]])
def test_a_rebuild_needs_neither_archive_nor_disk(moved):
    assert works("build", "stars")
    for suffix in moved:
        Path(f"dist/STARS.{suffix}").unlink()
    edit("stars/main.py", "Stars: ", "Moons: ")
    assert works("build", "stars")
    assert "Moons" in Path("dist/STARS/OPL/STARS.OPL").read_text()


def test_a_build_gives_windows_no_name_of_a_device():
    edit("stars/app.toml", '["ping.wav"]', '["ping.wav", { file = "ping.wav", name = "aux" }]')
    assert "AUX.WVE for a device" in s3a("build", "stars").stderr
    assert set(state(Path("dist/STARS/WVE"))) == {"PING.WVE", host_name("AUX.WVE")}
    assert "WVE/AUX.WVE" in zipfile.ZipFile("dist/STARS.ZIP").namelist()


def test_every_name_of_the_rom_survives_a_folder():
    files = dict.fromkeys(["C++.TXT", "CON/NUL.A", 'A<>"|:', "\t\x01", "A\uff0fB", "[;=],"], b"1")
    Path("odd.ssd").write_bytes(write_ssd(files))
    assert works("convert", "odd.ssd", "odd")
    assert not any(set(name) & set('<>"|:\t') or "CON" in name for name in state(Path("odd")))
    assert works("convert", "odd", "back.ssd")
    assert read_ssd(Path("back.ssd").read_bytes()) == files
    assert "C++.TXT" in s3a("inspect", "back.ssd").output


def test_an_export_replaces_only_its_own_icon():
    assert works("convert", "stars/icon.png", "STARS.ICN.PIC", "--dither", "--fit", "20x20")
    Path("STARS.ICN.PIC").rename("STARS.ICN")
    assert refused("export", "stars", "-o", "a.opl")
    Image.new("L", (48, 48)).save("stars/icon.png")
    old = Path("STARS.ICN").read_bytes()
    assert works("export", "stars", "-o", "b.opl")
    assert Path("STARS.ICN").read_bytes() != old


@pytest.fixture
def export(monkeypatch):
    """Gives the arguments that export stars with further modules, each of them a remark."""
    program = apps.build_app(load_app("stars"))

    def with_modules(*remarks):
        texts = {f"OPL/STARS{n}.OPL": f"REM {each}\r\n" for n, each in enumerate(remarks, 1)}
        main = program.sources[program.entry]
        sources = program.sources | {file: replace(main, file=file) for file in texts}
        files = program.files | {file: text.encode() for file, text in texts.items()}
        monkeypatch.setattr(
            exports, "build_app", lambda _: replace(program, files=files, sources=sources)
        )
        return "export", "stars", "-o", "out/main.opl"

    return with_modules


@pytest.mark.parametrize("name", ["STARS1.OPL", "STARS.ICN"])
def test_an_export_spares_what_was_edited(export, name):
    assert works(*export("old"))
    assert works("convert", "stars/icon.png", "mine.pic", "--mask")
    Path("out", name).write_bytes(write_pic(read_pic(Path("mine.pic").read_bytes())[1:]))
    assert refused(*export("new"))


def test_an_export_removes_its_unchanged_old_modules(export):
    assert works(*export("a", "b", "c"))
    edit("out/STARS3.OPL", "c", "mine")
    Path("out/STARS1.OPL").write_bytes(b"REM a\n")
    Path("out/main.opl").unlink()
    assert works(*export("new"))
    assert {path.name: path.read_text() for path in Path("out").glob("STARS?.OPL")} == {
        "STARS1.OPL": "REM new\n",
        "STARS3.OPL": "REM mine\n",
    }


def test_an_export_of_the_first_release_is_ours(export):
    assert works(*export("old"))
    Path("out/.s3a-export-STARS.json").unlink()
    assert not works(*export("new"))
    edit("out/main.opl", "ENDP", 'LOADM "STARS1.OPO"\nENDP')
    assert works(*export("new"))


@pytest.mark.parametrize("other", ["b.opl", "b.txt", "count.OPO"])
def test_translate_replaces_no_source(other):
    Path(other).write_text(COUNTER)
    assert refused("translate", "count.opl", *["-o", other] * other.startswith("b"))


def test_translate_replaces_its_own_module_and_no_other():
    assert works("translate", "count.opl")
    edit("count.opl", "GET", "KEY")
    assert works("translate", "count.opl")
    assert works("translate", "count.opl", "-o", "count.OPO", "--source-name", "M:\\THEIRS.OPL")
    assert refused("translate", "count.opl")


@pytest.mark.parametrize("is_a_screen", [False, True])
def test_a_preview_spares_the_pictures_of_the_app(is_a_screen):
    assert not is_a_screen or works("preview", "stars", "-o", "stars/star.png")
    edit("stars/app.toml", 'start = ""', 'star = ""')
    assert refused("preview", "stars", "--seed", 1, "--scale", 2, "-o", "stars")


def test_a_preview_removes_its_old_screens_and_no_others():
    assert works("preview", "stars", "-o", "shots")
    shutil.copy("shots/start.png", "shots/kept.png")
    shutil.copy("shots/start.png", "shots/007.png")
    edit("stars/app.toml", 'start = ""', "")
    assert works("preview", "stars", "-o", "shots")
    assert set(state(Path("shots"))) == {"caught.png", "kept.png", "007.png", "contact-sheet.png"}


def test_a_preview_of_the_first_release_is_ours():
    assert works("preview", "count.opl", "--keys", "a b c", "--scale", 2, "-o", "shots")
    with Image.open("shots/contact-sheet.png") as sheet:
        sheet.copy().save("shots/contact-sheet.png")  # which had no record in it
    assert works("preview", "count.opl", "--keys", "x", "-o", "shots")
    assert set(state(Path("shots"))) == {"000.png", "001.png", "contact-sheet.png"}


def test_each_frame_of_a_gif_is_the_screen():
    arguments = "preview", "stars", "--keys", "Right*3 Down", "--scale", 3, "-o"
    assert works(*arguments, "run.gif")
    assert works(*arguments, "shots")
    with Image.open("run.gif") as gif:
        assert (gif.n_frames, gif.info["loop"], gif.info["duration"]) == (5, 0, 700)
        for number, frame in enumerate(ImageSequence.Iterator(gif)):
            with Image.open(f"shots/{number:03}.png") as screen:
                difference = ImageChops.difference(frame.convert("RGB"), screen.convert("RGB"))
            assert difference.getbbox() is None


def test_too_long_a_film_is_refused(monkeypatch):
    monkeypatch.setattr(sys.modules[Film.__module__], "MAX_FRAMES", 2)
    assert "too long" in s3a("preview", "count.opl", "--keys", "a b", "-o", "run.gif").output


@pytest.mark.parametrize("name", ["space", "Menu", "pi", "datetosecs", "aux", "com1"])
def test_any_name_makes_an_app_that_builds(name):
    assert works("new", f"{name}-")
    result = s3a("build", f"{name}-")
    assert (result.exit_code, result.stderr) == (0, "")


def test_a_keyword_as_an_apps_name_is_explained():
    edit("stars/app.toml", '"Stars"', '"Year"')
    assert "a keyword of OPL" in s3a("build", "stars").output


@pytest.mark.parametrize("line_end", ["\r", "\r\n"])
def test_an_apps_texts_may_have_any_line_ends(line_end):
    edit("stars/app.toml", "sounds =", 'tunes = ["a.tune"]\nsounds =')
    Path("stars/a.tune").write_text("# A scale\nformat 1\ntempo 60\n1: C5 D5\n")
    clean = asset_files(load_app("stars"))
    for path in Path("stars/app.toml"), Path("stars/a.tune"):
        path.write_text(path.read_text(), newline=line_end)
    assert asset_files(load_app("stars")) == clean


def test_a_pattern_matches_in_any_case():
    shutil.copy("stars/ping.wav", "stars/BOOM.WAV")
    Path("stars/._BOOM.WAV").write_text("of macOS")
    edit("stars/app.toml", '["ping.wav"]', '["*.wav"]')
    assert [sound.name for sound in load_app("stars").sounds] == ["BOOM", "PING"]


def test_a_missing_asset_gets_a_warning_at_its_line():
    edit("stars/main.py", "ROWS = 9", 'ROWS = 9\nFONT = "big"')
    edit("stars/main.py", 'load_font("stars")', "load_font(FONT)")
    edit("stars/main.py", '"ping"', '"PING" if game.stars else "boom"')
    result = s3a("build", "stars")
    lines = Path("stars/main.py").read_text().splitlines()
    found = [line.split(":")[-4:] for line in result.stderr.splitlines() if "warning" in line]
    assert result.exit_code == 0
    assert [
        (lines[int(row) - 1][int(column) - 1 :][:4], cause) for row, column, _, cause in found
    ] == [
        ("FONT", " the fonts in app.toml have no 'big'"),
        ('"boo', " the sounds in app.toml have no 'boom'"),
    ]


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_no_worker_outlives_a_build(name):
    if signal.getsignal(getattr(signal, name)) is signal.SIG_IGN:
        pytest.skip("the signal is ignored, as under nohup")
    edit("stars/main.py", "CELL = 16", "import os, time\nos.write(1, b'.')\ntime.sleep(100)")
    edit("stars/app.toml", "format = 2", "format = 1")  # whose top level runs at export
    command = [sys.executable, "-c", "from s3a.cli import main; main()", "build", "stars", "stars"]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as build:
        assert build.stdout.read(1) == b"."
        build.send_signal(number := getattr(signal, name))
        build.communicate(timeout=60)  # the pipe stays open while a worker lives
    assert build.returncode == (-number if name == "SIGKILL" else 128 + number)
