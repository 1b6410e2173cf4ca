"""Lists, dicts, sets and ranges do what Python's do, over seeded runs of operations."""

import itertools
import random

import pytest

from opl_export.stdlib.runtime import names
from opl_export.stdlib.runtime.dicts import Dict
from opl_export.stdlib.runtime.lists import List
from opl_export.stdlib.runtime.ranges import Range
from opl_export.stdlib.runtime.sets import FrozenSet, Set
from tests.stdlib.comparing import agree, calls, outcome

LIST_STEPS = """
    x.append(a); x.append(b); x.append(c); x.extend(y); x.extend(iter(y)); x.insert(a, b); x.pop()
    x.pop(a); x.remove(a); x.index(a); x.index(a, b, c); x.count(a); a in x; x[a]; x[1.0]; len(x)
    x.__setitem__(a, b); x.__delitem__(a); x.reverse(); x.sort(); x.sort(reverse=True); x.copy()
    x.sort(key=abs); x.sort(key=abs, reverse=True); x + y; x * a; a * x; y.__imul__(a); x == y
    y.__iadd__(y); x < y; x <= y; x > y; x >= x; x != x; list(reversed(x)); bool(x); hash(x)
"""
DICT_STEPS = """
    x.__setitem__(a, b); x.__setitem__(a * b, c); x.__setitem__(a * 8, c); x.__delitem__(a); x[a]
    x.get(a); x.get(a, b); x.pop(a); x.pop(a * b, c); x.setdefault(a, b); x.popitem(); a in x
    x.update(y); x.update([(a, b)], k=c); x.copy(); x | y; x == y; x == x.copy(); x.keys(); len(x)
    x.values(); x.items(); list(reversed(x)); list(reversed(x.items())); (a, b) in x.items()
    a in x.values(); len(x.keys() & y.keys()); len(x.keys() - y); x.keys() == y.keys(); x[[]]
    x.fromkeys(y, a); [x.pop(k) for k in x]; [x.setdefault(99 + a) for k in x.values()]
    x.keys() <= y.keys(); [x.__setitem__(k, a) for k in x]
"""
SET_STEPS = """
    x.add(a); x.add(a * b); x.add(c); x.discard(a); x.remove(a); a in x; len(x); x.update(y, [a])
    sorted(x | y); sorted(x & y); sorted(x - y); sorted(x ^ y); x == y; x <= y; x < x; x > y
    x >= y; x.issubset([a, b]); x.issuperset([a]); x.isdisjoint(y); sorted(x.union([a], [b]))
    x.difference_update([a, b]); x.symmetric_difference_update([a, a, b]); len(x.__ixor__(y))
    len(y.__iand__(x)); len(x.__isub__(y)); len(x.__ior__(y)); x.add([]); x == x.copy()
"""


def some(chance):
    return [chance.randint(-6, 6) for _ in range(chance.randrange(5))]


@pytest.mark.parametrize(
    ("ours", "real", "steps", "shown"),
    [(List, list, LIST_STEPS, repr), (Dict, dict, DICT_STEPS, repr), (Set, set, SET_STEPS, sorted)],
    ids=["list", "dict", "set"],
)
def test_runs_of_operations(ours, real, steps, shown):
    chance = random.Random(1)
    steps = [(step, compile(step, step, "eval")) for step in calls(steps)]
    for _ in range(60):
        mine, theirs = ours(), real()
        for _ in range(120):
            step, code = chance.choice(steps)
            numbers = {name: chance.randint(-6, 6) for name in "abc"}
            other = list(enumerate(some(chance))) if real is dict else some(chance)
            got = outcome(eval, code, {"x": mine, "y": ours(other), **numbers})
            assert got == outcome(eval, code, {"x": theirs, "y": real(other), **numbers}), step
            assert len(mine) == len(theirs), step
            if chance.random() < 0.1:  # looking closes a dict's holes, so mostly leave them
                assert shown(mine) == shown(theirs), step


def test_slices():
    ends = [None, -7, -5, -2, 0, 1, 4, 5, 7]
    for part in itertools.product(ends, ends, [None, 1, 2, -1, -3, 0]):
        cut = slice(*part)
        assert outcome(List(range(5))._slice, *part) == outcome(list(range(5)).__getitem__, cut)
        assert outcome(Range(2, 12, 2)._slice, *part) == outcome(range(2, 12, 2).__getitem__, cut)
        for new in ([], [8, 9], None):
            mine, theirs = List(range(5)), list(range(5))
            if new is None:
                assert outcome(mine._delete_slice, *part) == outcome(theirs.__delitem__, cut)
            else:
                assert outcome(mine._set_slice, *part, new) == outcome(theirs.__setitem__, cut, new)
            assert list(mine) == theirs


def test_ranges():
    def facts(kind, *bounds):
        made = kind(*bounds)
        found = [(n in made, outcome(made.index, n), outcome(made.__getitem__, n)) for n in (-3, 2)]
        return made, len(made), list(made), list(reversed(made)), found, made == kind(0)

    for bounds in [(3,), (1.5,), *itertools.product([-4, 0, 2], [-5, 2, 7], [-2, 0, 1, 3])]:
        assert outcome(facts, Range, *bounds) == outcome(facts, range, *bounds)


def test_sets_of_small_ints_ascend_and_frozen_ones_are_keys():
    assert repr(Set([5, 1, 3])) == "{1, 3, 5}"
    assert (repr(Set()), repr(FrozenSet([1]))) == ("set()", "frozenset({1})")
    assert Dict([(FrozenSet([1, 2]), 7)])[FrozenSet([2, 1])] == 7
    assert Set([1]) in Set([FrozenSet([1])])
    grown = Set([1])
    with pytest.raises(RuntimeError, match="Set changed size during iteration"):
        for item in grown:
            grown.add(item + 1)


def test_sorting_compares_n_log_n_times():
    class Counted(int):
        def __lt__(self, other):
            compared.append(self)
            return int(self) < int(other)

    compared = []
    items = List(map(Counted, random.Random(2).sample(range(512), 512)))
    items.sort()
    assert list(items) == list(range(512))
    assert len(compared) < 512 * 9


CALLS = """
    abs(-3); abs(True); abs('a'); all([1, 0]); any([0, 2]); bin(-5); hex(255); oct(0); hex(1.0)
    hex(-2147483648); divmod(-7, 2); divmod(7.5, 2); list(enumerate('ab', 1)); ascii('é♥')
    list(filter(None, [0, 1])); list(filter(bool, 'a')); list(map(pow, [2, 3], [3])); max([])
    max(1, 2.0, 2); min('bca'); min([], default=None); max(['a', 'bb', 'cc'], key=len)
    min(3, -1, 1, key=abs); pow(2, 5); pow(7, 99999, 2147483647); pow(3, -1, 7); pow(2, -1, 4)
    pow(5, 3, -7); list(reversed('abc')); reversed({1}); round(2.5); round('a'); sum([0.5], 1)
    sorted('bAc', key=str.lower, reverse=True); sum(['a'], ''); list(zip()); list(zip('ab'))
    list(zip('ab', 'c')); list(zip('ab', 'cd', 'efg')); list(zip(*['ab'] * 4)); format(3, '>3')
    list(zip(*['ab'] * 5)); list(zip('ab', 'c', strict=True)); list(zip('a', 'c', 'de', strict=1))
    list(zip(*'abcd', '', strict=True)); list(zip(*'abcd', 'ef', strict=True))
"""


@pytest.mark.parametrize("call", calls(CALLS))
def test_functions(call):
    agree(lambda: eval(call, dict(vars(names))), lambda: eval(call))
