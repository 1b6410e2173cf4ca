"""Runs a sheet of probes: on the ROM for their times, and on our emulator for their terms.

There is a result for each stretch between marks, of which the start and the end are two.
"""

from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path

from opl_export.problems import Problem
from s3a.backends.base import Launch
from s3a.backends.local import new_machine
from s3a.backends.mame.epoc import Call, Service
from s3a.backends.mame.session import Session
from s3a.device.input.keys import parse_key
from s3a.device.models import Model
from s3a.profiling.ledger import Ledger
from s3a.qcode.keywords.binding import BINDINGS
from s3a.qcode.process import Process
from s3a.qcode.timing.tariff import ItemisedTariff
from tools.timing.probes.sheet import Sheet


def launch_of(sheet: Sheet, model: Model, roms: Path) -> Launch:
    return Launch(sheet.entry, sheet.disk(), model, timeout=300, roms=roms)


def _stretches(marks: list[int]) -> list[int]:
    return [end - start for start, end in pairwise(marks)]


def microseconds_on_rom(sheet: Sheet, launch: Launch, mame: Path | None) -> list[int]:
    """Only the time in which the processor has work counts."""
    session, keys, marks = Session(launch, mame), iter(sheet.keys), list[float]()
    machine, monitor, observe = session.machine, session.monitor, session.machine.observer

    def note(calls: list[Call]) -> None:
        wanted = Service.EXECUTE, Service.ERROR_TEXT
        marks.extend(call.busy for call in calls if call.service in wanted)
        observe(calls)

    try:
        machine.observer = note
        machine.busy_seconds()
        machine.stay_on()
        session.start()
        while monitor.ended is None:
            if monitor.error:
                raise Problem(f"{sheet.labels[len(marks) - 2]}: {monitor.error}")
            monitor.forget_polls()  # only a wait that blocks gets a key
            if machine.is_idle and monitor.current_wait() and (key := next(keys, None)):
                marks.append(machine.busy_seconds())
                machine.strike(parse_key(key))
            machine.step()
        marks.append(monitor.busy_at_end)
    finally:
        session.close()
    if len(marks) != len(sheet.labels) + 2:
        raise Problem(f"{sheet.name}: {len(marks) - 2} marks for {len(sheet.labels)}")
    return _stretches([round(mark * 1e6) for mark in marks])


def terms(sheet: Sheet, launch: Launch, costs: Mapping[str, int]) -> list[dict[str, int]]:
    """`costs` matter only for how much work is done while a sound lasts."""
    machine, keys = new_machine(launch), iter(sheet.keys)
    ledger = Ledger(launch.model, ItemisedTariff(costs, lambda term, _: (term, 1)))
    marks = [0]

    def press(timeout: float | None, system: bool) -> None:
        if timeout is None:
            mark(0)
            machine.events.press(parse_key(next(keys)))

    def mark(code: int) -> bytes:
        ledger.on_period(ledger.site)
        marks.append(ledger.spent)
        return b""

    machine.on_wait = press
    process = Process(machine, "A:\\" + sheet.entry.replace("/", "\\"), like_mame=True)
    process.names[BINDINGS["ERR$"].python_name] = mark
    process.run_timed(ledger)
    return [ledger.tariff.tallies(price) for price in _stretches([*marks, ledger.spent])]
