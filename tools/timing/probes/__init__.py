"""The programs that the costs are fitted to. Each is made afresh from a fixed seed."""

from random import Random

from tools.timing.probes import calls, drawing, language, system
from tools.timing.probes.sheet import Sheet


def all_sheets() -> list[Sheet]:
    modules = language, calls, drawing, system
    return [sheet for module in modules for sheet in module.sheets(Random(1))]
