import re
from dataclasses import replace
from pathlib import Path

import pytest

from opl_export.exporter import export
from s3a.backends.base import ProgramError, Status
from tools.compare_exporter import FACTS, load, started, traced_in_python, traced_on_device


def own_code(main):
    return export(main, FACTS).modules["TEST"].partition("PROC begin:")[0]


def agrees(main):
    exported = export(main, FACTS)
    assert traced_on_device(exported, "faulty") == traced_in_python(main)
    return exported


@pytest.mark.parametrize("on", ["embedded", "faulty"])
@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("n = (z + 200) * 200", -6),
        ("n = z + 32767 + (z == 0)", -6),
        ("n = -(z - 32767 - 1)", -6),
        ("n = (z - 32767 - 1) // (z - 1)", -6),
        ("n = z + 5 - min(z - 32767 - 1, z)", -6),
        ('n = psion.open_file("NONE")', -33),
        ("n = 1 << z + 15", -6),
        ("n = (z + 300) ** 2", -6),
        ("n: int = Long(z) + 40000", -6),
        ("n = Long(z + 30000) * 30000 * 3", -6),
        ("n: Annotated[str, Capacity(2)] = 'x' * (z + 3)", -112),
    ],
)
def test_an_error_is_reported_at_its_python_line(app, line, code, on):
    main = app(f"{line}\npsion.trace(str(n))\npsion.trace(str(n))")
    with pytest.raises(ProgramError) as caught:
        traced_on_device(export(main, FACTS), on)
    assert (caught.value.code, str(caught.value).splitlines()[1].strip()) == (code, line)


def test_an_overflow_is_not_taken_for_a_psion_error(app):
    main = app("try:\n    psion.trace(str(z + 32767 + (z == 0)))\nexcept PsionError:\n    pass")
    with pytest.raises(ProgramError, match="Overflow"):
        traced_on_device(export(main, FACTS), "embedded")


@pytest.mark.parametrize("rows", [1, 2])
def test_a_list_cannot_outgrow_its_capacity(app, rows):
    main = app(f"""
        rows: list[Annotated[list[int], Capacity(2)]] = [[] for _ in range({rows})]
        for n in range(z + 3):
            rows[z].append(n)
        psion.trace(str(rows[z][z]))""")
    with pytest.raises(ProgramError) as caught:
        traced_on_device(export(main, FACTS), "embedded")
    assert caught.value.code == -111


def test_an_uncaught_exception_is_named(app):
    exported = export(app("raise KeyError"), FACTS)
    with pytest.raises(ProgramError, match="the program failed: KeyError"):
        traced_on_device(exported, "embedded")


def test_a_procedure_reads_as_if_typed(app):
    module = '''
        def unused() -> None:
            print("never reached")

        def count_down(psion: Psion, first_number: int) -> None:
            """Trace the even numbers, größte first.

            More words."""
            for number in range(first_number, 0, -1):
                if number % 2 == 0 and number != 10:
                    psion.trace(f"{number} is even")
                    psion.pause(number // 3)
    '''
    code = own_code(app("count_down(psion, z)\ncount_down(psion, z)", module))
    assert code[code.index("PROC coun") :].splitlines()[:12] == [
        "PROC counDown:(firNumb%)",
        " REM count_down: Trace the even numbers, grote first.",
        " LOCAL number%",
        " number%=firNumb%",
        " WHILE number%>0",
        "  IF (number% AND 1)=0 AND number%<>10",
        '   IF log% :writeLog:(NUM$(number%,6)+" is even") :ENDIF',
        "   kPause:(number%/3)",
        "  ENDIF",
        "  number%=number%-1",
        " ENDWH",
        "ENDP",
    ]


def test_a_trace_that_is_off_keeps_only_its_side_effects(app):
    code = own_code(app('psion.trace(f"{psion.wait_key()}")\npsion.trace(f"{z * z}")'))
    assert re.search(r"\n [^I].*waitKey%:.*\n IF log%", code)
    assert re.search(r"IF log% .*z%\*z%", code)


def test_long_lines_are_split_and_hold_only_ascii(app):
    total = " + ".join(f"z // {n}" for n in range(3, 90))
    exported = agrees(app(f'psion.trace("ä" * 200 + str({total}))'))
    assert all(len(line) < 255 and line.isascii() for line in exported.modules["TEST"].splitlines())


def test_a_large_app_is_split_into_modules(app):
    lines = "".join(f'    psion.trace("{n} {"x" * 150}")\n' for n in range(80))
    module = "".join(f"def part{n}(psion):\n{lines}    return {n}\n" for n in range(6))
    exported = agrees(app("\n".join(f"part{n}(psion)" for n in range(6)), module))
    assert list(exported.modules) == ["TEST", "TEST1", "TEST2"]
    assert all(len(text) + text.count("\n") <= 38_900 for text in exported.modules.values())


def summarised(parts, lines):
    body = "".join(f'    psion.trace("{n} {"x" * 150}")\n' for n in range(lines))
    summary = f'    """Trace {"many " * 14}lines."""\n'
    module = "".join(f"def part{n}(psion):\n{summary}{body}" for n in range(parts))
    return "\n".join(f"part{n}(psion)" for n in [*range(parts)] * 2), module


def test_a_function_with_one_call_is_written_out_while_its_caller_stays_short(app):
    body, module = summarised(330, 2)
    few = agrees(app("part0(psion)\npart1(psion)", module)).modules["TEST"]
    assert "PROC part" not in few
    once_each = "\n".join(body.splitlines()[:330])
    assert "".join(agrees(app(once_each, module)).modules.values()).count("PROC part") > 320


def test_an_app_is_split_before_it_loses_its_remarks(app):
    modules = agrees(app(*summarised(100, 2))).modules
    assert len(modules) == 2
    assert "".join(modules.values()).count("Trace many") == 100


def test_remarks_go_when_four_modules_are_too_few(app):
    modules = agrees(app(*summarised(330, 2))).modules
    assert len(modules) == 4
    assert "Trace many" not in "".join(modules.values())


def test_only_the_fields_of_a_busy_class_are_packed(app):
    def declared(stem, count):
        return "".join(f"    {stem}{n}: int = {n}\n" for n in range(count))

    bumps = "".join(f"    busy.f{n} += busy.row[{n % 3}] + STEPS[busy.f0 % 5]\n" for n in range(40))
    module = f"""STEPS = (3, 1, 4, 1, 5)
@dataclass\nclass Busy:\n    row: list[int]\n{declared("f", 40)}
@dataclass\nclass Calm:\n{declared("g", 4)}
def bump(busy: Busy) -> None:\n{bumps}"""
    body = [
        "busy, calm = Busy([z, 5, -7]), Calm(z, z + 1, z + 2, z + 3)",
        "for _ in range(3): bump(busy)",
        *(f"psion.trace(str(busy.f{n} + calm.g{n % 4}))" for n in range(40)),
    ]
    text = agrees(app("\n".join(body), module)).modules["TEST"]
    declarations = ",".join(re.findall("GLOBAL (.*)", text)).split(",")
    assert {"busy%(40)", "row%(3)", "steps%(5)", "g0%", "g3%"} <= set(declarations)
    assert "busy%(39)=f39" in text[text.index("PROC bump") :]


def test_a_loop_that_waits_does_not_make_its_globals_busy(app):
    def bumping(field):
        bumps = "".join(f"    state.{field} += state.{field} % {n}\n" for n in range(2, 12))
        return f"def bump_{field}(state: State) -> None:\n{bumps}"

    module = "@dataclass\nclass State:\n    idle: int\n    busy: int\n"
    body = [
        "state = State(z, z)",
        "for _ in range(2):\n    bump_idle(state); bump_idle(state)\n    if z: psion.pause(1)",
        "for _ in range(2): bump_busy(state)",
        "bump_busy(state)",
        "psion.trace(str(state.idle + state.busy))",
    ]
    text = agrees(app("\n".join(body), module + bumping("idle") + bumping("busy"))).modules["TEST"]
    declarations = ",".join(re.findall("GLOBAL (.*)", text)).split(",")
    assert declarations.index("busy%") < declarations.index("idle%")


def test_fields_and_tables_read_as_they_do_in_python(app):
    module = """
        CARDS = (1, 2, 3, 7)

        @dataclass
        class Seat:
            hand: int
            plus: int = 0

        def score(psion: Psion, high: Seat) -> None:
            high.plus += CARDS[high.hand]
            psion.trace(f"{high.plus} points for hand number {high.hand}, as the rules have it")
    """
    body = "one, other = Seat(0), Seat(3)\nfor _ in range(2): score(psion, one if z else other)"
    code = own_code(app(body + "\nscore(psion, one)", module))
    assert "plus%(high%)=plus%(high%)+cards%(hand%(high%)+1)" in code


def test_only_what_is_used_is_linked(app):
    text = export(app("psion.trace(str(z))"), FACTS).modules["TEST"]
    procedures = set(re.findall(r"PROC (\S+:)", text)) - {"test:"}
    assert [name for name in procedures if text.count(name) == 1] == []
    assert "find$" not in text


@pytest.mark.parametrize("largest", [65535, 65536, -1])
def test_tables_are_read_from_the_data_file(app, largest):
    module = f"""
        NUMBERS = OnDisk([{largest}, 2])
        TEXTS = OnDisk(["", "é" * 250, "same", "same"])
        RAW = OnDisk([bytes(range(255))])
        IN_MEMORY = tuple(range(-20, 20))
    """
    body = """
        psion.trace(f"{NUMBERS[z]} {IN_MEMORY[z]} {IN_MEMORY[z - 1]} {sum(RAW[z])}")
        for text in TEXTS:
            psion.trace(text)"""
    assert agrees(app(body, module)).data.count(b"same") == 1


@pytest.mark.parametrize("spoil", [lambda data: b"\0" + data[1:], lambda data: data[:-1]])
def test_another_or_a_cut_data_file_stops_the_app_with_a_message(app, spoil):
    exported = export(app("psion.trace(TEXTS[z])", 'TEXTS = OnDisk(["text"])\n'), FACTS)
    with started(replace(exported, data=spoil(exported.data)), "embedded") as emulator:
        assert emulator.status is Status.SYSTEM
        assert b"text" not in emulator.files().get("OPD/TEST.LOG", b"")


def test_the_manuals_example_works_and_always_exports_alike(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/static.md").read_text("utf-8")
    main = load(manual.split("```python\n")[1].split("```")[0], tmp_path)
    assert traced_in_python(main) == ["Bob    9", "end"]
    assert agrees(main) == export(main, FACTS)
