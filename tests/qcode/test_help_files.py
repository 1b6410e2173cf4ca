"""What `fixtures/conformance/help.cases` cannot ask of the ROM."""

import random
import struct

import pytest

from opl_export.problems import Problem
from opl_export.translator import translate
from s3a.backends.base import Launch, perform
from s3a.device.models import PSION_3A, SIENA
from s3a.keyscript import parse_script
from tools.conformance.suite import start_embedded

SOURCE = r"""PROC m:
LOCAL n$(9)
n$="A:\H.RSC"+CHR$(0)
SEND(PEEKW($38),27,#ADDR(n$)+1) :SEND(PEEKW($38),26,#1,#1)
ENDP"""
PROGRAM = translate(SOURCE, file="H").data
PAGES = [b"\2\0Game\0\0", b"\2\3\0\4\0", b"\0\0Rules\0\1Win\0", b"\0\0Keys\0\1" + b"W" * 99 + b"\0"]


def resource_file(resources):
    offsets = [4 + sum(map(len, resources[:count])) for count in range(len(resources) + 1)]
    index = struct.pack(f"<{len(offsets)}H", *offsets)
    return struct.pack("<HH", offsets[-1], len(index)) + b"".join(resources) + index


def text_after(keys, data, model=SIENA):
    with start_embedded(Launch("H.OPO", {"H.OPO": PROGRAM, "H.RSC": data}, model)) as emulator:
        list(perform(emulator, parse_script(keys)))
        return emulator.machine.text()


@pytest.mark.parametrize("model", [SIENA, PSION_3A])
def test_the_index_is_sorted_and_help_explains_itself(model):
    assert "Win" in text_after("Psion+Down Enter Down Enter", resource_file(PAGES), model)
    assert "Esc goes back" in text_after("Help", resource_file(PAGES), model)


def test_another_kind_of_file_is_named():
    with pytest.raises(Problem, match=r"H\.RSC: not a resource file"):
        text_after("", b"some text")


def test_a_damaged_file_shows_or_is_refused():
    dice, refused = random.Random(1), 0
    for _ in range(60):
        data = bytearray(resource_file(PAGES))
        data[dice.randrange(36)] = dice.choice((0, 1, 255, dice.randrange(256)))
        try:
            text_after("Enter Esc Down Enter Esc Psion+Down Enter Enter", bytes(data))
        except Problem:
            refused += 1
    assert 0 < refused < 60
