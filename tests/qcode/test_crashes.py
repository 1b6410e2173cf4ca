"""What crashes the ROM stops our emulator, and no ONERR catches it."""

import pytest

from s3a.backends.base import ProgramError
from s3a.backends.mame.emulator import MameEmulator
from tests.backends.mame.programs import launch_of
from tools.conformance.suite import start_embedded

emulators = pytest.mark.parametrize(
    "start", [start_embedded, pytest.param(MameEmulator, marks=pytest.mark.rom)]
)


@emulators
@pytest.mark.parametrize(
    ("device", "function", "when"),
    [("TIM:", 1, 100), ("TIM:", 2, 0x60000000), ("ALM:", 1, 0x60000000), ("SND:", 1, 0x1001B8)],
)
def test_a_second_request_while_one_is_pending(start, device, function, when):
    body = f"""LOCAL h%,s%,t&(2),n%(2) :ONERR e :IOOPEN(h%,"{device}",-1)
    t&(1)={when} :t&(2)=t&(1) :n%(1)=1
    DO :IOA(h%,{function},s%,t&(),n%()) :UNTIL 0
    e::"""
    with pytest.raises(ProgramError, match=r"(?i)exit number 73"):
        start(launch_of(body))


@emulators
def test_setting_a_field_that_the_record_lacks(start):
    short = b"OPLDatabaseFile\0" + bytes.fromhex("1F1116000F11 02200300 02100161")
    body = 'ONERR e :OPEN "A:\\D",A,a$,b% :A.b%=7 :APPEND :CLOSE\ne::'
    with pytest.raises(ProgramError, match=r"would crash|Syntax error|Exit number"):
        start(launch_of(body, files={"D.ODB": short}))
