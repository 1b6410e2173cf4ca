"""Decompiles damaged programs: `python -m tools.fuzz_decompiler --help`.

Anything but a Problem of one line is a fault, and so is a source that differs from its program
without a note that says so.
"""

import random
from collections import Counter
from dataclasses import replace
from functools import cache

import click

from opl_export.decompiler import decompile
from opl_export.decompiler.source import is_same
from opl_export.language.opo import Module, read_module, write_module
from opl_export.language.statements import statements
from opl_export.problems import Problem
from opl_export.translator import translate
from tools import random_opl
from tools.conformance.suite import suites


@cache
def _samples() -> list[Module]:
    """Modules of one procedure each: half have every keyword between them, and half have jumps."""
    keywords = [read_module(suite.program, suite.name) for suite in suites()]
    single = [replace(each, procedures=(one,)) for each in keywords for one in each.procedures]
    jumps = translate(random_opl.program(0, 40), file="random").module
    return single + [replace(jumps, procedures=(one,)) for one in jumps.procedures] * 16


def damaged(seed: int) -> bytes:
    """A file with some bytes changed anywhere, or in its code, or with its jumps aimed anew."""
    chance = random.Random(seed)
    module = chance.choice(_samples())
    (procedure,) = module.procedures
    manner = chance.choice(("file", "code", "jumps"))
    data = bytearray(write_module(module) if manner == "file" else procedure.code)
    found = statements(procedure.code)
    jumps = [each.instructions[-1] for each in found if each.targets and each.name != "VECTOR"]
    for _ in range(chance.randint(1, 4)):
        if manner == "jumps" and jumps:
            at = chance.choice(jumps).offset
            data[at + 1 : at + 3] = (chance.choice(found).offset - at & 0xFFFF).to_bytes(
                2, "little"
            )
        else:
            at = chance.randrange(len(data))
            data[at] = chance.choice((chance.randrange(256), data[at] ^ 1 << chance.randrange(8)))
    if manner == "file":
        return bytes(data)
    return write_module(replace(module, procedures=(replace(procedure, code=bytes(data)),)))


def outcome(data: bytes) -> str:
    """Raises at a fault."""
    try:
        module = read_module(data, "file")
    except Problem as problem:
        assert "\n" not in str(problem)
        return "refused"
    result = decompile(module)
    result.text.encode("cp850")
    assert all(note.isprintable() for note in result.notes), result.notes
    if any("needs mending" in note for note in result.notes):
        return "needs mending"
    again = translate(result.text, file="file", read_icon=lambda _: b"").module
    assert result.notes or all(map(is_same, module.procedures, again.procedures))
    return "noted" if result.notes else "same QCode"


@click.command()
@click.option("--files", default=20_000)
@click.option("--seed", default=0, help="That of the first file.")
def main(files: int, seed: int) -> None:
    tally: Counter[str] = Counter()
    for each in range(seed, seed + files):
        try:
            tally[outcome(damaged(each))] += 1
        except Exception as fault:
            click.echo(f"seed {each}: {fault!r}")
            tally["faults"] += 1
    click.echo(", ".join(f"{what}: {count}" for what, count in tally.items()))
    raise SystemExit(bool(tally["faults"]))


if __name__ == "__main__":
    main()
