"""A meter that books each price to its statement, in its chain of calls."""

from collections import Counter, deque
from collections.abc import Hashable

from s3a.device.models import Model
from s3a.qcode.timing.meter import MOST_TRIES, Meter
from s3a.qcode.timing.routines import Call, Routine, Site
from s3a.qcode.timing.tariff import ItemisedTariff, costs_of, kind_of

_MOST_CALLS = 200_000  # after so many chains, further ones are booked by their routines alone


class Sites(dict[int, Site]):
    """One chain's own copies of a routine's statements: those that it has run."""

    def __init__(self, routine: Routine) -> None:
        self._originals = routine.sites

    def __missing__(self, index: int) -> Site:
        original = self._originals[index]
        self[index] = Site(original.offset, original.price)
        return self[index]


class Ledger(Meter):
    """Its tariff tallies by kind of work, unless it is given another."""

    tariff: ItemisedTariff

    def __init__(self, model: Model, tariff: ItemisedTariff | None = None) -> None:
        by_kind = ItemisedTariff(costs_of(model), lambda term, cost: (kind_of(term), cost))
        super().__init__(model, by_kind if tariff is None else tariff)
        self.calls: list[Call] = []  # each after its caller
        self._callees: dict[tuple[Call, Site | None, Routine], Call] = {}
        self._by_site: dict[tuple[Site, Routine], Call] = {}
        self._held: Counter[Hashable] = Counter()
        self._in_use = self.most_in_use = 0
        self._at_peak: Counter[Hashable] | None = None  # None while the peak is now
        # What was in use, the most, and its holders.
        self._before_gains = deque[tuple[int, int, Counter[Hashable] | None]](maxlen=MOST_TRIES)

    def tick(self, site: Site) -> bool:
        site.runs += 1
        site.spent += site.price
        self.spent += site.price
        if self.tariff.nanoseconds(self.spent) >= self.due:
            self.on_period(site)
        return True

    def pay(self, site: Site, price: int) -> None:
        site.spent += price
        self.spent += price

    def sized(self, site: Site, term: str, text: bytes) -> bytes:
        self.pay(site, self.tariff[term] * len(text))
        return text

    def callee(self, caller: Call, site: Site, routine: Routine) -> Call:
        """Calls from two statements are kept apart, but not in a recursion: it would double."""
        call = self._by_site.get((site, routine))
        if call is None:
            recurses = any(each.routine is routine for each in caller.chain())
            key = caller, None if recurses or len(self.calls) > _MOST_CALLS else site, routine
            if key not in self._callees:
                self.calls.append(self._callees.setdefault(key, Call(caller, site, routine)))
                self.calls[-1].sites = Sites(routine)
            call = self._by_site[site, routine] = self._callees[key]
        call.entry.runs += 1
        return call

    def hold(self, holder: Hashable, change: int) -> None:
        if change < 0 and self._at_peak is None:
            self._at_peak = self._held.copy()
        if change > 0:
            self._before_gains.append((self._in_use, self.most_in_use, self._at_peak))
        self._held[holder] += change
        if not self._held[holder]:
            del self._held[holder]
        self._in_use += change
        if self._in_use > self.most_in_use:
            self.most_in_use, self._at_peak = self._in_use, None

    def discount(self) -> None:
        if self._before_gains and self._before_gains[-1][0] == self._in_use:
            _, self.most_in_use, self._at_peak = self._before_gains.pop()

    def take_stock(self) -> None:
        """The program stands still."""

    @property
    def held_at_peak(self) -> Counter[Hashable]:
        return self._held if self._at_peak is None else self._at_peak
