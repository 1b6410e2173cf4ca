import sys
import zipfile

import pytest
from PIL import Image

from opl_export.problems import Problem
from opl_export.translator import translate_file
from s3a.build.apps import build_app, build_apps
from s3a.build.exports import export_app
from s3a.build.loading import import_main
from s3a.build.manifest import load_app
from s3a.build.package import write_packages
from s3a.formats.ssd import read_ssd
from tests.tour import TOUR, copy_of_tour, edit


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_folder_archive_and_disk_hold_the_same_files(tmp_path):
    write_packages([build_app(load_app("bangkok"))], tmp_path)
    files = contents(tmp_path / "BANGKOK")
    assert set(files) == {
        "BANGKOK.TXT",
        "APP/BANGKOK.OPA",
        "OPL/BANGKOK.OPL",
        "OPD/BANGKOK1.OPO",
        "OPL/BANGKOK1.OPL",
        *(f"OPD/BANGKOK.{kind}" for kind in ("PIC", "FON", "ICN", "DAT")),
        *(f"WVE/{sound}.WVE" for sound in ("DICE", "DIE", "WOODY")),
    }
    with zipfile.ZipFile(tmp_path / "BANGKOK.ZIP") as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == files
    assert read_ssd((tmp_path / "BANGKOK.SSD").read_bytes()) == files
    assert translate_file(tmp_path / "BANGKOK/OPL/BANGKOK.OPL").data == files["APP/BANGKOK.OPA"]


def test_a_build_does_not_depend_on_where_the_app_lies(tmp_path):
    for name, app in (("here", TOUR), ("there", copy_of_tour(tmp_path))):
        write_packages([build_app(load_app(app))], tmp_path / name)
    assert contents(tmp_path / "here") == contents(tmp_path / "there")


def test_an_export_translates_where_it_is_written(tmp_path):
    export_app(load_app(TOUR), tmp_path / "tour.opl")
    built = build_app(load_app(TOUR))
    assert translate_file(tmp_path / "tour.opl").data == built.files[built.entry]


def test_an_edited_app_is_built_afresh(tmp_path):
    app = copy_of_tour(tmp_path)
    before = build_app(load_app(app)).digest
    edit(app / "main.py", '"Tour"', '"Trip"')
    assert build_app(load_app(app)).digest != before


def test_an_app_may_have_rules_of_its_own(tmp_path):
    app = copy_of_tour(tmp_path, "main.py", "from s3a", "import rules\nfrom s3a")
    edit(app / "main.py", '"Tour"', "rules.TITLE")
    (app / "rules.py").write_text('TITLE = "Own rules"')
    import_main(load_app("bangkok"))
    ours = sys.modules["rules"]
    assert b"Own rules" in build_app(load_app(app)).files["APP/TOUR.OPA"]
    import_main(load_app("bangkok"))
    assert sys.modules["rules"] is ours


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("def main(", "def mian(", "an app starts at"),
        ("from s3a", "raise SystemExit\nfrom s3a", r"main\.py:3: SystemExit"),
        ("def main(", "def main((", r"main\.py:6:"),
        ("from s3a", "import nothing\nfrom s3a", r"main\.py:3: ModuleNotFoundError"),
    ],
)
def test_python_that_does_not_load_is_a_plain_message(tmp_path, old, new, message):
    with pytest.raises(Problem, match=message):
        build_app(load_app(copy_of_tour(tmp_path, "main.py", old, new)))


def test_what_cannot_fit_is_refused(tmp_path):
    big = "    big = [0] * 13000\n    big[psion.width()] = 1\n    psion.trace(str(sum(big)))\n"
    app = copy_of_tour(tmp_path, "main.py", "    ticks = 0\n", f"{big}    ticks = 0\n")
    build_app(load_app(app))
    edit(app / "app.toml", "format = 1", "format = 1\ncache = 32000")
    with pytest.raises(Problem, match=r"Tour cannot fit: memory.* of 57,800"):
        build_app(load_app(app))


def test_a_bad_icon_is_named(tmp_path):
    app = copy_of_tour(tmp_path)
    Image.new("L", (32, 32)).save(app / "icon.png")
    with pytest.raises(Problem, match=r"icon\.png: an icon is 48x48 pixels, not 32x32"):
        build_app(load_app(app))
    (app / "icon.png").write_text("no picture")
    with pytest.raises(Problem, match=r"icon\.png: not a picture"):
        build_app(load_app(app))


def test_several_apps_share_one_disk(tmp_path):
    programs = build_apps([load_app(name) for name in ("bangkok", "sunshine")])
    write_packages(programs, tmp_path)
    disk = read_ssd((tmp_path / "ALL.SSD").read_bytes())
    assert disk == {**programs[0].files, **programs[1].files}
    assert {"APP/BANGKOK.OPA", "APP/SUNSHINE.OPA"} < set(disk)


def test_a_refusal_among_several_apps_keeps_its_place(tmp_path):
    app = copy_of_tour(tmp_path, "main.py", "ticks = 0", "ticks = len({psion.width(): 1})")
    with pytest.raises(Problem, match=r"main\.py:\d+:\d+: .*dict"):
        build_apps([load_app(TOUR), load_app(app)])
