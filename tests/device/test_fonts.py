import string

import pytest

from opl_export.problems import Problem
from s3a.device.machine import Machine
from s3a.device.models import PSION_3A
from s3a.device.screen.standin import standin_face

FACES = [
    "Sys$norm", "Sys$bold", "Mono 8x8", "Mono 6x6", "Swiss 8", "Swiss 8 Bold", "Swiss 8x5",
    "Roman 11", "Roman 11 Bold", "Roman 13", "Roman 13 Bold", "Roman 16",
    "Swiss 11", "Swiss 11 Bold", "Swiss 13", "Swiss 13 Mono", "Swiss 13 Bold", "Swiss 16",
]  # fmt: skip


@pytest.mark.parametrize("name", FACES)
def test_a_stand_in_has_ink_for_all_of_code_page_850(name):
    face = standin_face("psion3a", name)
    drawn = {code: face.glyph(code) for code in face.widths if 32 < code < 255}
    assert [code for code, rows in drawn.items() if not any(rows)] == []
    assert all(max(rows) < 1 << face.widths[code] for code, rows in drawn.items())


@pytest.mark.parametrize("name", FACES)
@pytest.mark.parametrize(
    "alphabet", [string.ascii_uppercase, string.ascii_lowercase, string.digits]
)
def test_no_two_letters_of_a_stand_in_look_alike(name, alphabet):
    face, seen = standin_face("psion3a", name), {}
    for letter in alphabet:
        assert seen.setdefault(tuple(face.glyph(ord(letter))), letter) == letter


def test_a_rom_without_fonts_is_refused():
    with pytest.raises(Problem, match="lacks the font"):
        Machine(PSION_3A, rom=b"Mono 8x8".ljust(99))
