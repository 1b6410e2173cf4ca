import pytest

from opl_export.problems import Problem
from s3a.build.manifest import load_app
from tests.tour import copy_of_tour


def test_assets_take_the_name_of_their_file_unless_renamed(tmp_path):
    app = load_app(copy_of_tour(tmp_path))
    assert [asset.name for asset in (*app.pictures, *app.fonts)] == ["ICON", "DICE", "PUB"]
    assert [(batch.games, batch.options) for batch in app.batches] == [(5, {"step": -7})]


def test_settings_as_windows_saves_them(tmp_path):
    folder = copy_of_tour(tmp_path)
    clean, path = load_app(folder), folder / "app.toml"
    text = path.read_text("utf-8").replace('name = "Tour"', '\tNAME\t=\t"Tour"  ')
    path.write_text(f"\n{text}", "utf-8-sig", newline="\r\n")
    assert load_app(folder) == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 3", "format 3 is unknown"),
        ("format = 1", "format = ", r"line 1"),
        ('"Tour"', '"Grand Tour"', "up to 7 more letters"),
        ('"Tour"', "7", "name must be a text in quotes, not 7"),
        ("fonts =", "font =", "unknown setting font: use format, name"),
        ('icon = "icon.png"', "", "icon is missing"),
        ('icon = "icon.png"', 'icon = "no.png"', "there is no file no.png"),
        ('name = "dice"', 'name = "icon"', "needs a name of its own"),
        ("format = 1", 'format = 1\nmain = "a.b.py"', "main must name a Python module"),
        ("games = 5", "games = 5\nseed = -1", "batches.sums.seed must be 0 to"),
        ("games = 5", "games = -3", "batches.sums.games must be 1 or more"),
        ('name = "dice"', 'name = "dice" }, { file = "/*.png"', r"/\*\.png: Non-relative"),
        pytest.param("format = 1", "format = " + "[" * 5000, "nested too deeply", id="nesting"),
        pytest.param("format = 1", "format = " + "1" * 5000, "4300 digits", id="digits"),
        ("step = -7", 'step = "x"', "batches.sums.options.step must be a whole number"),
        ('shapes = "d"', 'shapes = "Entre"', "unknown key 'Entre'"),
        ('shapes = "d"', '"../x" = "d"', "a name takes letters"),
    ],
)
def test_a_fault_is_named_with_its_file(tmp_path, old, new, message):
    with pytest.raises(Problem, match=rf"app\.toml: .*{message}"):
        load_app(copy_of_tour(tmp_path, "app.toml", old, new))
