"""Damaged QCode is a fault only when it is reached."""

import pytest

from opl_export.language.disassembly import disassemble
from opl_export.language.opo import write_module
from s3a.device.models import PSION_3A
from s3a.qcode.errors import RunError
from s3a.qcode.timing.meter import Meter
from tests.qcode.programs import machine_with, run_on, translated
from tests.qcode.test_compiler import with_changes
from tools.protect import protected

SOURCE = """PROC main:
LOCAL n%,sum&
WHILE n%<4
n%=n%+1
IF n% AND 1
sum&=sum&+twice&:(n%)
ELSE
PRINT n%,
ENDIF
ENDWH
PRINT sum&
ENDP
PROC twice&:(n%)
RETURN n%*2
ENDP"""
# An IF that runs on to a string whose text is PRINT 7, or else jumps into that text.
OVERLAPPING = b"\x5b\x05\x00\x2b\x04\x4f\x07\x88\x76\x8b\x76"


@pytest.mark.parametrize("seed", range(100))
def test_random_bytes_that_never_run_do_no_harm(seed):
    assert run_on(machine_with(write_module(protected(SOURCE, seed)))) == "2 4 8"


def test_they_can_be_timed_and_disassembled():
    for seed in range(20):
        module = protected(SOURCE, seed)
        assert run_on(machine_with(write_module(module)), meter=Meter(PSION_3A)) == "2 4 8"
        assert "PRINT long" in "\n".join(disassemble(module))


def test_a_statement_may_start_inside_another():
    assert run_on(machine_with(with_changes("", code=b"\x4f\x00" + OVERLAPPING))) == "7"
    assert run_on(machine_with(with_changes("", code=b"\x4f\x01" + OVERLAPPING))).startswith("O")


def test_damage_that_is_reached_stops_the_program_there():
    body = 'ONERR e :PRINT "before" :CLS\ne::'
    code = translated(body).module.procedures[0].code
    machine = machine_with(with_changes(body, code=code.replace(b"\xa2", b"\xfd")))
    with pytest.raises(RunError, match="damaged QCode at offset 13") as caught:
        run_on(machine)
    assert caught.value.offset == 13
