import struct

import pytest

from opl_export.problems import Problem
from s3a.formats.tune import MOST_NOTES, parse_tune, write_tun

HEAD = "format 1\ntempo 120\n"
DUET = HEAD + "1: A4 - C#5 . | Bb3 -  # a comment\n2: A3 - - - | . .\n"


def test_steps_become_hertz_and_eighths_of_a_beat():
    tune = parse_tune(DUET, "t")
    assert tune.voices == (((440, 8), (554, 4), (0, 4), (233, 8)), ((220, 16), (0, 8)))


def test_a_repeated_note_is_struck_again_and_a_missing_voice_rests():
    tune = parse_tune(HEAD + "1: A4 A4\n1: -", "t")
    assert tune.voices == (((440, 3), (0, 1), (440, 8)), ((0, 12),))


@pytest.mark.parametrize(
    "saved",
    [
        DUET.replace("\n", "\r\n"),
        DUET.upper(),
        DUET.lower(),
        DUET.replace(" ", "\t"),
        "# title\n\n" + DUET.replace("\n", " \n\n").rstrip(),
    ],
)
def test_the_way_of_saving_makes_no_difference(saved):
    assert parse_tune(saved, "t") == parse_tune(DUET, "t")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "t:1: the tune has no notes"),
        ("format 2", "t:1: a tune starts with 'format 1'"),
        ("format 1\ntempo 500", "t:2: 'tempo' comes next, with 30 to 240"),
        (HEAD + "\n1: C5 H5", "t:4: 'H5' is no note"),
        (HEAD + "1: C9", "t:3: 'C9' is no note"),
        (HEAD + "1: - C5", "t:3: '-' holds a note, but none comes before it"),
        (HEAD + "1: |", "t:3: the line has no steps"),
        (HEAD + "2: C5", "t:3: a line of notes starts with '1:'"),
        (HEAD + "1: C5 | D5 -\n2: C4 | D4", "t:4: bar 2 has 1 steps, but 2"),
        (HEAD + "1: C5 | D5\n2: C4", "t:4: this line has 1 bars, but the one above 2"),
        (HEAD + "1: C5" + " -" * 240, "t:3: a tune lasts at most 60 seconds"),
        (HEAD + "1:" + " C5 C5" * 70, f"t:3: a tune has at most {MOST_NOTES} notes"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(Problem) as refusal:
        parse_tune(text, "t")
    assert str(refusal.value).startswith(message)


def test_a_tun_file_is_a_header_and_the_notes_of_both_voices():
    data = write_tun(parse_tune(HEAD + "1: A4 .\n2: A3 -", "t"))
    assert data == b"TN" + struct.pack("<11H", 1, 24, 120, 11, 13, 440, 4, 0, 4, 220, 8)
