import pytest
from hypothesis import given
from hypothesis import strategies as st

from opl_export.problems import Problem
from s3a.device.input.keys import KEYS, KeyPress, Modifier
from s3a.keyscript import Close, Press, Wait, load_script, parse_script, read_script

ENTER = Press(KeyPress("Enter"))


def test_every_kind_of_step():
    assert parse_script('enter*2 1.5s Esc:2s psion+x "A b" Close # Left') == (
        ENTER,
        ENTER,
        Wait(1.5),
        Press(KeyPress("Esc"), 2),
        Press(KeyPress("x", Modifier.PSION)),
        Press(KeyPress("A")),
        Press(KeyPress("Space")),
        Press(KeyPress("b")),
        Close(),
    )


def test_punctuation_is_a_key():
    assert [step.key.key for step in parse_script('+ * : @ s 1 Quote "#"')] == list('+*:@s1"#')


def test_a_file_as_windows_saves_it(tmp_path):
    (tmp_path / "k").write_bytes(b"\xef\xbb\xbf# s3a keys 1\r\n\r\n\tENTER \r\nenter")
    assert load_script("@k", tmp_path) == (ENTER, ENTER)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"Enter\nEntre", r"k:2: unknown key 'Entre'"),
        (b"# s3a keys 2\nEnter", r"k:1: .*newer s3a"),
        (b"a*999999999", "at most 100,000 steps"),
        (b"99999999s", "too long"),
        (b"a\n\xe9", r"k:2: this is not UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, text, message):
    (tmp_path / "k").write_bytes(text)
    with pytest.raises(Problem, match=message):
        load_script("@k", tmp_path)


PRESSES = st.builds(
    KeyPress,
    st.sampled_from([*KEYS, *map(chr, range(33, 127)), "é"]),
    st.sampled_from([Modifier.NONE, Modifier.PSION, Modifier.SHIFT | Modifier.CONTROL]),
)
SECONDS = st.integers(0, 8_640_000).map(lambda hundredths: hundredths / 100)


@given(st.lists(st.builds(Press, PRESSES, SECONDS | st.just(0)) | st.builds(Wait, SECONDS)))
def test_steps_read_back_as_they_are_written(steps):
    assert list(parse_script(" ".join(map(str, steps)))) == steps


def test_the_keys_that_are_also_syntax_read_back():
    steps = [Press(KeyPress(key), hold) for hold in (0, 1) for key in '"a"#b']
    assert list(parse_script(" ".join(map(str, steps)))) == steps


def test_a_script_gives_its_seed_unless_overruled():
    assert read_script("# s3a keys 1\nSEED=0 Enter") == ((ENTER,), 0)
    assert read_script("seed=7 Enter", seed=0).seed == 0
    assert read_script("Enter").seed is None


@pytest.mark.parametrize("text", ["Enter seed=1", "seed=1 seed=2", "seed=-1", "seed=2147483648"])
def test_a_bad_seed_is_refused(text):
    with pytest.raises(Problem, match="seed"):
        read_script(text)


def test_a_huge_text_is_refused_before_any_key_is_looked_up(monkeypatch):
    monkeypatch.delattr("s3a.keyscript.parse_key")
    with pytest.raises(Problem, match="100,000 steps"):
        parse_script(f'"{"a" * 10**7}"')
    with pytest.raises(Problem, match=r"^a{20}\.\.\. is too long"):
        parse_script("a" * 10**7)
