"""Plays one script on CPython and on the device, and compares what it prints."""

import io
import json
import os
import re
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from opl_export.problems import Problem
from s3a.backends.mame.locate import find_mame, find_roms
from s3a.backends.scripts.piped import Streams, run_piped
from s3a.backends.start import Setup
from s3a.backends.target import Target
from s3a.device.models import PSION_3A
from tools.compare_scripts.cpython import Outcome, Run, statement_lines
from tools.compare_scripts.explore import Session, explore

_LIMIT = "Stopped at a limit of the device"


class Verdict(NamedTuple):
    word: str
    coverage: float
    detail: str


def _sessions(script: Path, folder: Path, tries: int) -> list[Session]:
    kept = folder / f"{script.stem}.json"
    if not kept.exists():
        kept.write_text(json.dumps(explore(script, tries)))
    return [Session(*each) for each in json.loads(kept.read_text())]


def on_cpython(script: Path, session: Session) -> tuple[Outcome, set[int]]:
    answers = iter(session.answers)
    run = Run(script, session.seed, lambda _: next(answers, None))
    return run.outcome(), run.lines


def _rounded(text: str) -> str:
    """Floats may differ after 12 digits."""
    return re.sub(
        r"\d+\.\d+", lambda found: f"{float(found[0]):.12g}" if found[0][13:] else found[0], text
    )


def differences(target: Target, on: str, session: Session, wanted: Outcome) -> Iterator[str]:
    """The first word of each is "stops", if the device says that it gave up, or else "differs"."""
    answers = io.StringIO("".join(f"{answer}\n" for answer in session.answers))
    output, errors = io.StringIO(), io.StringIO()
    mame, roms = (find_mame(), find_roms()) if on == "mame" else (None, None)
    setup = Setup(on, PSION_3A, {"seed": session.seed}, timeout=600, mame=mame, roms=roms)
    try:
        status = run_piped(target, setup, Streams(answers, output, errors))
    except Problem as problem:
        status, errors = 1, io.StringIO(f"{_LIMIT}: {problem}")
    printed, stopped = _rounded(output.getvalue()), _LIMIT in errors.getvalue()
    wanted = wanted._replace(output=_rounded(wanted.output))
    if stopped and wanted.output.startswith(printed):
        last = printed.rstrip().rpartition("\n")[2]
        yield f"stops after {last[-60:]!r}{errors.getvalue().partition(_LIMIT)[2]}"
    elif printed != wanted.output:
        pairs = zip_longest(*(text.split("\n") for text in (wanted.output, printed)))
        at, lines = next((at, pair) for at, pair in enumerate(pairs, 1) if pair[0] != pair[1])
        yield f"differs in line {at}: {lines[0]!r} is {lines[1]!r} {errors.getvalue()[-200:]}"
    elif status != wanted.status or wanted.error not in errors.getvalue():
        yield f"differs in its end: {wanted.error} is {errors.getvalue()[-200:]}"


def judge(folder: Path, on: str, tries: int, most: int, script: Path) -> Verdict:
    sessions = _sessions(script, folder, tries)[:most]
    runs = [on_cpython(script, session) for session in sessions]
    lines = statement_lines(script)
    coverage = len(lines & set[int]().union(*(ran for _, ran in runs))) / max(len(lines), 1)
    target = Target(script)
    try:
        size = sum(len(source.text) for source in target.program.sources.values())
    except Problem as refusal:
        return Verdict("refused", coverage, str(refusal).replace(f"{script.parent}{os.sep}", ""))
    found = [
        (difference, f" (session {number})")
        for number, (session, (wanted, _)) in enumerate(zip(sessions, runs, strict=True))
        for difference in differences(target, on, session, wanted)
    ]
    if not found:
        return Verdict("agrees" if sessions else "untried", coverage, f"{size:,} bytes of OPL")
    word, _, detail = "".join(min(found)).partition(" ")
    return Verdict(word, coverage, detail)
