"""What Python raises and OPL would not notice: bad indices, unset variables and None."""

import re
from dataclasses import replace

import pytest

from opl_export.exporter import export
from opl_export.problems import SourceProblem
from s3a.backends.base import ProgramError
from tests import tour
from tests.commands import s3a
from tools.compare_exporter import FACTS, traced_in_python, traced_on_device

MODULE = """
    TABLE = (3, 1, 4)
    DISK = OnDisk([5, 6])

    @dataclass
    class Box:
        n: int
        late: int = field(init=False)

    def odd(n: int) -> int | None:
        return n if n % 2 else None

    def lapse(n: int) -> int:
        if n:
            kept = n
        return kept
"""
START = """xs: Annotated[list[int], Capacity(9)] = [1, 2, z]
grid, box = [[1, 2], [3, z]], Box(1) if z else None
"""
CAUGHT = [
    *("xs[z + 3]", "xs[z - 4]", "xs[3]", "xs[-4]", "grid[z][z + 2] = 9", "grid[z + 2][0]"),
    *("xs[z + 3] += 1", "del xs[z + 3]", "xs.pop(z - 4)", "xs[:z].pop()", "(z, 1)[z + 2]"),
    *("TABLE[z + 3]", "DISK[z + 2]", "DISK[z - 1]", "'abc'[z + 3]", "('x' * z)[-1]"),
    *("b'ab'[z + 2]", "lapse(1) + lapse(z)"),
    "for i in range(len(xs)):\n        xs.pop()\n        xs[i]",
    "for late in xs[:z]:\n        pass\n    z = late",
    "while z:\n        seen = 1\n    z = seen",
    "if z:\n        count = 0\n    count += 1",
    "z > 0 and (found := z)\n    z = found",
    "try:\n        number = int('x' * z)\n    except ValueError:\n        pass\n    z = number",
    "match z:\n        case 1:\n            word = 1\n    z = word",
]


def catching(statement):
    return f"""try:
    {statement}
except (IndexError, NameError) as error:
    psion.trace(f"{{len(xs)}} {{sum(xs)}} {{sum(grid[1])}}")
else:
    psion.trace("nothing")
"""


@pytest.mark.parametrize("on", ["embedded", pytest.param("mame", marks=pytest.mark.rom)])
def test_each_fault_raises_and_changes_nothing(app, on):
    main = app(START + "".join(map(catching, CAUGHT)), MODULE)
    wanted = traced_in_python(main)
    assert "nothing" not in wanted
    assert traced_on_device(export(main, FACTS), on) == wanted


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("grid[z][z + 2] = 9", IndexError),
        ("z = odd(z) + 1", TypeError),
        ("z = TABLE[odd(z)]", TypeError),
        ("z = min([odd(z), 1])", TypeError),
        ("z = ord('x' * z)", TypeError),
        ("z = box.n", AttributeError),
        ("box.n = 1", AttributeError),
        ("z = Box(z).late", AttributeError),
    ],
)
def test_an_uncaught_fault_is_named_with_its_line(app, line, error):
    main = app(START + line, MODULE)
    with pytest.raises(error):
        traced_in_python(main)
    with pytest.raises(ProgramError, match=f"{error.__name__}\n +{re.escape(line)}"):
        traced_on_device(export(main, FACTS), "embedded")


def raises_in(main, facts=FACTS):
    code = export(main, facts).modules["TEST"].partition("PROC begin:")[0]
    return len(re.findall(r"RAISE \d", code))


@pytest.mark.parametrize(
    ("code", "checks"),
    [
        ("z += xs[z]", 1),
        ("xs[z] += xs[z]", 1),
        ("z += TABLE[z % 3] + grid[1][z & 1]", 0),
        ("for i in range(len(xs)):\n    z += xs[i]", 0),
        ("for i in range(len(xs) - 1, -1, -1):\n    z += xs[i]", 0),
        ("for i in range(1, len(xs)):\n    z += xs[i] - xs[i - 1]", 0),
        ("for i in range(len(xs)):\n    z += xs[i + 1]", 1),
        ("for i, x in enumerate(xs):\n    xs[i] = x + 1", 0),
        ("if 0 <= z < len(xs):\n    z += xs[z]", 0),
        ("if 0 <= z < len(xs):\n    xs.clear()\n    z += xs[z]", 1),
        ("while xs:\n    z += xs[-1] + xs.pop()", 0),
        ("z += xs[z % len(xs)]", 0),
        ("if box:\n    z += box.n", 0),
        ("if z:\n    n = 1\nelse:\n    n = 2\nz += n", 0),
    ],
)
def test_a_check_is_left_out_only_where_it_cannot_fail(app, code, checks):
    resized = "del xs[z:]\n"
    main = app(f"{START}{resized}{code}\npsion.trace(str(z + sum(xs)))", MODULE)
    assert raises_in(main) == checks
    assert raises_in(main, replace(FACTS, checks=False)) == 0


def test_an_app_without_checks_cannot_catch_them(app):
    with pytest.raises(SourceProblem, match="without checks"):
        export(app(START + catching("xs[z]"), MODULE), replace(FACTS, checks=False))


def test_app_toml_can_leave_the_checks_out(tmp_path):
    folder = tour.app(tmp_path, "psion.pause((1, 2)[psion.seed()])")

    def is_checked():
        assert s3a("export", folder, "-o", tmp_path / "TRY.OPL").exit_code == 0
        return ":RAISE 1" in (tmp_path / "TRY.OPL").read_text()

    assert is_checked()
    manifest = folder / "app.toml"
    manifest.write_text("checks = false\n" + manifest.read_text())
    assert not is_checked()


def test_an_app_that_fits_only_without_checks_is_built_so_with_a_warning(tmp_path, monkeypatch):
    monkeypatch.setattr("opl_export.exporter.backend.modules.LARGEST_SOURCE", 4000)
    lines = "".join(f"psion.pause(TABLE[psion.seed() - {n}])\n" for n in range(70))
    result = s3a("build", tour.app(tmp_path, lines, "TABLE = (1, 2)"), "-o", tmp_path / "dist")
    assert result.exit_code == 0, result.output
    assert "was built without its checks" in result.output


@pytest.mark.parametrize("checks", [True, False])
def test_a_guard_still_guards_what_has_no_value_yet(app, checks):
    module = """
        TABLE = (3, 1, 4)

        @dataclass(order=True)
        class Box:
            n: int
    """
    body = """
        box = Box(z % 3 + 1) if z else None
        if box and TABLE[box.n - 1] > 1:
            psion.trace("box")
        boxes = [Box(z), Box(2), Box(1)]
        psion.trace(f"{max(boxes).n} {min(boxes).n}")
        last: int
        for at in range(3):
            if at > 0 and 12 // last > 6:
                psion.trace(str(at))
            last = at % 2 + 1
    """
    main = app(body, module)
    exported = export(main, replace(FACTS, checks=checks))
    assert traced_on_device(exported, "embedded") == ["2 0", "1", "end"]


def test_an_app_gives_up_speed_before_it_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("opl_export.exporter.backend.modules.LARGEST_SOURCE", 7000)
    texts = "".join(f"        psion.text({n}, y, text, shade, align)\n" for n in range(50))
    head = (
        "(psion: Psion, text: str, shade: Shade, align: Align) -> None:\n    for y in range(2):\n"
    )
    module = "from s3a import Align, Shade\n" + "".join(f"def f{n}{head}{texts}" for n in range(6))
    calls = [
        f'f{n}(psion, "{way}", Shade({way}), Align({way}))' for n in range(6) for way in (0, 1)
    ]
    result = s3a("build", tour.app(tmp_path, "\n".join(calls), module), "-o", tmp_path / "dist")
    assert result.exit_code == 0, result.output
    assert "without its checks" not in result.output
