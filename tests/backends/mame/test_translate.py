import pytest

from opl_export.language.opo import read_module
from opl_export.problems import Problem
from s3a.backends.mame.translate import RomRefusal, translate_on_rom
from s3a.device.models import PSION_3A, SIENA


@pytest.mark.rom
@pytest.mark.parametrize("model", [PSION_3A, SIENA], ids=lambda model: model.name)
def test_each_source_gives_bytes_or_a_refusal(model):
    made = translate_on_rom(
        {
            "one": b"PROC a:\nPRINT 1\nENDP",
            "BAD": b"PROC a:\n\n  PRINT 1+)\nENDP\n",
            "FIRST": b'"abc\nPROC a:\nENDP\n',
            "HUGE": b"REM a long source\n" * 3000,
            "APP": b"APP Trial\nENDA\nPROC b:\nENDP\n",
        },
        {"OPO/APP.OPO": b"stale"},
        model,
    )
    assert read_module(made["one"], "one").source_name.rstrip("\0") == "LOC::A:\\OPL\\ONE.OPL"
    assert made["BAD"] == RomRefusal(-87, "Syntax Error", 3, 11)
    assert made["FIRST"] == RomRefusal(-1, "The translator cannot begin")
    assert made["HUGE"] == RomRefusal(-6, "The editor cannot open the source")
    assert read_module(made["APP"], "APP").app.name.upper() == "TRIAL"


@pytest.mark.parametrize("names", [["a", "A"], ["X/Y"], ["far too long"]])
def test_a_name_must_suit_the_disk(names):
    with pytest.raises(Problem, match="name"):
        translate_on_rom(dict.fromkeys(names, b""))
