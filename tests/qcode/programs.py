"""Runs a few lines of OPL on a bare machine."""

from opl_export.translator import translate
from s3a.device.machine import Machine
from s3a.device.models import PSION_3A
from s3a.device.storage.disks import MemoryDisk
from s3a.device.storage.drives import Drives
from s3a.qcode import process


def translated(body, helpers=""):
    return translate(f"PROC main:\n{body}\nENDP\n{helpers}", file="test.opl")


def machine_with(program):
    return Machine(PSION_3A, Drives({"A": MemoryDisk({"OPO/TEST.OPO": program})}))


def run_on(machine, **options):
    printed = []
    machine.console.on_print = printed.append
    process.run(machine, "A:\\OPO\\TEST.OPO", **options)
    return "".join(printed).strip()


def output_of(body, helpers="", **options):
    return run_on(machine_with(translated(body, helpers).data), **options)
