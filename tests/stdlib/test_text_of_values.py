"""The methods of str, int and float, and the three ways to format, against Python's."""

import itertools
import random

import pytest

from opl_export.stdlib.runtime import float_methods, int_methods, str_methods
from tests.stdlib.comparing import agree, calculator

CODE_PAGE = bytes(range(256)).decode("cp850") + "♥♦♣♠"
PLAIN = """
    __repr__ capitalize casefold expandtabs isalnum isalpha isascii isdecimal isdigit isidentifier
    islower isnumeric isprintable isspace istitle isupper lstrip rstrip strip split rsplit
    splitlines swapcase title
"""


def texts(count, letters="aab, -'\"\\\t\r\nÉB1"):
    chance = random.Random(3)
    return ["".join(chance.choices(letters, k=chance.randrange(8))) for _ in range(count)]


def method(name, *arguments):
    agree(getattr(str_methods, name), getattr(str, name), *arguments)


@pytest.mark.parametrize("name", PLAIN.split())
def test_methods_without_arguments(name):
    for text in [*CODE_PAGE.replace("µ", ""), *texts(200)]:  # µ has its other cases in Greek
        method(name, text)


def test_methods_with_arguments():
    chance = random.Random(4)
    for text in texts(400, "aab -"):
        part = chance.choice(["", "a", "ab", "aa", " "])
        low, high = (chance.choice([None, *range(-9, 9)]) for _ in range(2))
        count = chance.randint(-1, 9)
        for name in ("count", "index", "rindex", "rfind", "startswith", "endswith"):
            method(name, text, part)
            method(name, text, part, low, high)
        for name in ("partition", "rpartition", "removeprefix", "removesuffix", "strip", "join"):
            method(name, text, part)
        for name in ("split", "rsplit"):
            method(name, text, part, count)
            method(name, text, None, count)
        for name in ("center", "ljust", "rjust"):
            method(name, text, count, part)
        method("replace", text, part, "x", count)
        method("zfill", text, count)
        method("startswith", text, ("b", part))
        method("translate", text, {97: "xy", 98: None, 32: 95})
    method("join", "", ["a", 1])
    method("maketrans", "ab", "cd", "e")
    method("maketrans", {"a": None})


def specs(count, kinds):
    chance = random.Random(5)
    parts = [
        ["", "", "<", ">", "^", "=", "*^", "0<", "0="],
        ["", "", "", "+", "-", " "],
        [""] * 9 + ["z"],
        [""] * 5 + ["#"],
        ["", "", "0"],
        ["", "3", "12"],
        ["", "", "", ",", "_"],
        ["", "", ".0", ".1", ".2", ".5"],
        ["", *kinds],
    ]
    return ["".join(map(chance.choice, parts)) for _ in range(count)]


def test_format_specifications():
    floats = [0.0, 0.5, -2.5, 2.675, 0.125, 1234.5678, -0.0004, 99999.95, 1e-7, 9.5, 100.0]
    for spec in [*specs(1200, "sdbxXoneEfFgG%c"), ".", ".f", "5x5", "ff", "q"]:
        agree(str_methods.__format__, str.__format__, "abcd", spec)
        for number in (65, 1234567, -7) if "c" not in spec else (65,):
            agree(int_methods.__format__, int.__format__, number, spec)
        for value in floats:
            agree(float_methods.__format__, float.__format__, value, spec)
    agree(int_methods.__format__, format, True, "")
    agree(int_methods.__format__, format, True, "3")


def test_floats_round_and_print_as_pythons_do():
    chance = random.Random(6)
    for _ in range(3000):
        text = f"{chance.randrange(10 ** chance.randint(1, 11))}5e{chance.randint(-14, 3)}"
        value = float(text)
        agree(float_methods.construct, float, text)
        agree(float_methods.__repr__, repr, -value)
        places = chance.choice([-int(text.split("e")[1]) - 1, chance.randint(-2, 4)])
        if value * 10**places < 1e12:
            agree(float_methods.__round__, round, value, places)
            agree(float_methods.__format__, format, value, f".{max(places, 0)}f")
        if value < 2e9:
            agree(float_methods.__round__, round, -value)
    for value in (1e15, 1e16, 1e22, 1.5e300, 1e-300, 0.001, 0.0001, 999999999999.9, 1e9):
        agree(float_methods.__repr__, repr, value)
    for _ in range(2000):
        agree(float_methods.__repr__, repr, (1 + chance.random()) * 10 ** chance.randint(-6, 15))
    with calculator():
        assert float_methods.__repr__(1e-7 / 3) == "3.33333333333333e-08"
        assert float_methods.__format__(1e20, ".1f") == "100000000000000000000.0"


def test_numbers_from_text():
    for text in [*texts(3000, "0011259+-._ exb"), "2147483647", "-2147483648", "9" * 20 + "x", "é"]:
        if "e" not in text or len(text.partition("e")[2].strip(" _+")) < 3:
            agree(lambda t: float_methods.construct(t) + 0, lambda t: float(t) + 0, text)
        agree(int_methods.construct, int, text)
        for base in (0, 2, 16) if len(text) < 8 else ():
            agree(int_methods.construct, int, text, base)
    for value in (None, [], True, -2.9):
        agree(int_methods.construct, int, value)
        agree(float_methods.construct, float, value)


@pytest.mark.parametrize(
    ("construct", "value"),
    [
        (int_methods.construct, "2147483648"),
        (int_methods.construct, 3e9),
        (float_methods.construct, "nan"),
    ],
)
def test_what_the_device_cannot_hold_stops_the_program(construct, value):
    with calculator(), pytest.raises(SystemExit):
        construct(value)


def test_methods_of_int():
    for number in (0, 1, -1, 15, 25, -250, 255, -256, 1234567, -2147483648):
        agree(int_methods.bit_length, int.bit_length, number)
        agree(int_methods.bit_count, int.bit_count, number)
        for places in (None, 1, -1, -2, -10):
            agree(int_methods.__round__, round, number, places)


def test_percent():
    flags = ["", "-", "0", "+", " ", "#", "-0"]
    for parts in itertools.product(flags, ["", "7"], ["", ".", ".3"], "sradixXoeEfgGcy"):
        for value in (65, -2.5, "é", None):
            method("__mod__", f"<%{''.join(parts)}>".replace("y>", "y"), value)
    for template in ("%", "%%", "%s %s", "a", "%*d", "%.*f", "%(a)s", "%(b)3d%%", "%(a", "%ld"):
        for values in ((), (4, 2), (-4, 2), 1, {"a": 1, "b": 2}):
            method("__mod__", template, values)


def test_braces():
    for template in [
        *[
            "{}",
            "{}{}",
            "{}{}{}",
            "{1}{0}",
            "{0}{}",
            "{}{0}",
            "{{{}}}",
            "{",
            "}",
            "{0",
            "{k}",
            "{z}",
            "{!r:>6}",
            "{:{}}",
            "{0:{k}}",
        ],
        "a{k!s}b{0!a}c{0!x}",
    ]:
        agree(str_methods.format, str.format, template, "é", 4, k=3)
    method("format_map", "{a}", {"a": 1})
    with pytest.raises(SystemExit, match="use an f-string"):
        str_methods.format("{0.real}", 1)
