"""The standard modules of scripts, running as Python, against the real ones."""
# ruff: noqa: E501

import importlib
import math
import random
from types import SimpleNamespace

import pytest

from opl_export.stdlib.modules import math as our_math
from opl_export.stdlib.runtime.dicts import Dict
from tests.stdlib.comparing import calculator, calls, outcome

TABLES = {
    "math": """
        floor(x); ceil(x); trunc(x); floor(a); fabs(a); modf(abs(x)); copysign(a or 1, x); sqrt(x)
        sqrt(a * a); sqrt('a'); hypot(3 * a, 4 * a); dist((a, b), (b, c)); log10(10.0**a); cos(0)
        log2(2.0**a); log(0); log(1); exp(0); exp(800); sin(pi / 2); cos(pi); atan2(a, a); asin(2)
        acos(1); gcd(a, b, c); lcm(a, b); isqrt(a * 5); factorial(a); comb(a + 20, b); perm(a, b)
        prod(s); fsum([0.1] * a); isclose(x, x + 1e-9); isinf(inf); isfinite(x); isnan(x); pow(0, a)
        degrees(x); radians(x); (pi, e, tau); fmod(abs(x), b); inf > x; -inf < a; inf == inf + a
        min(inf, a); x - inf; inf * (a or 1); f'{-inf:>6.2f}'; int(inf); sorted([inf, a, -inf])
    """,
    "string": "printable; ascii_letters; hexdigits; octdigits; capwords(t); capwords(t, '-')",
    "collections": """
        Counter(s); Counter(s).most_common(a); Counter(s) + Counter(r); Counter(s) - Counter(r)
        Counter(s) | Counter(r); Counter(s) & Counter(r); -Counter(k=a); Counter(s)[a]
        Counter(s) <= Counter(r); Counter(k=0) == Counter(); list(Counter(s).elements())
        (v := Counter(s), v.subtract(r), v.update(k=a), v.total(), +v, v.__delitem__(a))
        (v := defaultdict(int), v[a], v.get(b), v.copy()); defaultdict()[a]; defaultdict(1)
        (v := OrderedDict.fromkeys(s), v.move_to_end(a, b > 0), v.popitem(c > 0), v.copy())
        OrderedDict.fromkeys(s) == OrderedDict.fromkeys(s[::-1]); OrderedDict().popitem()
        (v := deque(s, 4), v.rotate(a), v.extendleft(r), v.append(b), v.popleft(), v.pop(), v[c])
        (v := deque(s), v.insert(a, b), v.remove(c), v.reverse(), v + v, v.count(a), v.index(b))
        (v := deque(s), [v.append(k) for k in v]); deque(s) == deque(r); deque(maxlen=a)
    """,
    "itertools": """
        list(islice(count(a, b), 4)); list(islice(cycle(s), 9)); list(repeat(a, b)); list(chain(s, t))
        list(chain.from_iterable([s, r])); (v := iter(s), list(islice(v, abs(a), abs(b), 2)), *v)[1:]
        islice(s, -1); list(accumulate(s)); list(accumulate(s, max, initial=a)); list(pairwise(s))
        list(takewhile(bool, s)); list(dropwhile(bool, s)); list(filterfalse(None, s))
        list(compress(s, r)); list(starmap(max, zip(s, r))); list(zip_longest(s, r, fillvalue=a))
        list(zip_longest(s, r, 'ab')); [(k, list(g)) for k, g in groupby(s, lambda n: n > 0)]
        [k for k, _ in groupby(t)]; list(product(s, r)); list(product(s, 'ab', r)); list(product())
        list(product(r, repeat=a % 3)); list(permutations(s[:4], a)); list(permutations(r[:3]))
        list(combinations(s, a)); list(combinations_with_replacement(r, a % 4))
    """,
    "functools": """
        reduce(max, s); reduce(max, s, a); partial(sorted, s, key=abs)(reverse=True)
        (v := [], [*map(cache(v.append), s)]); (v := [], [*map(lru_cache(2)(v.append), s + s)])
        lru_cache(pow)(a, exp=2); sorted(s, key=cmp_to_key(lambda p, q: q - p)); wraps(max)(lambda: a)()
    """,
    "operator": """
        [f(a, abs(b) + 1) for f in (add, sub, mul, truediv, floordiv, mod, pow, and_, or_, xor)]
        [f(a, abs(b)) for f in (lshift, rshift, lt, le, eq, ne, ge, gt, is_, is_not)]
        [f(a) for f in (neg, pos, invert, not_, truth)]; contains(s, a); getitem(s, a)
        itemgetter(a)(s); itemgetter(0, 1)(s); itemgetter(0, 1, -1)(s)
    """,
    "heapq": """
        (heapify(s), heappush(s, a), heappop(s), heappushpop(s, b), heapreplace(s, c), s)
        heappop([]); nlargest(a, s, key=abs); nsmallest(a, s)
    """,
    "bisect": """
        bisect(sorted(s), a); bisect_left(sorted(s), a, b); (s.sort(key=abs), insort(s, a, key=abs), s)
        (s.sort(), insort_left(s, a + 0.0), s)
    """,
    "textwrap": """
        dedent(t); dedent('  a\\n \\n   b\\n \\tc'); indent(t, '> '); wrap(t * 2, a + 6); wrap(t, a)
        fill(t * 2, a + 14, initial_indent='*', subsequent_indent='  '); shorten(t * 2, a + 16)
        wrap(t * 2, abs(a) + 1, break_long_words=False); wrap(t * 2, 6, break_on_hyphens=False)
    """,
    "json": """
        dumps({t: s, a: [x, None, True, (), {}]}); dumps({'b': {'é': r}, 'a': t}, indent=a, sort_keys=1)
        dumps(['é\\x7f'], separators=(',', ':'), ensure_ascii=a > 0); dumps({1}); dumps({(): 1})
        dumps({1}, default=list); loads(dumps({t: [s, x, False]}, indent=2)); loads(j); loads(j[1:])
        loads('"\\\\u00e9\\\\/"'); loads('[1e2, -0.5E-1]'); loads('"\\\\u00e"'); loads('{"a":1,\\n}')
    """,
    "datetime": """
        date(2000 + a, b + 5, c + 28); (v := date.fromordinal(n), str(v), v.weekday(), v.toordinal())
        date.fromordinal(n) + timedelta(a * 40); date(2024, 3, 1) - date.fromordinal(n); date(0, 1, 1)
        date.fromisoformat(f'202{a}-0{b}-1{c}'); date.fromisoformat('20240229'); date(1, 1, 1) - timedelta(1)
        (v := timedelta(a, b * 9999, c, a, x, b, c), str(v), v.total_seconds(), abs(v), v * 3, v / 4)
        timedelta(a) // timedelta(hours=5); timedelta(a, b) < timedelta(b, c); bool(timedelta(a))
        (v := datetime(2024, 2, 28, 23) + timedelta(a, n, b), str(v), v.date(), f'{v:%a %d %b %y %I%p %f}')
        datetime(2024, 1, 1, a * 5, b * 11); datetime(2024, 1, 9) - datetime(2024, 1, 9 + a, 3)
        datetime(2024, 1, 1) == date(2024, 1, 1); date(2024, 1, 9 + a) >= date(2024, 1, 9)
        datetime(2024, 1, 31, 1).replace(month=b).isoformat(timespec='minutes')
        (v := time(a * 5, b, abs(c)), str(v), f'{v:%I%p %Y}', v.replace(minute=a), v < time(9), v.isoformat('hours'))
        time.fromisoformat(f'{abs(a) * 5}:30'); time.fromisoformat("noon"); time(); time(1, 2, 0, 3) == time(1, 2)
        datetime.combine(date(2024, 1, 2), time(3, abs(a))).time()
        datetime.fromisoformat(f'2024-01-02T{abs(a) * 5}:30'); datetime.fromisoformat('2024-01-02 03:04:05.6')
        datetime.strptime(f'{a + 28}/{b}/{c + 70}', '%d/%m/%y'); datetime.strptime(t, '%H')
        datetime.strptime(f'march  {a} 12:05 AM', '%B %d %I:%M %p'); datetime.strptime('2024x', '%Y')
    """,
    "calendar": """
        month(2000 + a, b % 12 + 1); monthrange(n, a); monthcalendar(a * 100, 2); isleap(a * 100)
        leapdays(a, n); weekday(n, 3, a); month_name[a]; month_abbr[a]; day_name[a]; day_abbr[a]
    """,
    "statistics": """
        mean(s); mean([x, *s]); fmean(s); median(s); mode(s); variance(s); pvariance(s)
        round(stdev(s), 9); round(pstdev(s), 9)
    """,
    "queue": """
        (v := Queue(4), [*map(v.put_nowait, s)], v.full(), v.get_nowait(), v.qsize(), v.empty())[1:]
        (v := (LifoQueue if a % 2 else PriorityQueue)(), [*map(v.put, s)], [v.get() for _ in s])[1:]
    """,
    "csv": """
        list(reader(j.replace(':', '\\n').splitlines(True))); list(reader([p], delimiter='.'))
        list(DictReader(j.split(':'))); writer(echo).writerow([t, j, None, x]); writer(echo).writerow([p])
        DictWriter(echo, ['a', 1]).writerow({a: t}); DictWriter(echo, s).writeheader()
    """,
    "os.path": "join(p, 'a', p); split(p); dirname(p); basename(p); splitext(p)",
    "pathlib": """
        Path('a.py').parent / 'b.txt'; Path('./d/').joinpath('e'); Path('d/e.f.g').with_suffix('.h')
        [(v.name, v.stem, v.suffix, str(v.parent)) for v in map(Path, ['', '/a', '.b', 'c/d.e'])]
    """,
}


def inputs(seed):
    chance = random.Random(seed)
    pick = chance.choices
    words = ["a", "ab", "abcde", " ", " ", "  ", "-", "--", "\n", "\t", ",", "1"]
    tokens = ["[", "]", "{", "}", ",", ":", '"a"', '"', "\\", "1", "0", "-", ".5", "e", "true", " "]
    return {
        **{name: chance.randint(-4, 6) for name in "abc"},
        **{name: pick(range(-3, 4), k=chance.randrange(7)) for name in "rs"},
        "echo": SimpleNamespace(write=str),
        "x": chance.randint(-999, 999) / 8,
        "n": chance.randint(1, 3_000_000),
        "t": "".join(pick(words, k=chance.randrange(12))),
        "j": "[" + "".join(pick(tokens, k=chance.randrange(5))),
        "p": "".join(pick("a./", k=chance.randrange(6))),
    }


@pytest.mark.parametrize("name", TABLES)
def test_a_module_agrees_with_pythons(name):
    ours = vars(importlib.import_module(f"opl_export.stdlib.modules.{name}"))
    real = importlib.import_module(name)
    real = {attribute: getattr(real, attribute) for attribute in dir(real)}
    for call in calls(TABLES[name]):
        code = compile(call, call, "eval")
        for seed in range(60):
            with calculator():
                got = outcome(eval, code, {**ours, **inputs(seed)})
            assert got == outcome(eval, code, {**real, **inputs(seed)}), (call, inputs(seed))


@pytest.mark.parametrize(
    "name",
    ["exp", "log", "log2", "log10", "sin", "cos", "tan", "atan", "asin", "acos", "sinh", "tanh"],
)
def test_functions_of_floats_are_right_to_thirteen_digits(name):
    chance = random.Random(7)
    for _ in range(300):
        x = chance.random() * (1 if name[0] == "a" else chance.choice([0.01, 1, 200]))
        x = 1 - x * 1e-6 if chance.random() < 0.1 else x
        with calculator():
            assert getattr(our_math, name)(x) == pytest.approx(getattr(math, name)(x), 1e-13, 0)


def test_a_subclass_of_dict_may_answer_for_missing_keys():
    class Squares(Dict):
        def __missing__(self, key):
            return key * key

    assert (Squares()[3], Squares().get(3)) == (9, None)
