"""Two copies of a file application on the real ROM."""

import pytest

from s3a.backends.base import Status, perform
from s3a.backends.mame import shell
from s3a.backends.mame.epoc import Service, text_at
from s3a.backends.mame.monitor import Monitor
from s3a.backends.start import Setup, start
from s3a.backends.target import Target
from s3a.device.input.keys import KeyPress
from s3a.device.models import PSION_3A
from s3a.keyscript import load_script
from tests.tour import ORGANISER

FILE = "ORG/ORGAN.ORG"


def start_another(machine, command):
    """The System screen would only bring the first copy forward, so Data's start is swapped."""
    line = f"{command}Organ\0.ORG \0{shell.full_name(FILE)}\0{shell.full_name('APP/ORGAN.OPA')}\0"
    machine.type("System", "Right")
    machine.rewrite_next(Service.EXECUTE, b"ROM::SYS$PRGO\0", bytes([len(line)]) + line.encode())
    monitor = Monitor(machine)
    machine.strike(KeyPress("Enter"))
    machine.run_until(lambda: monitor.current_wait() or monitor.error)
    return monitor


@pytest.mark.rom
@pytest.mark.parametrize("command", ["O", "C"], ids=["open", "create"])
def test_a_second_copy_on_the_same_file_says_so_and_ends(command, tmp_path):
    with start(Target(ORGANISER), Setup("mame", PSION_3A)) as first:
        list(perform(first, load_script("r")))
        before, screen = first.files(), first.frame()
        machine = first._machine
        watcher = machine.observer

        second = start_another(machine, command)
        machine.screen().save(tmp_path / "message.png")
        assert second.error is None
        assert second.current_wait().status is Status.SYSTEM
        assert text_at(second._alert.at_dx) == "File or device in use"
        machine.strike(KeyPress("Esc"))
        machine.run_until(lambda: second.ended is not None or second.error)
        assert second.error is None

        machine.observer = watcher
        machine.settle()
        machine.type("Left")
        first.press(KeyPress("Enter"))
        assert first.files() == before
        assert first.frame() == screen
        first.press(KeyPress("e"))  # it can still write
        assert first.files()[FILE] != before[FILE]
