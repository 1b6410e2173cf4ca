"""The commands, as a user meets them."""

import pytest
from PIL import Image

from s3a.cli import main
from s3a.formats.ssd import write_ssd
from tests.commands import s3a
from tests.tour import TOUR

COMMANDS = main.list_commands(None)


def opl(folder, body):
    (folder / "p.opl").write_text(f"PROC p:\n{body}\nENDP\n", "utf-8")
    return folder / "p.opl"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_an_example(command):
    assert f"s3a {command}" in s3a(command, "--help").output.partition("Example")[2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("build nothing", "unknown app 'nothing': give bangkok, sunshine, a .py file or"),
        ("preview bangkok --keys Entre -o x.png", "unknown key 'Entre'"),
        ("preview bangkok --screen 640x480 -o x.png", "unknown screen '640x480'"),
        ("preview bangkok --screen 240x160 --machine psion3a -o x.png", "is 480x160, not 240x160"),
        ("preview bangkok -o x.jpg", "a .png, a .gif or a folder"),
        ("parity bangkok --machine psion5", "unknown machine 'psion5'"),
        ("parity bangkok --only nothing", "has no run 'nothing'"),
        ("parity bangkok --on mame --mame nowhere", "nowhere"),
        ("run bangkok --roms nowhere", "nowhere is not a folder"),
        ("parity bangkok --keys a --games 2", "--games needs a batch"),
        ("export bangkok -o main.py", "ends in .OPL"),
        ("run bangkok --screenshot game.opl", "ends in .png"),
        ("run missing.opl", "missing.opl: No such file"),
        ("run bangkok --drive Z=.", "write A=FOLDER"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    result = s3a(*arguments.split())
    assert result.exit_code == 1
    assert message in result.stderr
    assert result.output.count("\n") == 1
    assert list(tmp_path.iterdir()) == []


def test_preview_of_one_screen(tmp_path):
    s3a(
        "preview",
        TOUR,
        "--screen",
        "480x160",
        "--scale",
        2,
        "--keys",
        "d",
        "-o",
        tmp_path / "a.png",
    )
    with Image.open(tmp_path / "a.png") as picture:
        assert picture.size == (960, 320)
        assert picture.convert("L").getpixel((950, 50)) == 170


def test_preview_of_a_run_shows_what_happens_between_keys(tmp_path):
    s3a("preview", TOUR, "--keys", "t 0.9s", "-o", tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as film:
        assert film.n_frames == 4


def test_preview_of_the_named_screens(tmp_path):
    s3a("preview", TOUR, "-o", tmp_path / "all")
    names = {path.name for path in (tmp_path / "all").iterdir()}
    assert names == {"start.png", "shapes.png", "contact-sheet.png"}


def test_run_prints_and_takes_keys(tmp_path):
    result = s3a("run", opl(tmp_path, 'PRINT GET,"£"\nPAUSE -40\nPRINT 2'), "--keys", "a")
    assert (result.exit_code, result.output) == (0, "97 £\n2\n")


def test_run_ends_cleanly_when_the_keys_run_out(tmp_path):
    for wait in ("GET", "DO :UNTIL KEY"):
        result = s3a("run", opl(tmp_path, f"PRINT 1\n{wait}\nPRINT 2"))
        assert (result.exit_code, result.stdout) == (0, "1\n")
        assert "waits for a key" in result.stderr


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_run_gives_the_programs_error_with_its_line(tmp_path, line_end):
    source = opl(tmp_path, "LOCAL z%\nPRINT 1/z%")
    source.write_bytes(line_end.join(source.read_bytes().splitlines()))
    result = s3a("run", source)
    assert result.exit_code == 1
    assert "p.opl:3: the program failed: Divide by zero (-8)\n    PRINT 1/z%\n" in result.stderr


def test_close_stops_an_opo_as_the_system_screen_does(tmp_path):
    result = s3a("run", opl(tmp_path, "WHILE 1 :PRINT GET :ENDWH"), "--keys", "a Close b")
    assert (result.exit_code, result.output) == (0, "97\n")


def test_nan_is_no_time_limit():
    assert "not a number of seconds" in s3a("run", "bangkok", "--timeout", "nan").stderr


def test_a_folder_is_no_output_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = s3a("translate", opl(tmp_path, "GET"), "-o", ".")
    assert (result.exit_code, result.stderr[:3]) == (1, ".: ")


def test_run_stops_an_endless_loop(tmp_path):
    result = s3a("run", opl(tmp_path, "DO :UNTIL 0"), "--timeout", 0.2)
    assert result.exit_code == 1
    assert "still busy after 0.2 s" in result.stderr


def test_run_writes_to_a_mounted_folder_and_adds_nothing_to_it(tmp_path):
    (tmp_path / "a").mkdir()
    source = opl(tmp_path, 'LOPEN "A:\\OUT.TXT" :LPRINT 7 :LCLOSE')
    assert s3a("run", source, "--drive", f"A={tmp_path / 'a'}").exit_code == 0
    assert {path.name: path.read_bytes() for path in (tmp_path / "a").iterdir()} == {
        "OUT.TXT": b"7\r\n"
    }


def test_a_built_app_runs_from_its_folder_and_from_its_disk(tmp_path):
    s3a("build", TOUR, "-o", tmp_path)
    programs = [
        TOUR,
        tmp_path / "TOUR/APP/TOUR.OPA",
        tmp_path / "TOUR/OPL/TOUR.OPL",
        tmp_path / "TOUR.SSD",
    ]
    for index, program in enumerate(programs):
        s3a("preview", program, "--keys", "d", "-o", tmp_path / f"{index}.png")
    seeded = s3a("run", programs[1], "--drive", f"A={tmp_path / 'TOUR'}", "--seed", 1)
    assert "a seed needs a control file" in seeded.stderr
    assert len({(tmp_path / f"{index}.png").read_bytes() for index in range(len(programs))}) == 1


def test_a_disk_image_of_any_name_runs_from_inside_drive_a(tmp_path):
    s3a("translate", opl(tmp_path, "PRINT 7"), "-o", tmp_path / "p.opo")
    (tmp_path / "disk.img").write_bytes(write_ssd({"OPO/P.OPO": (tmp_path / "p.opo").read_bytes()}))
    for name in ("disk.img", "p.opo", "p.opl"):
        assert s3a("run", tmp_path / name, "--drive", f"A={tmp_path}").output == "7\n"


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("straße.opo", "A:\\STRAßE.OPO"),
        ("e\u0301/p.opo", "A:\\É\\P.OPO"),
        ("longprogramname.opo", "B:\\OPO\\LONGPROG.OPO"),
        ("my games/p.opo", "B:\\OPO\\P.OPO"),
    ],
)
def test_a_program_runs_from_drive_a_only_if_a_psion_can_name_it(tmp_path, name, path):
    s3a("translate", opl(tmp_path, "PRINT CMD$(1)"), "-o", tmp_path / name)
    assert s3a("run", tmp_path / name, "--drive", f"A={tmp_path}").output == f"LOC::{path}\n"


def test_a_given_file_keeps_its_name_and_stays_out_of_the_users_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    s3a("translate", opl(tmp_path, 'PRINT DIR$("A:\\OPD\\*")'), "-o", tmp_path / "p.opo")
    arguments = "run", tmp_path / "p.opo", "--file", "opd/straße.sav=~/p.opo"
    assert s3a(*arguments).output == "LOC::A:\\OPD\\STRAßE.SAV\n"
    refused = s3a(*arguments, "--drive", "A=~")
    assert refused.exit_code == 1 and "we put no file there" in refused.stderr


def test_folders_beside_a_program_give_only_what_a_psion_could_hold(tmp_path):
    for folder in ("opl", "app"):
        (tmp_path / folder).mkdir()
    for name, size in ("big.bin", 9 << 20), ("日本.txt", 1), ("small.pic", 1):
        (tmp_path / "app" / name).write_bytes(bytes(size))
    (tmp_path / "opd").symlink_to(tmp_path.parent)
    source = opl(tmp_path / "opl", 'PRINT DIR$("A:\\APP\\*");DIR$("")')
    assert s3a("run", source).output == "LOC::A:\\APP\\SMALL.PIC\n"


@pytest.mark.rom
def test_an_error_after_a_timed_wait_in_mame_gets_its_line(tmp_path):
    result = s3a("run", opl(tmp_path, "PAUSE -20 :RAISE -2"), "--on", "mame")
    assert "p.opl:2: the program failed: Invalid arguments (-2)" in result.stderr
