"""What a user does on the System screen."""

from s3a.backends.mame.epoc import SHELL, Service
from s3a.backends.mame.machine import Machine
from s3a.device.input.keys import KeyPress, Modifier


def psion(key: str) -> KeyPress:
    return KeyPress(key, Modifier.PSION)


def full_name(path: str) -> str:
    return "LOC::A:\\" + path.replace("/", "\\")


def install(machine: Machine, path: str) -> None:
    """Install an OPA with Psion+I. Enter will then start it."""
    folder, _, name = full_name(path).lower().removeprefix("loc::").rpartition("\\")
    machine.type(psion("i"), KeyPress("Tab", Modifier.CONTROL), *name, "Down", *folder, "\\")
    machine.type("Enter", "Down", "Enter", "Enter")


def exit_selected(machine: Machine) -> None:
    """Ask the selected program to close."""
    machine.type("Delete", "y")
    while not ((shell := machine.kernel.process(SHELL)) and shell.is_waiting and machine.is_idle):
        machine.step()  # it sleeps while it shows the button going down


def name_new_file(machine: Machine, name: str) -> None:
    """Make Enter give the selected application a new file on drive A."""
    machine.type(psion("n"), *f"a:{name.lower()}")


def choose_opo(machine: Machine, path: str) -> None:
    """Make Enter run an OPO, as RunOpl would."""
    _choose(machine, "ROM::SYS$PRGO", "RunOpl", ".OPO ", path)


def choose_source(machine: Machine, path: str) -> None:
    """Make Enter open a source in the Program editor."""
    _choose(machine, "ROM::WORD.APP", "Program", ".OPL OROPO*", path)


def restore_data(machine: Machine) -> None:
    """Undo `choose_opo`, which overwrote the System screen's own name for Data."""
    process = machine.kernel.process(SHELL)
    offset = machine.kernel.find(process, b"ROM::SYS$PRGO\0") if process else None
    assert process and offset is not None
    machine.kernel.poke(process.address + offset, b"ROM::DATA.APP")


def _choose(machine: Machine, image: str, alias: str, settings: str, path: str) -> None:
    # The System screen lists only some files, some time after a disk goes in, and differently on
    # each model. So we let it start Data, and swap the request for the one that it would have made.
    # `image` takes the place of ROM::DATA.APP, and can be no longer.
    command = f"O{alias}\0{settings}\0{full_name(path)}\0".encode("cp850")
    machine.rewrite_next(Service.EXECUTE, image.encode() + b"\0", bytes([len(command)]) + command)
