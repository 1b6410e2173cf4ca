"""Ties a meter to one running program."""

from collections.abc import Callable, Sequence
from typing import Any

from opl_export.language.opo import SERIES_3A, Module, procedure_spans
from s3a.qcode.compiler.procedures import Compiled
from s3a.qcode.compiler.statements import timed_name
from s3a.qcode.keywords.groups import Keywords
from s3a.qcode.timing.calls import Calls
from s3a.qcode.timing.disk import FileCursor
from s3a.qcode.timing.heap import DeviceHeap
from s3a.qcode.timing.keywords.drawing import Drawing
from s3a.qcode.timing.keywords.files import Files
from s3a.qcode.timing.keywords.interface import Interface
from s3a.qcode.timing.keywords.measures import Measure, Parts
from s3a.qcode.timing.keywords.storage import Storage
from s3a.qcode.timing.keywords.values import Values
from s3a.qcode.timing.meter import Meter
from s3a.qcode.timing.pulse import Pulse
from s3a.qcode.timing.routines import Call, Routine, Site, sites_of


class Instruments:
    """`names` has what timed code needs beside what all code does."""

    def __init__(self, meter: Meter, keywords: Keywords) -> None:
        self.meter = meter
        heap = DeviceHeap(meter)
        calls, self._pulse = Calls(meter, heap), Pulse(meter, keywords.context.machine)
        parts = Parts(meter, keywords, heap, calls, self._pulse)
        self._storage = Storage(parts)
        groups = [Drawing(parts), Files(parts), Interface(parts), self._storage, Values(parts)]
        before: dict[str, Measure] = {}
        after: dict[str, Measure] = {}
        for group in groups:
            before |= group.measures("before")
            after |= group.measures("after")
        self.measured = frozenset(before | after)
        self.names: dict[str, Any] = {
            timed_name(name): self._timed(keywords.method(name), before.get(name), after.get(name))
            for name in self.measured
        }
        self.names |= {each.__name__: each for each in (meter.tick, meter.sized, meter.nonzero)}
        self.names["begin"] = calls.enter
        self._routines: dict[tuple[str, str], Routine] = {}
        self._files: dict[str, tuple[Module, FileCursor, dict[str, tuple[int, int, int]]]] = {}

    def start(self, path: str, module: Module) -> None:
        self.meter.charge("system: start")
        self.meter.charge("system: start of an application", module.app is not None)
        self._storage.add_module(path, module)

    def end(self) -> None:
        self.meter.site = self.meter.root.entry
        self.meter.charge("system: end")

    def caller(self) -> tuple[Call, Site]:
        return self.meter.call, self.meter.site

    def routine(
        self, path: str, compiled: Compiled, modules: Sequence[tuple[str, Module]]
    ) -> Routine:
        """`modules` are all that are loaded, with their paths."""
        procedure, offsets = compiled.procedure, compiled.statements
        if not path:
            return Routine("", procedure, sites_of(procedure, offsets, self.meter.tariff))
        routine = self._routines.get((path, procedure.name))
        if routine is None or routine.procedure != procedure:
            routine = Routine(path, procedure, sites_of(procedure, offsets, self.meter.tariff))
            self._routines[path, procedure.name] = routine
        earlier = [name for name, _ in modules].index(path)
        module = modules[earlier][1]
        if path not in self._files or self._files[path][0] is not module:
            spans = zip(module.procedures, procedure_spans(module), strict=True)
            places = {each.name: (at, *span) for at, (each, span) in reversed([*enumerate(spans)])}
            self._files[path] = module, FileCursor(), places
        _, routine.file, places = self._files[path]
        routine.place, routine.start, routine.size = places[procedure.name]
        routine.place += sum(len(other.procedures) for _, other in modules[:earlier])
        routine.may_be_cached = module.translator_version >= SERIES_3A
        routine.load_prices.clear()
        return routine

    def _timed(
        self, keyword: Callable[..., Any], before: Measure | None, after: Measure | None
    ) -> Callable[..., Any]:
        meter = self.meter

        def run(site: Site, call: Call, *arguments: Any) -> Any:
            meter.site, meter.call = site, call
            if before:
                before(*arguments)
            result = keyword(*arguments)
            if after:
                after(result, *arguments)
            return result

        return run
