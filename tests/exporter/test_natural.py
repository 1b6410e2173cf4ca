import inspect

import pytest

from opl_export.exporter import export
from tests.exporter import model, natural
from tools.compare_exporter import FACTS, load, traced_in_python, traced_on_device

SAMPLES = {
    module: [
        f"{module}.{name}"
        for name, function in vars(samples).items()
        if inspect.isfunction(function)
        and list(inspect.signature(function).parameters) == ["psion", "z"]
    ]
    for module, samples in (("natural", natural), ("model", model))
}
START = """from tests.exporter import model, natural
def main(psion):
    z: int = psion.option("z")
"""


def main_of(names, folder):
    return load(START + "".join(f"    {name}(psion, z)\n" for name in names), folder)


@pytest.mark.parametrize("name", [name for names in SAMPLES.values() for name in names])
def test_gives_pythons_result(name, tmp_path):
    main = main_of([name], tmp_path)
    wanted = traced_in_python(main)
    assert len(wanted) > 1
    assert traced_on_device(export(main, FACTS), "embedded") == wanted


@pytest.mark.parametrize("module", SAMPLES)
@pytest.mark.parametrize("on", ["faulty", pytest.param("mame", marks=pytest.mark.rom)])
def test_all_in_one_app_give_pythons_result(on, module, tmp_path):
    main = main_of(SAMPLES[module], tmp_path)
    assert traced_on_device(export(main, FACTS), on) == traced_in_python(main)


def test_a_function_called_range_is_not_the_built_in_one(app):
    main = app("psion.trace(str(z + 5 in range(z, 5)))", "def range(a, b):\n    return a, b\n")
    assert traced_on_device(export(main, FACTS), "embedded") == ["True", "end"]


def test_a_built_in_method_can_be_passed_as_a_function(app):
    body = """words = ["b", "C", f" a{z}"]
psion.trace("".join(sorted(map(str.strip, words), key=str.lower)))
psion.trace(min(words[:2], key="Cb".index) + str(sum(map(PLACES.index, (z, 5)))))"""
    main = app(body, "PLACES = (5, 3, 0)\n")
    assert traced_on_device(export(main, FACTS), "embedded") == ["a0bC", "C2", "end"]


def test_not_asks_again_for_the_truth_of_what_or_chose(app):
    module = """@dataclass
class Coin:
    asked: int
    def __bool__(self) -> bool:
        self.asked += 1
        return self.asked % 3 > 0
"""
    body = """a, b = Coin(z), Coin(z)
for _ in range(4):
    psion.trace(f"{not (a or b)} {z == 0 and not (b and a)} {not not (a or b)}")
    psion.trace(str(len(list(zip((1,), (z,), strict=not (b or a))))))
    if not (a or b):
        psion.trace(f"{a.asked} {b.asked}")
psion.trace(f"{a.asked} {b.asked}")"""
    main = app(body, module)
    assert traced_on_device(export(main, FACTS), "embedded") == traced_in_python(main)


def test_private_names_are_their_classes_own(app):
    module = """@dataclass
class Meter:
    __count: int = 2
    __BASE = 5
    def __scaled(self, __by: int) -> int:
        __result = self.__count * __by + self.__BASE
        self.__count += 1
        return __result
    def read(self) -> int:
        return self.__scaled(2) + Meter.__scaled(self, 1)
"""
    main = app("meter = Meter(z)\npsion.trace(f'{meter.read()} {meter._Meter__count}')", module)
    assert traced_on_device(export(main, FACTS), "embedded") == ["11 2", "end"]


def test_a_built_in_method_can_be_called_in_an_errors_message(app):
    body = "if z:\n    raise ValueError(upper('a') + str(z / 3))\npsion.trace('a')"
    main = app(body, "upper = str.upper\n")
    assert traced_on_device(export(main, FACTS), "embedded") == ["a", "end"]
