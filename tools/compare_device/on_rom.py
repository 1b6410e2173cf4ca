"""Runs steps on a real ROM in MAME."""

from collections.abc import Mapping, Sequence

from opl_export.translator import translate
from s3a.backends.base import Launch, Status
from s3a.backends.mame.emulator import MameEmulator
from s3a.device.input.keys import KeyPress
from s3a.device.models import Model
from tools.compare_device import driver
from tools.compare_device.driver import Result, Step


def results_on_rom(steps: Sequence[Step], disk: Mapping[str, bytes], model: Model) -> list[Result]:
    program = translate(driver.opl_source(), file="DRIVER.OPL").data
    files = {**disk, "OPO/DRIVER.OPO": program, "STEPS.BIN": driver.encode(steps)}
    sights = []
    with MameEmulator(Launch("OPO/DRIVER.OPO", files, model, timeout=900)) as machine:
        while machine.status is not Status.ENDED:
            sights.append(machine.frame())
            machine.press(KeyPress("Space"))
        results = list(driver.decode(steps, machine.files()["OUT.BIN"]))
    for index, (name, *size) in enumerate(steps):
        if name == "look":
            results[index] = driver.seen(sights.pop(0), *size)
    return results
