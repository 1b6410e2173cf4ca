"""The ROM's own translator, worked through its Program editor."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from opl_export.language.errors import Error
from opl_export.problems import Problem
from s3a.backends.mame import shell
from s3a.backends.mame.epoc import Call, Service, text_at
from s3a.backends.mame.machine import Machine
from s3a.device.models import PSION_3A, Model
from s3a.formats.ssd import disk_path

_REPORT_POINTER = slice(6, 8)  # in the translator's command line; it points into the editor
_REPORT_TEXT, _LONGEST_TEXT = 8, 64
_STANDSTILL = 2  # emulated seconds


@dataclass(frozen=True)
class RomRefusal:
    """Why the ROM made nothing of a source. Lines and columns count from 1; line 0 is none."""

    code: int
    text: str
    line: int = 0
    column: int = 0


def translate_on_rom(
    sources: Mapping[str, bytes],
    files: Mapping[str, bytes] | None = None,
    model: Model = PSION_3A,
    *,
    mame: Path | None = None,
    roms: Path | None = None,
    timeout: float = 60,
) -> dict[str, bytes | RomRefusal]:
    """Translate each source, in code page 850, as `A:\\OPL\\<its key>.OPL`.

    `files` go on the disk too: an icon, say. `timeout` is in real seconds for each source.
    """
    paths = {name: disk_path(f"OPL/{name}.OPL") for name in sources}
    if any(path.count("/") > 1 for path in paths.values()) or len({*paths.values()}) < len(paths):
        raise Problem("each source needs a name of its own, with no folder in it")
    outputs = {output for path in paths.values() for output in _outputs(path)}
    disk = {disk_path(path): data for path, data in (files or {}).items()}
    disk = {path: data for path, data in disk.items() if path not in outputs}
    for name, source in sources.items():
        disk[paths[name]] = b"".join(line + b"\r\n" for line in source.splitlines())
    with closing(Machine(model, mame=mame, roms=roms, timeout=timeout)) as machine:
        machine.insert({"A": disk})
        refusals = {name: _translate(machine, path) for name, path in paths.items()}
        disk = machine.eject("A")
    return {
        name: refusals[name] or next(disk[output] for output in _outputs(path) if output in disk)
        for name, path in paths.items()
    }


def _outputs(path: str) -> tuple[str, str]:
    stem = Path(path).stem
    return f"OPO/{stem}.OPO", f"APP/{stem}.OPA"


def _translate(machine: Machine, path: str) -> RomRefusal | None:
    calls: list[Call] = []
    machine.observer = calls.extend
    machine.start_stopwatch()
    machine.settle()
    others = {process.pid for process in machine.kernel.processes()}
    shell.choose_source(machine, path)
    machine.type("Enter")
    machine.run_until(lambda: any(call.pid not in others for call in calls))
    editor = next(call.pid for call in calls if call.pid not in others)

    def editor_calls(service: Service) -> list[Call]:
        return [call for call in calls if call.pid == editor and call.service is service]

    machine.run_until(lambda: machine.is_idle and editor_calls(Service.AWAIT_SIGNAL))
    machine.type(shell.psion("t"))
    if starts := editor_calls(Service.EXECUTE):
        refusal = _await_translator(machine, len(others) + 1) or _report(machine, starts[0])
    else:
        codes = [call.al - 256 for call in editor_calls(Service.ERROR_TEXT)]
        refusal = RomRefusal(codes[-1] if codes else -1, "The editor cannot open the source")
    while machine.kernel.process(editor):
        machine.type("Esc")
        if machine.kernel.process(editor):
            machine.type(shell.psion("x"))
    return refusal


def _await_translator(machine: Machine, other_processes: int) -> RomRefusal | None:
    """If it cannot read even the first word, it stands at an alert and tells the editor nothing."""
    refusal, last_busy = None, machine.now
    while len(machine.kernel.processes()) != other_processes:
        machine.step()
        if not machine.is_idle:
            last_busy = machine.now
        elif machine.now > last_busy + _STANDSTILL:
            machine.type("Esc")
            refusal, last_busy = (
                RomRefusal(Error.GENERAL_FAILURE, "The translator cannot begin"),
                machine.now,
            )
    machine.settle()
    return refusal


def _report(machine: Machine, start: Call) -> RomRefusal | None:
    editor = machine.kernel.process(start.pid)
    assert editor
    address = editor.address + int.from_bytes(start.at_cx[_REPORT_POINTER], "little")
    code, _, line, offset = machine.kernel.words(address, 4)
    if code >= 0:
        return None
    text = text_at(machine.kernel.peek(address + _REPORT_TEXT, _LONGEST_TEXT))
    return RomRefusal(code, text, line, offset + 1 if line else 0)
