"""Shortens Python's names to OPL's eight characters, without collisions."""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator

from opl_export.exporter.ir.nodes import Assign, Block, Loop, Proc, Stmt, Var, walk
from opl_export.language.keywords import RESERVED, SUFFIXES, Type

_LONGEST = 8
_FORBIDDEN = RESERVED | {f"M{digit}" for digit in range(10)} | {"REM", "REM%", "REM&", "REM$"}


def ascii_text(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return " ".join("".join(c if c.isprintable() else " " for c in plain).split())


def _words(name: str) -> list[str]:
    return [
        word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", ascii_text(name))
    ]


def _squeezed(words: list[str], length: int) -> str:
    """Trim the longest word until all fit, and mark where each begins."""
    words = words[:length]
    while sum(map(len, words)) > length:
        longest = max(range(len(words)), key=lambda at: len(words[at]))
        words[longest] = words[longest][:-1]
    return words[0] + "".join(word.capitalize() for word in words[1:])


def _candidates(name: str, family: str, length: int) -> Iterator[str]:
    words = _words(name)
    if not words or words[0].isdigit():
        words.insert(0, "t")
    yield _squeezed(words, length)
    if initials := "".join(word[0] for word in _words(family) if word.isalpha())[:2]:
        yield initials + _squeezed(words, length - len(initials)).capitalize()
    for number in map(str, itertools.count(2)):
        yield _squeezed(words, length - len(number)) + number


def fresh_name(name: str, family: str, suffix: str, taken: set[str]) -> str:
    """Adds it to `taken`, in capitals."""
    options = (stem + suffix for stem in _candidates(name, family, _LONGEST - len(suffix)))
    chosen = next(o for o in options if o.upper() not in taken and o.upper() not in _FORBIDDEN)
    taken.add(chosen.upper())
    return chosen


def name_locals(proc: Proc, taken: Iterable[str]) -> dict[Var, str]:
    """Variables of one name and type share it if they are never in use together."""
    used = {name.upper() for name in taken}
    names = {p: fresh_name(p.name, "", SUFFIXES[p.kind], used) for p in proc.parameters}
    counters = set(_counters(proc.body))
    free_from: dict[tuple[str, Type], dict[str, int]] = {}
    for var, (start, end) in sorted(_lives(proc).items(), key=lambda item: item[1]):
        wanted = var.name or ("i" if var in counters else "")
        others = free_from.setdefault((wanted, var.kind), {})
        shares = not (var.size or var.is_aliased)
        name = next((name for name, free in others.items() if free < start and shares), None)
        names[var] = name or fresh_name(wanted, "", SUFFIXES[var.kind], used)
        if shares:
            others[names[var]] = end
    return names


def _counters(block: Block) -> Iterator[Var]:
    """The variables that a loop tests, and steps in its last statement."""
    for loop in walk(block):
        if isinstance(loop, Loop) and loop.blocks[0]:
            step = loop.blocks[0][-1]
            if (
                isinstance(step, Assign)
                and step.cell in loop.head_reads
                and step.cell in step.reads
            ):
                yield step.cell


def _mentions(stmt: Stmt) -> Iterator[Var]:
    return (var for var in (*stmt.reads, *stmt.writes) if var.local)


def _lives(proc: Proc) -> dict[Var, tuple[int, int]]:
    """The first and last statement, by number, for which each local must keep its value."""
    lives: dict[Var, tuple[int, int]] = {}
    numbers = itertools.count()

    def visit(block: Block, inside: dict[Var, None]) -> None:
        """`inside` are the variables that nothing outside the block mentions."""
        users: dict[Var, list[int]] = {}
        for at, stmt in enumerate(block):
            for var in dict.fromkeys(v for v in _mentions(stmt) if v in inside):
                users.setdefault(var, []).append(at)
        extents = []
        for at, stmt in enumerate(block):
            start = next(numbers)
            own = [v for v, places in users.items() if places == [at] and v not in stmt.head_reads]
            by_block = [{v for s in inner for v in _mentions(s)} for inner in stmt.blocks]
            for inner, mentioned in zip(stmt.blocks, by_block, strict=True):
                alone = (v for v in own if v in mentioned and sum(v in m for m in by_block) == 1)
                visit(inner, dict.fromkeys(v for v in alone if _begins_in(inner, v)))
            extents.append((start, next(numbers)))
        for var, places in users.items():
            lives.setdefault(var, (extents[places[0]][0], extents[places[-1]][1]))

    everything = dict.fromkeys(var for stmt in proc.body for var in _mentions(stmt))
    visit(proc.body, {var: None for var in everything if var not in proc.parameters})
    return lives


def _begins_in(block: Block, var: Var) -> bool:
    """Whether no value of it is carried from one run of the block to the next."""
    return not var.size and _assigns(next(s for s in block if var in _mentions(s)), var)


def _assigns(stmt: Stmt, var: Var) -> bool:
    if isinstance(stmt, Assign):
        return stmt.target is var and var not in stmt.reads
    users = [next((s for s in block if var in _mentions(s)), None) for block in stmt.blocks]
    is_choice = len(users) == 2 and var not in stmt.head_reads
    return is_choice and all(user and _assigns(user, var) for user in users)
