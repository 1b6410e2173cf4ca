"""What a call costs: finding the code in the cache or on the disk, a frame, and the GLOBALs."""

from collections.abc import Iterator

from s3a.qcode.timing.heap import DeviceHeap
from s3a.qcode.timing.meter import Meter
from s3a.qcode.timing.routines import Call, Routine, Site

CACHE = "the cache of procedures"
_BLOCK = 256  # a module is read up to the next multiple of this, and then the rest
_SMALLEST_CACHE = 2000
_INDEX_HEADER, _RECORD, _RECORDS_AT_A_TIME = 18, 32, 32


class Calls:
    """The cache is a list by last use, which is searched from the newest. Its code has no gaps."""

    def __init__(self, meter: Meter, heap: DeviceHeap) -> None:
        self._meter, self._heap, self._tariff = meter, heap, meter.tariff
        self._recent: list[Routine] = []
        self._stored: list[Routine] = []  # by address
        self._size = self._limit = self._used = self._records = 0
        self._is_on = False
        self._passing = self._tariff["calls: cached procedures passed"]

    def enter(self, caller: Call, site: Site, routine: Routine) -> Call:
        """Compiled code calls this at the start of every procedure."""
        meter, heap, recent = self._meter, self._heap, self._recent
        call = caller.callees.get(routine) or self._callee(caller, site, routine)
        if routine.is_cached:
            if place := recent.index(routine):
                recent.insert(0, recent.pop(place))
            price = place * self._passing
        else:
            call.loads += 1
            meter.loaded = routine.module
            price = len(recent) * self._passing + self._store(call) if self._size else 0
            file = routine.file
            load, file.cluster = routine.load_prices.get(file.cluster) or self._read(routine)
            price += load
        if call.heap_version != heap.version or call.depth <= heap.kept:
            procedure = routine.procedure
            call.frame_size = procedure.frame_size + len(procedure.code) * (not routine.is_cached)
            meter.site = call.entry
            heap.enter(call)
        meter.pay(call.entry, call.entry.price + call.heap_price + price)
        return call

    def _callee(self, caller: Call, site: Site, routine: Routine) -> Call:
        call = self._meter.callee(caller, site, routine)
        if not call.entry.price:
            call.entry.price = sum(self._tariff[term] * n for term, n in _entry_terms(call))
        return call

    def _read(self, routine: Routine) -> tuple[int, int]:
        """The price of loading it from where its file stands, and the cluster that this ends in."""
        tariff, file, before = self._tariff, routine.file, routine.file.cluster
        if not routine.module:
            return 0, 0
        first = _BLOCK - routine.start % _BLOCK
        price = tariff["loading: procedures"] + tariff["loading: names passed"] * routine.place
        price += file.transfer(tariff, "loading: read", routine.start, first)
        if routine.size > first:
            rest = routine.size - first
            price += file.transfer(tariff, "loading: read", routine.start + first, rest)
        header = routine.size - len(routine.procedure.code)
        price += tariff["loading: header bytes"] * header
        routine.load_prices[before] = price, file.cluster
        return price, file.cluster

    def create_cache(self, size: int, limit: int) -> None:
        self._size = max(size, _SMALLEST_CACHE)
        self._limit, self._records, self._is_on = max(limit, self._size), _RECORDS_AT_A_TIME, True
        self._heap.allocate("cache", self._size, CACHE)
        self._heap.allocate("index", _INDEX_HEADER + _RECORD * self._records, CACHE)

    def switch_cache(self, is_on: bool) -> None:
        self._is_on = is_on

    def tidy_cache(self, module: str | None = None) -> None:
        """Remove what is not running, of one module or of all."""
        for routine in self._idle(self._meter.call):
            if module in (None, routine.module):
                self._remove(routine)
                self._meter.charge("loading: procedures tidied")

    def _store(self, call: Call) -> int:
        """Put it into the cache, if room can be made."""
        routine, meter, tariff = call.routine, self._meter, self._tariff
        if not (self._is_on and routine.may_be_cached):
            return 0
        assert call.caller
        meter.site, meter.call = call.entry, call.caller
        if self._size < self._used + routine.size <= self._limit:
            self._size = self._used + routine.size
            self._heap.resize("cache", "cache", self._size)
        price, lack = tariff["loading: procedures cached"], self._used + routine.size - self._size
        if lack > 0:
            idle = self._idle(call.caller)
            if sum(each.size for each in idle) < lack:
                return 0
            while self._used + routine.size > self._size:
                moved = self._remove(idle.pop())
                price += tariff["loading: procedures evicted"]
                price += tariff["loading: bytes moved in the cache"] * moved
                price += tariff["loading: records mended"] * len(self._recent)
        if len(self._recent) == self._records:
            self._records += _RECORDS_AT_A_TIME
            self._heap.resize("index", "index", _INDEX_HEADER + _RECORD * self._records)
        self._recent.insert(0, routine)
        self._stored.append(routine)
        self._used += routine.size
        routine.is_cached, call.heap_version = True, -1
        return price

    def _idle(self, call: Call) -> list[Routine]:
        running = {each.routine for each in call.chain()}
        return [routine for routine in self._recent if routine not in running]

    def _remove(self, routine: Routine) -> int:
        """Gives the bytes that must move to close the gap."""
        place = self._stored.index(routine)
        del self._stored[place]
        self._recent.remove(routine)
        self._used -= routine.size
        routine.is_cached = False
        return sum(each.size for each in self._stored[place:])


def _entry_terms(call: Call) -> Iterator[tuple[str, int]]:
    procedure = call.routine.procedure
    yield "calls: frames", 1
    yield "calls: frame bytes", procedure.frame_size
    yield "calls: table bytes", procedure.first_indirect
    yield "calls: parameters", len(procedure.parameters)
    yield "calls: strings and arrays", len(procedure.strings) + len(procedure.arrays)
    yield "globals: look-ups", len(procedure.externals)
    wanted = {external.name for external in procedure.externals}
    for caller in call.caller.chain() if call.caller else ():
        if not wanted:
            return
        yield "globals: callers passed", len(wanted)
        for variable in caller.routine.procedure.globals:
            wanted.discard(variable.name)
            yield "globals: names passed", len(wanted)
