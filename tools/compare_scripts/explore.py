"""Finds answers that run much of a script: it tries many, and keeps those that reach new lines."""

import ast
import random
import string
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tools.compare_scripts.cpython import Run, TooLong, nodes_of

_MOST_SESSIONS = 8
_LONGEST = 250  # answers


class Session(NamedTuple):
    seed: int
    answers: list[str]


def _guessers(script: Path, chance: random.Random) -> list[Callable[[], str]]:
    constants = [node.value for node in nodes_of(script) if isinstance(node, ast.Constant)]
    words = [c for c in constants if isinstance(c, str) and len(c) < 12 and c.isprintable()]
    words = [word for word in words if word.isascii() and word.strip()] or ["a"]
    numbers = [c for c in constants if type(c) is int and c < 10**6] or [1]

    def several(count: int, most: int, comma: str) -> Callable[[], str]:
        return lambda: comma.join(str(chance.randint(most > 9, most)) for _ in range(count))

    return [
        *[lambda: chance.choice(words)] * 4,
        *[lambda: chance.choice(["yes", "YES", "y", "Y"])] * 2,
        lambda: chance.choice(["no", "NO", "n", "N", ""]),
        lambda: str(chance.choice(numbers) + chance.randint(-1, 1)),
        lambda: chance.choice(string.ascii_letters),
        lambda: f"{chance.uniform(-1, 10):.2f}",
        lambda: chance.choice("ABCDEFGH") + str(chance.randint(1, 8)),
        lambda: "".join(chance.sample("0123456789", chance.randint(3, 4))),
        lambda: "".join(chance.choices("BWRGOY", k=chance.randint(1, 5))),
        *(several(1, most, "") for most in (1, 2, 3, 4, 6, 9, 10, 25, 50, 100, 200, 1000, 3000)),
        *(several(n, most, gap) for n in (2, 3) for most in (3, 8, 10) for gap in ", "),
        *(several(count, 4, ",") for count in (4, 5)),
    ]


def explore(script: Path, tries: int) -> list[Session]:
    chance = random.Random(0)
    guessers = _guessers(script, chance)
    good: dict[tuple[int, ...], list[Callable[[], str]]] = defaultdict(list)
    found: list[tuple[Session, set[int]]] = []
    reached: set[int] = set()
    for _ in range(tries):
        session = Session(chance.randrange(1, 1000), [])
        if found and chance.random() < 0.5:
            old = chance.choice(found)[0]
            session = Session(old.seed, old.answers[: chance.randint(0, len(old.answers))])
        length = min(len(session.answers) + chance.choice([5, 20, 60, 200]), _LONGEST)
        player = _Player(session.answers, length, guessers, good, chance, reached)
        run = player.run = Run(script, session.seed, player.answer)
        try:
            run.outcome()
        except TooLong:
            continue
        player.learn(None)
        if run.lines - reached:
            found.append((Session(session.seed, session.answers[: player.asked]), run.lines))
            reached |= run.lines
    return _covering(found)


class _Player:
    """Prefers, at each question, the kinds of answer that led on from it before."""

    run: Run

    def __init__(
        self,
        answers: list[str],
        length: int,
        guessers: list[Callable[[], str]],
        good: dict[tuple[int, ...], list[Callable[[], str]]],
        chance: random.Random,
        reached: set[int],
    ) -> None:
        self._answers, self._length, self._guessers = answers, length, guessers
        self._good, self._chance, self._reached = good, chance, reached
        self._last: tuple[tuple[int, ...], Callable[[], str], int] | None = None
        self.asked = 0

    def learn(self, question: tuple[int, ...] | None) -> None:
        if self._last:
            before, guesser, known = self._last
            news = len(self.run.lines - self._reached) - known
            leads_on = question not in (None, before) and guesser not in self._good[before]
            self._good[before] += [guesser] * (leads_on + min(news, 10))

    def answer(self, question: tuple[int, ...]) -> str | None:
        self.learn(question)
        self._last = None
        if self.asked == self._length:
            return None
        if self.asked == len(self._answers):
            is_known = self._good[question] and self._chance.random() < 0.85
            guesser = self._chance.choice(self._good[question] if is_known else self._guessers)
            self._answers.append(guesser())
            self._last = question, guesser, len(self.run.lines - self._reached)
        self.asked += 1
        return self._answers[self.asked - 1]


def _covering(found: list[tuple[Session, set[int]]]) -> list[Session]:
    chosen: list[Session] = []
    covered: set[int] = set()
    while found and len(chosen) < _MOST_SESSIONS:
        session, lines = max(found, key=lambda each: len(each[1] - covered))
        if lines <= covered:
            break
        chosen.append(session)
        covered |= lines
    return chosen
