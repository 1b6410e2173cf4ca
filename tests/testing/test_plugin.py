import pytest
import soxr  # noqa: F401 - pytester forgets what a test imports, and this cannot be imported twice
from click.testing import CliRunner
from PIL import Image

from s3a.cli import main
from tests.tour import edit

SNAPSHOT_TEST = """
import pytest

@pytest.mark.psion(screen="480x160")
def test_start(psion):
    psion.assert_screen("start")
"""


@pytest.fixture
def app(pytester):
    assert CliRunner().invoke(main, ["new", "2 étoiles filantes"]).output.startswith("Etoilesf is")
    return pytester.path / "2 étoiles filantes"


@pytest.mark.parametrize(
    "on", ["reference", "embedded", pytest.param("mame", marks=pytest.mark.rom)]
)
def test_a_new_app_passes_its_own_tests(pytester, app, on):
    pytester.runpytest_subprocess(app, "--psion-on", on).assert_outcomes(passed=2)


def test_a_new_app_builds_and_has_parity(app):
    for command in (["build"], ["parity"], ["preview", "-o", "screens"]):
        result = CliRunner().invoke(main, [*command, str(app)])
        assert result.exit_code == 0, result.output
    assert (app.parent / "dist/ETOILESF/APP/ETOILESF.OPA").is_file()


def test_new_leaves_a_used_folder_alone(app):
    (app / "main.py").write_text("mine")
    assert "is not empty" in CliRunner().invoke(main, ["new", str(app)]).output
    assert (app / "main.py").read_text() == "mine"


def test_a_snapshot_is_written_on_request_and_then_held(pytester, app):
    (app / "test_app.py").write_text(SNAPSHOT_TEST)
    pytester.runpytest_subprocess(app).stdout.fnmatch_lines(["*no snapshot*--psion-update*"])
    pytester.runpytest_subprocess(app, "--psion-update").assert_outcomes(passed=1)
    pytester.runpytest_subprocess(app).assert_outcomes(passed=1)
    edit(app / "main.py", "star_x: int = 3", "star_x: int = 4")
    pytester.runpytest_subprocess(app).stdout.fnmatch_lines(["*differs from start-480x160.png*"])
    with Image.open(app / "snapshots/start-480x160.diff.png") as panels:
        assert (255, 0, 0) in {colour for _, colour in panels.getcolors(9999)}


def test_the_marker_names_an_opl_program_beside_the_test(pytester):
    pytester.makefile(".opl", echo="PROC echo:\nPRINT GET\nENDP")
    pytester.makepyfile("""
        import pytest

        @pytest.mark.psion("echo.opl")
        def test_echo(psion):
            psion.press("a")
            assert psion.printed == "97\\n"
    """)
    pytester.runpytest_subprocess().assert_outcomes(passed=1)


def test_two_apps_are_tested_in_one_run(pytester):
    for name in ("one", "two"):
        CliRunner().invoke(main, ["new", name])
        with (pytester.path / name / "test_app.py").open("a") as tests:
            tests.write(
                f"\nimport main\ndef test_own(): assert main.__file__[-11:-8] == '{name}'\n"
            )
    pytester.runpytest_subprocess("one", "two").assert_outcomes(passed=6)
