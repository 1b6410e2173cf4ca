"""A profile as text, as JSON, and as stacks for a flame graph."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from statistics import median

from s3a.profiling.sources import Line
from s3a.profiling.summary import Lap, Profile
from s3a.qcode.memory import SIZE

VERSION = 1  # of the JSON
_LONGEST_TEXT = 60


def _short(text: str) -> str:
    """Without the current folder in its paths."""
    return text.replace(os.getcwd() + os.sep, "")  # noqa: PTH109


def as_text(profile: Profile, top: int) -> str:
    def share(seconds: float) -> str:
        return f"{seconds / profile.seconds:.0%}"

    kinds = (
        f"{kind} {share(s)}" for kind, s in profile.kinds.items() if s >= profile.seconds / 200
    )
    rows = [
        f"{profile.program} on the {profile.model.title}: {profile.seconds:.2f} s of work; "
        f"it {profile.ending}",
        ", ".join(kinds),
        *_laps(profile.laps, top),
        "",
        f"{'own':>8}{'':5}{'total':>9}{'calls':>9}{'loads':>7}  function",
    ]
    for (name, file, line), cost in islice(profile.functions.items(), top):
        where = f"  {file}:{line}" if file else ""
        counts = f"{cost.calls or '':>9}{cost.loads or '':>7}"
        rows.append(f"{cost.own:8.3f}{share(cost.own):>5}{cost.total:9.3f}{counts}  {name}{where}")
    if profile.lines:
        rows += ["", f"{'seconds':>8}{'':5}{'runs':>9}  line"]
    for place, spent in islice(profile.lines.items(), top):
        rows.append(f"{spent.seconds:8.3f}{share(spent.seconds):>5}{spent.runs:9}  {_shown(place)}")
    rows += ["", f"memory: {profile.memory:,} of {SIZE:,} bytes at the peak"]
    rows += [f"{size:8,}  {name}" for name, size in islice(profile.holders.items(), top)]
    if profile.objects:
        most = sum(made.bytes for made in profile.objects.values())
        rows += [
            "",
            f"objects: {most:,} bytes in use at most",
            f"{'bytes':>8}{'count':>7}  made by",
        ]
    for place, made in islice(profile.objects.items(), top):
        rows.append(f"{made.bytes:8,}{made.count:7,}  {_shown(place)}")
    return _short("\n".join(rows))


def _shown(place: Line) -> str:
    file, line, text = place
    text = text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 3] + "..."
    return f"{file}:{line}  {text}" if file else text


def _laps(laps: list[Lap], top: int) -> Iterator[str]:
    """Each in its order if they are few; else the start and the slowest."""
    yield from ("", f"{'seconds':>8}{'waits':>8}  after")
    numbered = list(enumerate(laps))
    if len(laps) > top + 1:
        numbered = [numbered[0], *sorted(sorted(numbered[1:], key=lambda e: -e[1].seconds)[:top])]
    for number, (label, seconds, waited) in numbered:
        place = f"  (number {number})" if number and len(numbered) < len(laps) else ""
        yield f"{seconds:8.3f}{f'{waited:.1f}' if waited >= 0.05 else '':>8}  {label}{place}"
    if len(numbered) < len(laps):
        middle = median(lap.seconds for lap in laps[1:])
        yield f"{middle:8.3f}{'':8}  the median of all {len(laps) - 1}"


def as_json(profile: Profile) -> str:
    start, *keys = profile.laps
    return json.dumps(
        {
            "version": VERSION,
            "program": profile.program,
            "machine": profile.model.name,
            "ending": profile.ending,
            "seconds": profile.seconds,
            "start": start.seconds,
            "keys": [{"key": key, "seconds": s, "waits": waited} for key, s, waited in keys],
            "kinds": profile.kinds,
            "functions": [f._asdict() | asdict(cost) for f, cost in profile.functions.items()],
            "lines": [line._asdict() | asdict(cost) for line, cost in profile.lines.items()],
            "memory": {
                "peak": profile.memory,
                "holders": profile.holders,
                "objects": [at._asdict() | asdict(made) for at, made in profile.objects.items()],
            },
        },
        indent=1,
    )


def as_stacks(profile: Profile) -> str:
    """The folded format: frames with semicolons between them, then microseconds."""
    stacks: dict[str, float] = defaultdict(float)
    for frames, seconds in profile.stacks.items():
        names = ("".join(c if c.isprintable() and c != ";" else "?" for c in f) for f in frames)
        stacks[";".join(names)] += seconds * 1e6
    return "".join(f"{stack} {time:.0f}\n" for stack, time in sorted(stacks.items()) if time >= 1)
