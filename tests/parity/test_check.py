import os
import shlex
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from opl_export.problems import Problem
from s3a import Psion
from s3a.backends.start import Setup
from s3a.backends.target import Target
from s3a.build.apps import translated
from s3a.build.manifest import Scene
from s3a.cli import main
from s3a.device.models import PSION_3A, SIENA
from s3a.formats.pic import read_pic, write_pic
from s3a.formats.shades import shaded_image
from s3a.keyscript import parse_script
from s3a.parity.check import Check, Choice
from s3a.parity.compare import Difference, difference_picture
from s3a.parity.report import Mismatch, keep_picture
from s3a.parity.report import mismatch as reported
from s3a.parity.runs import run_case, run_cases
from tests.tour import ORGANISER, ROOT, TOUR, copy_of_tour, edit


def checked(target, folder, on="embedded", model=SIENA, strict=False, **choice):
    check = Check(target, Setup(on, model), Choice(**choice), folder, strict)
    list(check.run())
    return check


def with_file(target, path, data):
    target.program = replace(target.program, files={**target.program.files, path: data})
    return target


def test_the_tour_calls_every_method():
    source = "".join((app / "main.py").read_text("utf-8") for app in (TOUR, ORGANISER))
    methods = [name for name in dir(Psion) if not name.startswith("_")]
    assert len(methods) > 40
    assert [name for name in methods if f"psion.{name}(" not in source] == []


@pytest.mark.parametrize(
    "on", ["embedded", "recorded", pytest.param("mame", marks=pytest.mark.rom)]
)
@pytest.mark.parametrize("model", [SIENA, PSION_3A], ids=lambda model: model.name)
def test_the_opl_and_the_python_of_every_method_agree(tmp_path, model, on):
    check = checked(Target(TOUR), tmp_path, on, model)
    assert check.games == 5
    assert check.events > 30
    assert check.frames > 20


@pytest.mark.parametrize("on", ["embedded", pytest.param("mame", marks=pytest.mark.rom)])
def test_so_do_those_of_organiser_apps(tmp_path, on):
    roms = Path(os.environ["S3A_ROMS"]) if on == "mame" else None  # for the list's font
    check = Check(Target(ORGANISER), Setup(on, SIENA, roms=roms), Choice(), tmp_path, False)
    list(check.run())
    assert min(check.events, check.frames) > 70


@pytest.mark.parametrize(
    "app",
    ["bangkok", "sunshine", TOUR, ORGANISER, *ROOT.glob("examples/*/app.toml")],
    ids=lambda app: Path(str(app).removesuffix("app.toml")).name,
)
def test_the_rom_recorded_these_very_builds(app):
    result = CliRunner().invoke(main, ["parity", str(app), "--on", "recorded", "--strict"])
    assert result.exit_code == 0, result.output
    assert result.output.count("no difference in") == 2


def test_a_changed_rule_is_named(tmp_path):
    target = Target("bangkok")
    program = target.program
    source = program.sources[program.entry]
    text = source.text.replace("30-total%", "31-total%")
    assert text != source.text
    changed = translated("BANGKOK", text, program.files["OPD/BANGKOK.ICN"], {})
    with pytest.raises(Mismatch, match=r"event \d+ differs(.|\n)*reference: .*\n *embedded: "):
        checked(with_file(target, program.entry, changed.translation.data), tmp_path, games=2)


def test_a_picture_of_a_difference_replaces_only_another(tmp_path):
    panels = difference_picture(dict.fromkeys("ab", shaded_image((240, 160), bytes(240 * 160))))
    path = tmp_path / "a.png"
    assert keep_picture(panels, path) == keep_picture(panels, path) == f"picture: {path}"
    Image.new("RGB", (640, 480)).save(path)
    mine = path.read_bytes()
    assert keep_picture(panels, path).startswith("no picture")
    assert keep_picture(panels, path / "b.png").startswith("no picture")
    assert path.read_bytes() == mine


def test_the_command_that_repeats_a_difference_has_the_users_options(tmp_path):
    target, setup = Target(TOUR, "cp850"), Setup("mame", mame=Path("m"), roms=tmp_path)
    with_options = f"--encoding cp850 --mame m --roms {tmp_path} --only walk"
    report = reported(target, setup, Scene("walk"), Difference("it differs"), tmp_path)
    assert str(report).endswith(with_options)


def test_a_changed_pixel_is_named_and_shown(tmp_path):
    target = Target(TOUR)
    black, *others = read_pic(target.program.files["OPD/TOUR.PIC"])
    black.putpixel((0, 0), 1)
    with_file(target, "OPD/TOUR.PIC", write_pic([black, *others]))
    with pytest.raises(Mismatch) as mismatch:
        checked(target, tmp_path)
    cause, picture, repeat = str(mismatch.value).splitlines()
    assert cause.endswith(
        "drawing: the frame after step 1 (d) differs in 1 pixel, first at (190, 110)"
    )
    with Image.open(picture.removeprefix("picture: ")) as panels:
        assert (4, (255, 0, 0)) in panels.getcolors(9999)
    assert shlex.split(repeat)[-6:] == [
        "--on",
        "embedded",
        "--machine",
        "siena",
        "--only",
        "drawing",
    ]


def test_an_overflow_on_the_device_is_reported_with_its_python_line(tmp_path):
    app = copy_of_tour(tmp_path, "main.py", "ticks += 1", "ticks += 20000")
    with pytest.raises(Mismatch, match=r"on embedded: .*main\.py:\d+: .*Overflow.*\n.*ticks"):
        checked(Target(app), tmp_path, only=("time",))


def test_a_log_without_its_end_fails(tmp_path):
    with pytest.raises(Mismatch, match="no end marker"):
        checked(Target(TOUR), tmp_path, steps=parse_script("q"))


def test_a_batch_without_events_fails(tmp_path):
    app = copy_of_tour(tmp_path, "main.py", 'range(psion.option("games"))', "range(0)")
    with pytest.raises(Mismatch, match="traced no event"):
        checked(Target(app), tmp_path)


def test_a_recording_serves_another_build_unless_the_check_is_strict(tmp_path):
    app = copy_of_tour(tmp_path, "app.toml", "icon =", "cache = 9000\nicon =")
    check = checked(Target(app), tmp_path, "recorded")
    assert "The ROM has not seen this build" in check.summary()
    assert check.frames > 20
    assert check.modules == 0
    with pytest.raises(Problem, match=r"another build: make one with .*--record"):
        checked(Target(app), tmp_path, "recorded", strict=True)


def test_another_build_is_itself_held_to_the_recording(tmp_path):
    miscompiled = Target(TOUR)
    miscompiled.program = Target(copy_of_tour(tmp_path, "main.py", '"Tour"', '"Trip"')).program
    with pytest.raises(Mismatch, match="the frame at the start differs"):
        checked(miscompiled, tmp_path, "recorded")


def test_a_check_that_compared_nothing_fails_and_says_why(tmp_path):
    check = Check(Target(TOUR), Setup("recorded", SIENA), Choice(), tmp_path, False)
    check.cases, check._whole = [], False
    with pytest.raises(Mismatch, match=r"no event and no frame.*system font need the ROM"):
        list(check.run())


def test_a_recording_serves_its_own_keys_only(tmp_path):
    app = copy_of_tour(tmp_path, "app.toml", "f f Close", "f Close")
    with pytest.raises(Problem, match="lacks files as it is now"):
        checked(Target(app), tmp_path, "recorded")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("error -36", "error -37", r"reference: error -36\n *recorded: error -37"),
        (
            '"frames": [\n"key ',
            '"frames": [\n"system ',
            "at the start, reference waits for a key but recorded shows",
        ),
        ('"format": 1', '"format": 2', "needs a newer s3a"),
        ('"runs"', '"nurs"', "damaged"),
    ],
)
def test_a_recording_is_really_compared(tmp_path, old, new, message):
    app = copy_of_tour(tmp_path, "recordings/siena.json", old, new)
    with pytest.raises(Problem, match=message):
        checked(Target(app), tmp_path, "recorded")


@pytest.mark.rom
def test_any_program_is_compared_with_the_rom(tmp_path):
    source = tmp_path / "p.opl"
    source.write_text("PROC p:\n gBOX 50,50\n PRINT GET\n GET\nENDP\n")
    result = CliRunner().invoke(main, ["parity", str(source), "--on", "mame", "--keys", "a"])
    assert result.output.count("no difference in 1 event, 2 frames") == 2
    edit(source, "PRINT GET", "PRINT -2*(GET-94)")
    options = ["--on", "mame", "--keys", "a", "--failures", str(tmp_path)]
    result = CliRunner().invoke(main, ["parity", str(source), *options])
    assert result.exit_code == 1
    assert "MAME's multiplication" in result.output


def test_a_batch_has_more_time_for_more_games(tmp_path):
    app = copy_of_tour(tmp_path, "main.py", 'range(psion.option("games"))', "iter(int, 1)")
    run = run_case(Target(app), Setup("reference", timeout=0.02), Scene("sums", games=20))
    assert "still busy after 0.1 s" in str(run.failure)


@pytest.mark.rom
def test_runs_that_are_no_longer_wanted_leave_no_mame(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    source = tmp_path / "p.opl"
    source.write_text("PROC p:\n GET\n DO :UNTIL 0\nENDP\n")
    cases = [Scene("quick"), Scene("endless", parse_script("a"))]
    runs = run_cases(Target(source), Setup("mame", timeout=86_400), cases)
    assert next(runs).failure is None
    runs.close()
    assert list(tmp_path.iterdir()) == [source]


def test_a_run_keeps_its_frames_packed():
    frame = run_case(Target(TOUR), Setup("reference", PSION_3A), Scene("start")).frames[0]
    assert frame.picture.size == (480, 160)
    assert len(frame.packed) < 480 * 160 // 10


@pytest.mark.rom
def test_what_a_failing_program_has_printed_is_compared(tmp_path):
    source = tmp_path / "p.opl"
    source.write_text('PROC p:\n PRINT "one"\n PRINT 2;\n RAISE -2\nENDP\n')
    options = ["parity", str(source), "--on", "mame", "--machine", "siena"]
    assert "no difference in 3 events" in CliRunner().invoke(main, options).output
    edit(source, "PRINT 2;", "GET :PRINT CALL($80)")  # the free memory, which we do not follow
    result = CliRunner().invoke(main, [*options, "--keys", "a"])
    assert result.exit_code == 1 and "event 2 differs" in result.output


def test_a_fault_at_the_close_has_its_variables(tmp_path):
    source = tmp_path / "closing.py"
    source.write_text(
        "from s3a import Key\n"
        "def grown(amount):\n"
        "    return amount * amount\n"
        "def main(psion):\n"
        "    while psion.wait_key() != Key.CLOSE:\n"
        "        pass\n"
        "    psion.trace(str(grown(100_000 + psion.seed())))\n"
    )
    assert "amount = 100001" in str(run_case(Target(source), Setup(), Scene("start")).failure)


def test_a_trial_called_keys_is_repeated_by_its_name(tmp_path):
    target = Target(copy_of_tour(tmp_path, "app.toml", "[trials.time]", "[trials.keys]"))
    (case,) = (trial for trial in target.app.trials if trial.name == "keys")
    assert str(reported(target, Setup(), case, Difference(""), tmp_path)).endswith("--only keys")
