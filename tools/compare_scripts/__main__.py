"""`python -m tools.compare_scripts ANSWERS SCRIPT...` plays each script both ways.

ANSWERS is a folder that keeps the answers found for each script. Only give it scripts that you
trust, since CPython runs them.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean

import click

from tools.compare_scripts.judge import judge


@click.command(help=__doc__)
@click.argument("answers", type=Path)
@click.argument("scripts", nargs=-1, required=True, type=Path)
@click.option("--on", default="embedded", type=click.Choice(["embedded", "mame"]))
@click.option("--tries", default=600, help="Sessions to try when answers are sought.")
@click.option("--sessions", default=8, help="The most to compare for each script.")
def main(answers: Path, scripts: list[Path], on: str, tries: int, sessions: int) -> None:
    answers.mkdir(parents=True, exist_ok=True)
    play = partial(judge, answers.resolve(), on, tries, sessions)
    verdicts = []
    with ProcessPoolExecutor(max_tasks_per_child=1) as pool:
        for script, verdict in zip(
            scripts, pool.map(play, map(Path.resolve, scripts)), strict=True
        ):
            verdicts.append(verdict)
            click.echo(f"{verdict.word:8}{verdict.coverage:5.0%} {script.name}: {verdict.detail}")
    agreed = [verdict.coverage for verdict in verdicts if verdict.word == "agrees"]
    share = f"{mean(agreed or [0]):.1%} of their lines ran, on average"
    click.echo(f"{len(agreed)} of {len(scripts)} agree; {share}")
    sys.exit(any(verdict.word == "differs" for verdict in verdicts))


if __name__ == "__main__":
    main()
