import pytest

from opl_export.problems import Problem
from s3a.testing import start
from tests.tour import TOUR

BACK_ENDS = ["reference", "embedded"]


@pytest.mark.parametrize("on", BACK_ENDS)
def test_keys_text_files_and_events(on):
    with start(TOUR, on=on, screen="480x160") as psion:
        assert psion.text == "Tour"
        first = psion.screen
        psion.keys("q Down")
        psion.type("Bo\n")
        psion.press("f")
        assert psion.events[:3] == ["key 113", "answer 13", "0 Bo 30"]
        assert psion.files["OPD/TOUR.SAV"] == b"caf\x82\r\n\r\n"
        psion.press("d")
        assert psion.screen != first
        psion.press("Psion+x")
        assert not psion.running
        with pytest.raises(Problem, match="had ended before Enter"):
            psion.press("Enter")


@pytest.mark.parametrize("on", BACK_ENDS)
def test_a_missing_file_says_where_it_belongs(on):
    with start(TOUR, on=on, files={"OPD/PUB.FON": None}) as psion:
        assert "PUB.FON is missing\nCopy it to A:\\OPD\\" in psion.text
        psion.press("Esc")
        assert not psion.running


def test_two_machines_run_side_by_side():
    with start(TOUR) as one, start(TOUR) as other:
        one.press("t")
        one.wait(0.6)
        assert (one.events, other.events) == (["key 116", "key 1279", "key 1279"], [])
        assert one.elapsed == pytest.approx(0.6)


def test_bad_input_is_a_problem():
    with pytest.raises(Problem, match=r"missing\.opl"):
        start("missing.opl")
    with start(TOUR, on="reference") as psion:
        for seconds in (-1, float("nan"), float("inf")):
            with pytest.raises(Problem, match="a step lasts"):
                psion.wait(seconds)


@pytest.mark.parametrize(
    "arguments",
    [
        {"program": "x" * 5000},
        {"program": "a\0.opl"},
        {"program": None},
        {"timeout": -1},
        {"timeout": float("nan")},
        {"screen": 480},
        {"seed": 1.5},
        {"options": {"level": "high"}},
        {"options": ["level"]},
        {"files": {"A.TXT": "text"}},
        {"files": {"A.TXT": ""}},
        {"files": ["A.TXT"]},
        {"roms": "~no-such-user"},
        {"roms": 3},
    ],
    ids=lambda arguments: str(arguments)[:30],
)
def test_a_bad_argument_is_a_problem(arguments):
    with pytest.raises(Problem):
        start(**{"program": TOUR, "on": "reference", **arguments})


def test_a_bad_call_is_a_problem(tmp_path):
    (tmp_path / "torn-240x160.png").write_text("no picture")
    with start(TOUR, on="reference", timeout=float("inf")) as psion:
        psion.snapshots = tmp_path
        for method, argument in [
            (psion.keys, f"@{tmp_path / 'absent'}"),
            (psion.keys, "@a\0"),
            (psion.press, 13),
            (psion.wait, "1"),
            (psion.type, "a" * 10**7),
            (psion.assert_screen, "torn"),
        ]:
            with pytest.raises(Problem):
                method(argument)


def test_device_seconds_count_work_and_no_waits(tmp_path):
    program = tmp_path / "count.opl"
    program.write_text("PROC m:\nLOCAL n%\nGET :PAUSE 200 :DO :n%=n%+1 :UNTIL n%=9999 :GET\nENDP\n")
    spent = {}
    for machine in "psion3a", "psion3mx":
        with start(program, machine=machine) as psion:
            before = psion.device_seconds
            psion.keys("60s a")
            spent[machine] = psion.device_seconds - before
            assert psion.elapsed == pytest.approx(70)
        assert psion.device_seconds - before == spent[machine]
    assert 2 < spent["psion3a"] < 6
    assert 3 < spent["psion3a"] / spent["psion3mx"] < 4
