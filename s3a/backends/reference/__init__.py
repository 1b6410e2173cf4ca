"""Runs an app's Python on the simulated device. Each module is the twin of one support file."""

from collections.abc import Callable
from contextlib import closing

from opl_export.portable import Psion
from opl_export.portable.host import bound
from opl_export.support import AppFacts
from s3a.backends.reference.app import Fatal
from s3a.backends.reference.dialogs import ReferenceDialogs
from s3a.backends.reference.drawing import ReferenceDrawing
from s3a.backends.reference.files import ReferenceFiles
from s3a.backends.reference.host import ReferenceHost, Stopped
from s3a.backends.reference.sound import ReferenceSound
from s3a.backends.reference.trial import ReferenceTrial
from s3a.device.machine import Machine


class ReferencePsion(
    ReferenceDrawing, ReferenceDialogs, ReferenceSound, ReferenceFiles, ReferenceTrial, Psion
):
    pass


def run_reference(main: Callable[[Psion], None], facts: AppFacts, machine: Machine) -> None:
    host = ReferenceHost(machine, facts)
    machine.graphics.default_win(1)
    psion = ReferencePsion(machine, facts)
    try:
        with closing(host), bound(host):
            main(psion)
    except Stopped:
        pass
    except Fatal as fatal:
        psion.alert(*fatal.args)
    else:
        psion.end_trace()
