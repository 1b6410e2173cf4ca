import pytest
from click.testing import CliRunner
from PIL import Image

from opl_export.exporter import export
from s3a.cli import main
from tools.compare_exporter import FACTS

MODULE = """
SMALL = OnDisk([1, 2])
@dataclass
class Purse:
    coins: int = 0
def halved(n: Long) -> int:
    return n // 2
"""


def warnings(app, line):
    body = f"big = Long(z) * 1000\n{line}\npsion.trace(str(z))"
    found = export(app(body, MODULE), FACTS).warnings
    return [warning for warning in found if "psion.option" not in warning]


@pytest.mark.parametrize(
    ("line", "place", "shown"),
    [
        ("z = big", "z", "z = big"),
        ("z += big", "z", "z += big"),
        ("purse = Purse(big)", "coins", "Purse(big)"),
        ("items: list[int] = [0]; items[0] = big", "items", "items[0] = big"),
        ("z = halved(big)", "the result of halved()", "return n // 2"),
        ("psion.fill(big, 0, 1, 1)", "x of fill()", "psion.fill(big"),
    ],
)
def test_a_long_in_a_16_bit_place_gets_a_warning(app, line, place, shown):
    (warning,) = warnings(app, line)
    assert f"warning: a Long is put into {place}, of 16 bits" in warning
    assert shown in warning.splitlines()[1]


@pytest.mark.parametrize(
    "line",
    [
        "kept: Long = big",
        "kept = 0; kept = big",
        "z = int(big)",
        "read = SMALL[z]; z = read + 1",
        "z = big % 1000",
        "z = max(0, min(big, 9999))",
        "if big >= 0 and big < 100: z = big",
    ],
)
def test_one_that_is_proved_or_said_to_fit_gets_none(app, line):
    assert warnings(app, line) == []


def test_a_build_prints_the_warning_and_goes_on(tmp_path):
    Image.new("1", (48, 48)).save(tmp_path / "icon.png")
    (tmp_path / "app.toml").write_text('format = 1\nname = "Wide"\nicon = "icon.png"\n')
    (tmp_path / "main.py").write_text(
        "from s3a import Long\ndef main(psion):\n    psion.pause(Long(psion.seed()) * 9)\n"
    )
    result = CliRunner().invoke(main, ["build", str(tmp_path), "-o", str(tmp_path / "dist")])
    assert result.exit_code == 0, result.output
    assert "main.py:3:5: warning: a Long" in result.stderr
