"""Runs damaged programs. Anything but a Problem of one line, or running out of time, is a fault.

pip install atheris
python -m tools.fuzz_runtime -max_total_time=60
"""

import signal
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(
    include=["opl_export.language.opo", "opl_export.language.instructions", "s3a.qcode"]
):
    from opl_export.problems import Problem
    from opl_export.translator import translate
    from s3a.device.machine import Machine, OutOfInput
    from s3a.device.models import PSION_3A
    from s3a.device.storage.disks import MemoryDisk
    from s3a.device.storage.drives import Drives
    from s3a.qcode.process import Process
    from tools.conformance.suite import suites

_CPU_SECONDS = 0.2


class _OutOfTime(BaseException):
    pass


def _stop(*_: object) -> None:
    raise _OutOfTime


def run(program: bytes) -> None:
    machine = Machine(PSION_3A, Drives({"A": MemoryDisk({"X.OPO": program})}))
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, _CPU_SECONDS)
        try:
            Process(machine, "A:\\X.OPO", like_mame=False).run()
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except (OutOfInput, _OutOfTime):
        pass
    except Problem as problem:
        assert "\n" not in str(problem)


def main() -> None:
    signal.signal(signal.SIGVTALRM, _stop)
    with tempfile.TemporaryDirectory() as seeds:
        cases = [case for suite in suites() for case in suite.cases]
        for number, case in enumerate(cases):
            source = f"PROC x:\n{case.code.replace('LPRINT', 'PRINT')}\nENDP"
            Path(seeds, str(number)).write_bytes(translate(source, file="x").data)
        atheris.Setup([*sys.argv, seeds], run)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
