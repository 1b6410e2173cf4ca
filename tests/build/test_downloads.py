"""A ZIP or a folder is a program."""

import io
import zipfile

import pytest

from opl_export.translator import translate
from s3a.backends.start import Setup
from s3a.backends.target import Target
from s3a.formats.ssd import read_ssd
from s3a.window import saves
from s3a.window.play import Play
from tests.commands import s3a

BACK_ENDS = ["embedded", pytest.param("mame", marks=pytest.mark.rom)]
SHOW = """PROC show:(name$)
LOCAL file%,line$(40)
IF IOOPEN(file%,name$,$20) :PRINT "no",name$ :RETURN :ENDIF
POKEB ADDR(line$),IOREAD(file%,UADD(ADDR(line$),1),40) :PRINT line$ :IOCLOSE(file%)
ENDP
"""


def source(body, app=False):
    return "APP Game\nENDA\n" * app + f"PROC main:\n{body}\nENDP\n{SHOW}"


def opo(body, app=False):
    return translate(source(body, app), file="T").data


def zipped(folder, files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    (path := folder / "game.zip").write_bytes(buffer.getvalue())
    return path


def unpacked(folder, files):
    for name, data in files.items():
        (path := folder / "game" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data, str) else data)
    return folder / "game"


@pytest.mark.parametrize("on", BACK_ENDS)
@pytest.mark.parametrize("pack", [zipped, unpacked])
def test_a_package_is_installed_from_below_its_wrapping(tmp_path, pack, on):
    body = r'show:("\app\pac\a.dat") :show:("M:\pic\b.dat") :show:("A:\pic\b.dat") :PRINT CMD$(1)'
    files = {
        "Pac Man 1.2/App/Pac-Man.opa": opo(body, app=True),
        "Pac Man 1.2/App/Pac/a.dat": "one",
        "Pac Man 1.2/Pic/B.dat": "two",
        "Pac Man 1.2/Read me first.txt": "",
        "__MACOSX/Pac Man 1.2/App/._Pac-Man.opa": opo("", app=True),
    }
    result = s3a("run", pack(tmp_path, files), "--on", on)
    assert result.stdout.split() == ["one", "two", "two", r"LOC::A:\APP\PAC-MAN.OPA"]


@pytest.mark.parametrize("on", BACK_ENDS)
def test_a_flat_packages_files_are_wherever_the_program_looks(tmp_path, on):
    body = r"""show:("\dat\named.dat") :show:("plain.cfg") :show:("\"+CHR$(%x)+"y\made.lev")
PRINT DIR$("\"+CHR$(%p)+"\*.plr") :LOADM "engine.opo" :go: :show:("\dat\absent.dat")"""
    engine = translate('PROC go:\nPRINT "go"\nENDP', file="E").data
    files = {"GAME.OPA": opo(body, app=True), "engine.opo": engine, "bob.plr": ""}
    files |= {"named.dat": "one", "plain.cfg": "two", "made.lev": "three"}
    assert s3a("run", zipped(tmp_path, files), "--on", on).stdout.splitlines() == [
        "one", "two", "three", r"LOC::M:\P\BOB.PLR", "go", r"no \dat\absent.dat",
    ]  # fmt: skip


def test_a_loose_file_that_is_deleted_stays_away(tmp_path):
    body = r'DELETE "\opd\hi.dat" :PRINT EXIST("\opd\hi.dat")'
    assert s3a("run", zipped(tmp_path, {"G.OPO": opo(body), "HI.DAT": "x"})).stdout == "0\n"


def test_a_mounted_folder_gets_no_loose_file(tmp_path):
    package = zipped(tmp_path, {"G.OPO": opo(r'show:("B:\x\a.dat")'), "A.DAT": "x"})
    (mine := tmp_path / "mine").mkdir()
    assert s3a("run", package, "--drive", f"B={mine}").stdout.startswith("no")
    assert not [*mine.iterdir()]


@pytest.mark.rom
def test_what_does_not_fit_on_drive_m_is_named(tmp_path, caplog):
    files = {"APP/G.OPA": opo(r'show:("\d\a.dat")', app=True), "D/A.DAT": "x"}
    package = zipped(tmp_path, files | {"D/BIG.DAT": bytes(1_200_000)})
    assert s3a("run", package, "--on", "mame").stdout == "x\n"
    assert r"only on A: \D\BIG.DAT." in caplog.text


def test_several_programs_are_listed_and_one_can_be_chosen(tmp_path):
    files = {f"{name}.opa": opo(f'PRINT "{name}"', app=True) for name in ("a/go", "b/go", "chess")}
    package = zipped(tmp_path, files | {"setup.opo": opo('PRINT "setup"')})
    listed = s3a("run", package)
    choices = listed.stderr.split("\n  ")[1:]
    assert listed.exit_code == 1
    assert [s3a("run", each.strip()).stdout for each in choices] == ["a/go\n", "b/go\n", "chess\n"]
    assert s3a("run", f"{package}:SETUP").stdout == "setup\n"
    assert "has no program 'draughts'" in s3a("run", f"{package}:draughts").stderr


def test_a_path_that_is_the_end_of_another_can_be_chosen(tmp_path):
    files = {name: opo(f'PRINT "{name}"', app=True) for name in ("de/go.opa", "go.opa")}
    choices = s3a("run", zipped(tmp_path, files)).stderr.split("\n  ")[1:]
    assert [s3a("run", each.strip()).stdout.strip() for each in choices] == [*files]


def test_a_package_that_is_all_in_app_is_flat(tmp_path):
    files = {"App/g.opa": opo(r'show:("\dat\a.dat") :show:("\app\a.dat")', True), "App/a.dat": "x"}
    assert s3a("run", zipped(tmp_path, files | {"read.me": ""})).stdout == "x\nx\n"


def test_the_status_of_a_loose_file_is_found(tmp_path):
    body = r"""LOCAL n$(20),s%(8)
n$="\"+CHR$(%x)+"\a.dat"+CHR$(0) :PRINT CALL($887,ADDR(n$)+1,ADDR(s%())),s%(3)"""
    assert s3a("run", zipped(tmp_path, {"G.OPO": opo(body), "A.DAT": "abc"})).stdout == "0 3\n"


def test_a_zip_that_unpacks_itself_runs(tmp_path):
    package = zipped(tmp_path, {"G.OPO": opo("PRINT 1")})
    (path := tmp_path / "game.exe").write_bytes(b"MZ" + bytes(99) + package.read_bytes())
    assert s3a("run", path).stdout == "1\n"


def test_a_zip_inside_is_named(tmp_path):
    inner = zipped(tmp_path, {"G.OPO": opo("")}).read_bytes()
    assert "it has 'in.zip'" in s3a("run", zipped(tmp_path, {"in.zip": inner})).stderr


def test_inspect_lists_a_zip(tmp_path):
    result = s3a("inspect", zipped(tmp_path, {"x/a.dat": "abc"}))
    assert result.stdout.endswith("ZIP of 1 file\n       3  x/a.dat\n")


@pytest.mark.parametrize("pack", [zipped, unpacked])
def test_a_program_is_decompiled_or_converted_out_of_its_package(tmp_path, pack):
    files = {f"x/{name}.opa": opo(f'PRINT "{name}"', app=True) for name in ("go", "chess")}
    package = pack(tmp_path, files)
    assert s3a("decompile", f"{package}:chess").exit_code == 0
    assert s3a("run", tmp_path / "CHESS.OPL").stdout == "chess\n"
    assert s3a("convert", f"{package}:go", disk := tmp_path / "G.SSD").exit_code == 0
    assert s3a("decompile", f"{disk}:GO").exit_code == 0
    assert s3a("run", tmp_path / "GO.OPL").stdout == "go\n"


def test_a_package_of_sources_needs_no_decompiling(tmp_path):
    package = zipped(tmp_path, {"a.opl": source(""), "a.txt": ""})
    assert "only source: a.opl" in s3a("decompile", package).stderr


def test_a_workbook_is_not_taken_for_a_package(tmp_path):
    book = zipped(tmp_path, {"xl/workbook.xml": ""}).rename(tmp_path / "a.xlsx")
    assert "save it as CSV" in s3a("convert", book, tmp_path / "A.DBF").stderr


def test_only_a_package_takes_a_choice(tmp_path):
    (path := tmp_path / "a.csv").write_text("Name\n")
    for command in (["run"], ["decompile"], ["convert", tmp_path / "A.DBF"]):
        assert "leave out :x" in s3a(command[0], f"{path}:x", *command[1:]).stderr


def test_a_file_line_may_start_in_the_rom(tmp_path):
    body = 'LOCAL n$(128)\nn$="ROM::*.FON" :dINIT :dFILE n$,"File",0 :PRINT DIALOG'
    (path := tmp_path / "a.opo").write_bytes(opo(body))
    assert s3a("run", path, "--keys", "Tab Left Esc Esc").stdout == "0\n"


def test_a_package_of_sources_starts_the_one_that_no_other_loads(tmp_path):
    files = {
        "main.opl": source('LOADM "\\opo\\lib" :lib:'),
        "LIB.OPL": 'PROC lib:\nPRINT "é"\nENDP'.encode("cp850"),
    }
    assert s3a("run", zipped(tmp_path, files)).stdout == "é\n"


def test_a_package_with_no_program_says_what_it_has(tmp_path):
    result = s3a("run", zipped(tmp_path, {"GAME.APP": b"\x37\0\0\x10"}))
    assert result.exit_code == 1
    assert "it has a Series 5" in result.stderr


def test_a_native_application_is_for_mame(tmp_path):
    result = s3a("run", zipped(tmp_path, {"GAME.APP": b"ImageFileType**\0"}))
    assert "8086 machine code, not translated OPL: try --on mame" in result.stderr


def test_convert_lays_a_zip_out_on_a_disk(tmp_path):
    game = opo(r'gLOADBIT("\pic\tile"+"1") :show:("A:\lev\one.dat")', app=True)
    files = {"x/pac-man.opa": game, "x/tile1.pic": "", "x/one.dat": "", "x/pop.wve": ""}
    assert s3a("convert", zipped(tmp_path, files), disk := tmp_path / "G.SSD").exit_code == 0
    paths = ["APP/PAC-MAN.OPA", "LEV/ONE.DAT", "PIC/TILE1.PIC", "WVE/POP.WVE"]
    assert sorted(read_ssd(disk.read_bytes())) == paths
    assert Target(disk).name == "PAC-MAN"


@pytest.mark.parametrize(
    ("file", "name"), [("pac-man", "PAC-MAN"), ("sys$x", "SYS$X"), ("my game v1.2", "MYGAMEV1")]
)
def test_a_program_keeps_its_name(tmp_path, file, name):
    (path := tmp_path / f"{file}.opo").write_bytes(opo("PRINT CMD$(1)"))
    assert s3a("run", path).stdout == f"LOC::A:\\OPO\\{name}.OPO\n"


def test_saves_under_the_first_releases_name_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(saves, "user_data_path", lambda *_, **__: tmp_path)
    assert saves.saves_folder("PAC-MAN").name == "PAC-MAN"
    (tmp_path / "saves" / "PACMAN").mkdir(parents=True)
    assert saves.saves_folder("PAC-MAN").name == "PACMAN"


def test_a_play_keeps_what_the_program_wrote_and_not_what_it_found(tmp_path, monkeypatch):
    monkeypatch.setattr(saves, "user_data_path", lambda *_, **__: tmp_path)
    game = opo("GET", app=True)
    play = Play(Target(zipped(tmp_path, {"G.OPA": game, "A.DAT": "x"})), Setup())
    drives = play.run.machine.drives
    drives.write("score.txt", drives.read("a.dat"))
    play.finish()
    assert [path.name for path in (tmp_path / "saves").rglob("*.*")] == ["SCORE.TXT"]


@pytest.mark.parametrize("on", BACK_ENDS)
def test_loadm_finds_sources_beside_the_program(tmp_path, on):
    files = {
        "main.opl": source('LOADM "M:\\opo\\one" :PRINT "notes" :one:'),
        "One.opl": 'PROC one:\nLOCAL n$(9)\nn$="two" :LOADM n$ :two:\nENDP',
        "two.opl": "PROC two:\nPRINT 2\nRAISE -2\nENDP",
        "notes.opl": "not OPL",
    }
    result = s3a("run", unpacked(tmp_path, files) / "main.opl", "--on", on)
    assert result.stdout == "notes\n2\n"
    assert "two.opl" in result.stderr


@pytest.mark.parametrize("on", BACK_ENDS)
def test_loadm_adds_an_applications_own_extension(tmp_path, on):
    body = 'TRAP LOADM "one" :PRINT ERR :TRAP LOADM "two" :PRINT ERR'
    files = {"APP/G.OPA": opo(body, app=True), "APP/ONE.OPO": opo(""), "APP/TWO.OPA": opo("")}
    assert s3a("run", unpacked(tmp_path, files) / "APP/G.OPA", "--on", on).stdout == "-106\n0\n"


def test_a_missing_icon_gets_a_note(tmp_path, caplog):
    (path := tmp_path / "a.opl").write_text('APP A\nICON "gone"\nENDA\n' + source("PRINT 1"))
    assert s3a("run", path).stdout == "1\n"
    assert "the icon gone is missing" in caplog.text


@pytest.mark.parametrize(
    ("body", "notes"),
    [
        ("gAT 300,9 :gPRINT 1 :gLINETO 400,0", 1),
        ("gCREATE(0,0,480,160,1)", 1),
        ("gBOX 415,160", 1),
        ("gBOX gWIDTH,gHEIGHT :gCREATEBIT(480,160) :gAT 400,0", 0),
    ],
)
def test_drawing_beyond_the_siena_gets_one_note(tmp_path, caplog, body, notes):
    (path := tmp_path / "a.opo").write_bytes(opo(body))
    s3a("run", path)
    s3a("run", path, "--screen", "480x160")
    assert caplog.text.count("--screen 480x160") == notes


def test_a_zip_of_an_app_in_python_is_named(tmp_path):
    result = s3a("run", zipped(tmp_path, {"stars/app.toml": b"", "stars/main.py": b""}))
    assert "holds an app in Python, 'stars/app.toml'" in result.stderr
