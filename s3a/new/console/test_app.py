"""Run with `pytest`, or on the real ROM with `pytest --psion-on mame`."""

import re


def test_a_right_and_a_wrong_answer(psion):
    first, second = map(int, re.findall(r"\d+", psion.printed))
    psion.type(f"{first * second}\n0\n\n")
    assert "Right!" in psion.printed
    assert "You got 1 of 2." in psion.printed
