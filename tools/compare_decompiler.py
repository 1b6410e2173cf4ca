"""Take programs from QCode to OPL and back: `python -m tools.compare_decompiler --help`."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from opl_export.decompiler import decompile
from opl_export.decompiler.source import is_same
from opl_export.language.opo import SIGNATURE, Module, read_module
from opl_export.problems import Problem
from opl_export.translator import read_source, translate
from tools import random_opl
from tools.conformance.suite import suites


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--encoding", default="utf-8", help="Of the files that are sources.")
@click.option("--programs", default=50, help="Random ones, of 40 procedures each.")
@click.option("--seed", default=1, help="That of the first random program.")
def main(files: tuple[Path, ...], encoding: str, programs: int, seed: int) -> None:
    """FILES are OPO, OPA or OPL. Without any, take the conformance suite and random programs."""
    tally: Counter[str] = Counter()
    for title, module in _read(files, encoding) if files else _own(range(seed, seed + programs)):
        result = decompile(module)
        for note in result.notes:
            click.echo(f"{title}: {note}")
        tally["programs"] += 1
        tally["procedures"] += len(module.procedures)
        tally["with notes"] += bool(result.notes)
        tally["GOTOs"] += result.text.count("  GOTO ")
        try:
            again = translate(result.text, file=title, read_icon=lambda _: b"").module
        except Problem:
            continue
        for old, new in zip(module.procedures, again.procedures, strict=True):
            tally["same QCode"] += is_same(old, new)
            tally["other stack size"] += old.stack_size != new.stack_size
    if not tally:
        raise click.ClickException("no file could be read")
    click.echo(", ".join(f"{what}: {count}" for what, count in tally.items()))
    raise SystemExit(tally["same QCode"] != tally["procedures"])


def _own(seeds: range) -> Iterator[tuple[str, Module]]:
    for suite in suites():
        yield suite.name, read_module(suite.program, suite.name)
    for seed in seeds:
        yield f"seed {seed}", translate(random_opl.program(seed, 40), file="random").module


def _read(files: tuple[Path, ...], encoding: str) -> Iterator[tuple[str, Module]]:
    for file in files:
        try:
            if (data := file.read_bytes()).startswith(SIGNATURE):
                yield str(file), read_module(data, str(file))
            else:
                text = read_source(file, encoding)
                yield str(file), translate(text, file=str(file), read_icon=lambda _: b"").module
        except Problem as problem:
            click.echo(f"left out: {str(problem).splitlines()[0]}")


if __name__ == "__main__":
    main()
