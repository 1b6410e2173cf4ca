import math
import random
import struct

import pytest

from opl_export.exporter import export
from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.nodes import Const, Op
from opl_export.exporter.optimise.fold import op
from opl_export.language.decimals import spell_float
from opl_export.translator import translate
from s3a.backends.mame.translate import translate_on_rom
from tools.compare_exporter import FACTS, load, traced_on_device

START = """from s3a import opl
cell = opl.FloatVar()
def show(psion, value: float) -> None:
    cell.value = value
    psion.trace(f"{opl.PEEKL(opl.ADDR(cell))} {opl.PEEKL(opl.UADD(opl.ADDR(cell), 4))}")
def main(psion):
    one = float(psion.option("z") + 1)
"""


def constants(count):
    chance = random.Random(1)
    anywhere = [chance.uniform(-10, 10) * 10.0 ** chance.randint(-97, 98) for _ in range(count)]
    typed = [round(chance.uniform(-100, 100), chance.randint(1, 12)) for _ in range(count)]
    edges = [0.0, 0.3, -0.7, 3.0, 1e-99, 1e99, 9.99e99, 2.0**53, 2.0**-300, 0.1 + 0.2, math.pi]
    return edges + anywhere + typed


def bits(value):
    return "{} {}".format(*struct.unpack("<ii", struct.pack("<d", value)))


@pytest.mark.parametrize(
    ("value", "text"), [(2.5, "2.5"), (0.3, "0.30"), (0.7, "7.0/10"), (1e22, "1e+22")]
)
def test_a_constant_is_spelled_as_plainly_as_it_can_be(value, text):
    assert spell_float(value) == text


@pytest.mark.parametrize(
    ("on", "count"), [("embedded", 60), pytest.param("mame", 300, marks=pytest.mark.rom)]
)
def test_a_constant_reaches_the_device_with_every_bit(on, count, tmp_path):
    values = constants(count)
    lines = "".join(f"    show(psion, {value!r})\n" for value in values)
    lines += "    show(psion, one / 0.7)\n    show(psion, one * -0.7)\n"
    lines += "    for value in (0.3, 0.7, 1.15):\n        show(psion, value)\n"
    exported = export(load(START + lines, tmp_path), FACTS)
    wanted = [*values, 1 / 0.7, -0.7, 0.3, 0.7, 1.15]
    assert traced_on_device(exported, on) == [*map(bits, wanted), "end"]


@pytest.mark.rom
def test_the_roms_translator_reads_the_spellings_as_ours_does():
    lines = "".join(f"x={spell_float(abs(value))}\n" for value in constants(300))
    text = f"PROC a:\nLOCAL x\n{lines}ENDP\n"
    assert translate_on_rom({"T": text.encode()})["T"] == translate(text, file="T.OPL").data


def test_folding_makes_no_float_that_opl_cannot_hold():
    assert op(ops.MUL, Const(1e40), Const(0.5)) == Const(5e39)
    assert isinstance(op(ops.MUL, Const(1e60), Const(1e60)), Op)
