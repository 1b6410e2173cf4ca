"""Our translator against what the ROM made of the same sources."""

import pytest

from opl_export.language import keywords
from opl_export.language.instructions import decode
from opl_export.language.opo import read_module, write_module
from opl_export.translator import Refusal, translate
from s3a.backends.mame.translate import translate_on_rom
from tools import random_opl
from tools.compare_translator import log_when_embedded
from tools.record_translator import DISK, RANDOM, digest, recorded, sources

SOURCES, RECORDED = sources(), recorded()
TRANSLATED = {name: bytes.fromhex(e["bytes"]) for name, e in RECORDED.items() if "bytes" in e}


def read_icon(name):
    if name != "\\OPD\\icon":
        raise FileNotFoundError(name)
    return DISK["OPD/ICON.PIC"]


def ours(name):
    return translate(SOURCES[name], file=name, read_icon=read_icon).data


def title(name):
    text = SOURCES[name].removeprefix("PROC a:\n").removesuffix("\nENDP\n")
    return name if len(text) > 300 else text[:40]


def test_the_recording_is_of_these_sources():
    now = {name: digest(text.encode()) for name, text in SOURCES.items()}
    then = {name: entry["source"] for name, entry in RECORDED.items()}
    assert now == then, "run python -m tools.record_translator"
    assert {"APP", "FLOW", "KEYWORDS", "VALUES"} <= set(TRANSLATED)


@pytest.mark.parametrize("name", TRANSLATED, ids=title)
def test_same_bytes(name):
    assert ours(name) == TRANSLATED[name]


@pytest.mark.parametrize("name", [n for n in RECORDED if "error" in RECORDED[n]], ids=title)
def test_same_refusal(name):
    with pytest.raises(Refusal) as refusal:
        ours(name)
    assert refusal.value.code == RECORDED[name]["error"]
    assert refusal.value.place.line == max(RECORDED[name]["line"], 1)


def test_a_random_program_has_the_same_bytes_and_results():
    data = ours(RANDOM)
    assert digest(data) == RECORDED[RANDOM]["digest"]
    log = log_when_embedded(data).splitlines()
    assert log == RECORDED[RANDOM]["log"].splitlines()
    assert len(log) > 100 and log[-1] == random_opl.END_MARK


def test_the_rom_has_translated_every_keyword_in_every_form():
    module = read_module(TRANSLATED["KEYWORDS"], "KEYWORDS")
    seen = {
        procedure.code[each.offset : each.offset + each.size]
        for procedure in module.procedures
        for each in decode(procedure.code)
    }
    for keyword in (*keywords.COMMANDS.values(), *keywords.FUNCTIONS.values()):
        is_list = len(keyword.codes) > keywords.LONGEST_LIST
        codes = [code for count, code in keyword.codes.items() if count <= 4 or not is_list]
        assert {*codes, *keyword.switches.values()} <= seen, keyword.name


@pytest.mark.parametrize("name", ["APP", "FLOW", "KEYWORDS", "VALUES"])
def test_the_roms_files_are_read_whole(name):
    module = read_module(TRANSLATED[name], name)
    assert write_module(module) == TRANSLATED[name]
    for procedure in module.procedures:
        assert sum(each.size for each in decode(procedure.code)) == len(procedure.code)


@pytest.mark.rom
def test_against_the_live_rom():
    text = random_opl.program(7, 8, avoid_multiply_fault=False)
    verdicts = translate_on_rom({"GOOD": text.encode(), "BAD": b"PROC a:\nPRINT MAX()\nENDP"})
    assert verdicts["GOOD"] == translate(text, file="GOOD.OPL").data
    assert (verdicts["BAD"].code, verdicts["BAD"].line) == (-87, 2)
