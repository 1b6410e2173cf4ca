"""Random floats through every operation and format, on the ROM and on our emulator."""

import random
import struct
from collections.abc import Callable
from pathlib import Path

from opl_export.translator import translate
from s3a.backends.base import Emulator, Launch
from s3a.backends.mame.emulator import MameEmulator
from s3a.device.models import PSION_3A
from tools.conformance.suite import start_embedded

_NUMBERS = (
    "a+b", "a-b", "a*b", "a/b", "a*3", "a+(b)%", "a-(b)%", "a*(b)%", "a/(b)%", "a<(b)%", "a>(b)%",
    "ABS(a)**(b-INTF(b))", "a**3.0", "a**INTF(b)", "SQR(ABS(a))", "SIN(a)", "COS(a)", "TAN(a)",
    "ATAN(a)", "ASIN(a-INTF(a))", "ACOS(a-INTF(a))", "EXP(a)", "LN(ABS(a))", "LOG(ABS(a))",
    "DEG(a)", "RAD(a)", "MEAN(a,b,1.5)", "STD(a,b,1.5)", "VAL(SCI$(a,14,30))",
)  # fmt: skip
_TEXTS = "GEN$(a,20)", "GEN$(a,n%)", "FIX$(a,n%,40)", "SCI$(a,n%,40)", "NUM$(a,n%)"
EXPRESSIONS = _NUMBERS + _TEXTS

_MAIN = """PROC main:
GLOBAL a,b,n%,r
LOCAL in%
CACHE 4000,4000 :IOOPEN(in%,"A:\\IN.BIN",0) :LOPEN "A:\\OUT.TXT"
WHILE IOREAD(in%,ADDR(a),18)=18 :each: :ENDWH
LCLOSE
ENDP
PROC each:
"""
_BITS = 'r={} :LPRINT HEX$(PEEKL(UADD(ADDR(r),4)));"_";HEX$(PEEKL(ADDR(r)));'
_STEP = "ONERR e{n} :{statement} :GOTO n{n}\ne{n}:: :LPRINT ERR;\nn{n}:: :LPRINT\n"


def _operand(chance: random.Random) -> float:
    plain = chance.uniform(-10, 10)
    scaled = plain * 10.0 ** chance.choice([chance.randint(-12, 20), chance.randint(-95, 95)])
    return chance.choice([plain, plain / 10, round(plain * 10, chance.randrange(4)), scaled])


def _results(start: Callable[[Launch], Emulator], launch: Launch) -> list[bytes]:
    with start(launch) as emulator:
        return emulator.files()["OUT.TXT"].splitlines()


def differences(count: int, seed: int, roms: Path) -> list[str]:
    statements = [*map(_BITS.format, _NUMBERS), *(f"LPRINT {text};" for text in _TEXTS)]
    steps = [_STEP.format(n=n, statement=statement) for n, statement in enumerate(statements)]
    chance = random.Random(seed)
    operands = [(_operand(chance), _operand(chance), chance.randrange(1, 18)) for _ in range(count)]
    files = {
        "OPO/FLOATS.OPO": translate(_MAIN + "".join(steps) + "ENDP", file="floats").data,
        "IN.BIN": b"".join(struct.pack("<ddh", *each) for each in operands),
    }
    launch = Launch("OPO/FLOATS.OPO", files, PSION_3A, timeout=900, roms=roms)
    labels = [(expression, each) for each in operands for expression in EXPRESSIONS]
    found = []
    for (expression, each), theirs, ours in zip(
        labels, _results(MameEmulator, launch), _results(start_embedded, launch), strict=True
    ):
        if theirs != ours:
            found.append(f"{expression} of {each}: ROM {theirs!r}, ours {ours!r}")
    return found
