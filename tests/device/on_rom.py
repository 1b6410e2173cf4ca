"""Runs steps on a real ROM in MAME."""

from opl_export.translator import translate
from s3a.backends.base import Launch, Status
from s3a.backends.mame.emulator import MameEmulator
from s3a.device.input.keys import KeyPress
from s3a.formats.pic import split_planes
from tests.device import puppet


def results_on_rom(steps, disk, model):
    program = translate(puppet.opl_source(), file="PUPPET.OPL").data
    files = {**disk, "OPO/PUPPET.OPO": program, "STEPS.BIN": puppet.encode(steps)}
    sights = []
    with MameEmulator(Launch("OPO/PUPPET.OPO", files, model, timeout=900)) as machine:
        while machine.status is not Status.ENDED:
            sights.append(machine.frame())
            machine.press(KeyPress("Space"))
        results = list(puppet.decode(steps, machine.files()["OUT.BIN"]))
    for index, (name, *size) in enumerate(steps):
        if name == "look":
            planes = split_planes(sights.pop(0).crop((0, 0, *size)))
            results[index] = b"".join(plane.tobytes("raw", "1;R") for plane in planes)
    return results
