import pytest
from hypothesis import given
from hypothesis import strategies as st

from s3a.host import command_line, host_name, psion_name

PSION_CHARACTERS = bytes(range(256)).decode("cp850")


@pytest.mark.parametrize(
    "name", ["CON", "nul.txt", "COM1.A", "LPT²", "AUX .X", "CONIN$", "A<B", "A>", 'A"', "A|", "A/B"]
)
def test_a_name_that_windows_cannot_have_gets_a_twin(name):
    assert sum(a != b for a, b in zip(host_name(name), name, strict=True)) == 1
    assert psion_name(host_name(name)) == name


@pytest.mark.parametrize("name", ["C++.TXT", "CONS", "A.CON", "COM10", "ÜBEL.TXT", "A B"])
def test_other_names_stay(name):
    assert host_name(name) == psion_name(name) == name


@given(st.text(PSION_CHARACTERS, min_size=1, max_size=12))
def test_every_name_comes_back(name):
    assert psion_name(host_name(name)) == name


def test_accents_are_joined():
    assert psion_name("U\u0308BEL.TXT") == "ÜBEL.TXT"


@pytest.mark.parametrize(
    ("word", "posix", "windows"),
    [
        ("my app", "'my app'", '"my app"'),
        ("apps\\stars", "'apps\\stars'", "apps\\stars"),
        ("a&b", "'a&b'", "a^&b"),
        ("% > %", "'% > %'", '^"^% ^> ^%^"'),
    ],
)
def test_a_command_suits_the_shell(word, posix, windows):
    assert command_line(["s3a", word], windows=False) == f"s3a {posix}"
    assert command_line(["s3a", word], windows=True) == f"s3a {windows}"
