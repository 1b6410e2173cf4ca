"""Ties a meter to one running program."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from opl_export.language.opo import SERIES_3A, Module, procedure_spans
from opl_export.portable.errors import PsionError
from s3a.qcode.compiler.procedures import Compiled
from s3a.qcode.compiler.statements import timed_name
from s3a.qcode.keywords.groups import Keywords
from s3a.qcode.timing.calls import Calls
from s3a.qcode.timing.disk import FileCursor
from s3a.qcode.timing.heap import DeviceHeap
from s3a.qcode.timing.keywords.devices import Devices
from s3a.qcode.timing.keywords.drawing import Drawing
from s3a.qcode.timing.keywords.files import Files, Tables
from s3a.qcode.timing.keywords.interface import Interface
from s3a.qcode.timing.keywords.measures import Measure, Parts
from s3a.qcode.timing.keywords.storage import Storage
from s3a.qcode.timing.keywords.values import Values
from s3a.qcode.timing.meter import Meter
from s3a.qcode.timing.pulse import Pulse
from s3a.qcode.timing.routines import Call, Routine, Site, sites_of


class Instruments:
    """`names` has what timed code needs beside what all code does, which is in `program`."""

    def __init__(self, meter: Meter, keywords: Keywords, program: Mapping[str, Any]) -> None:
        self.meter = meter
        heap = DeviceHeap(meter)
        calls, self._pulse = Calls(meter, heap), Pulse(meter, keywords.context)
        parts = Parts(meter, keywords, heap, calls, self._pulse)
        self._storage = Storage(parts)
        others = Devices, Drawing, Files, Interface, Tables, Values
        groups = [self._storage, *(group(parts) for group in others)]
        before, after = defaultdict[str, list[Measure]](list), defaultdict[str, list[Measure]](list)
        for group in groups:
            for measures, when in (before, "before"), (after, "after"):
                for name, measure in group.measures(when):
                    measures[name].append(measure)
        for name, measure in meter.watch(keywords.context, program).items():
            before[name].append(measure)
        self.measured = frozenset(before | after)
        self.names: dict[str, Any] = {
            timed_name(name): self._timed(keywords.method(name), before[name], after[name])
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
        self, keyword: Callable[..., Any], before: list[Measure], after: list[Measure]
    ) -> Callable[..., Any]:
        meter = self.meter

        def run(site: Site, call: Call, *arguments: Any) -> Any:
            meter.site, meter.call = site, call
            if before:
                _take(before, arguments)
            result = keyword(*arguments)
            if after:
                _take(after, (result, *arguments))
            return result

        return run


def _take(measures: list[Measure], arguments: tuple[Any, ...]) -> None:
    for measure in measures:
        try:  # noqa: SIM105, as `suppress` is slow
            measure(*arguments)
        except PsionError:
            pass  # only the keyword itself may fail
