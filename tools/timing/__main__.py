"""Fits the costs of device time to the ROMs in MAME, and checks the estimates against them."""

import csv
from functools import partial
from io import StringIO
from pathlib import Path
from statistics import median

import click

from s3a.backends.mame.locate import find_roms
from s3a.backends.start import Setup
from s3a.backends.target import Target
from s3a.cli import _options as options
from s3a.device.models import MODELS, Model, model_named
from s3a.input import read_text
from s3a.keyscript import Press, read_script
from s3a.output import write_atomically
from s3a.parity.cases import choose_cases, options_of
from s3a.profiling.run import plan_answers, plan_keys
from s3a.qcode.timing.tariff import COSTS
from tools.timing import measure
from tools.timing.check import Pair, compare, whole
from tools.timing.fit import Probe, fit
from tools.timing.kept import kept
from tools.timing.probes import all_sheets
from tools.timing.probes.sheet import Sheet

_MACHINE = click.option("--machine", default="psion3a", show_default=True)
_EACH = click.option("--each", is_flag=True, help="List every step.")


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command("fit")
@click.option("--machine", "machines", multiple=True, help="Renew only this machine's costs.")
@click.option("--worst", default=0, help="List so many of the probes that fit worst.")
@options.mame
@options.roms
def fit_costs(machines: tuple[str, ...], worst: int, mame: Path | None, roms: Path | None) -> None:
    """Time the probes on each machine, and write s3a/qcode/timing/costs.csv."""
    with COSTS.open(encoding="ascii", newline="") as file:
        rows = list(csv.DictReader(file))
    table = {name: {row["term"]: float(row[name]) for row in rows} for name in MODELS}
    sheets = all_sheets()
    for model in [*map(model_named, machines)] or MODELS.values():
        costs: dict[str, float] = {}
        for _ in range(3):  # what counts as work during a sound depends on the costs
            probes = [p for s in sheets for p in _probes(s, model, costs, mame, find_roms(roms))]
            costs = fit(probes)
        table[model.name] = costs
        errors = sorted(((abs(probe.error(costs)), probe) for probe in probes), key=lambda e: -e[0])
        click.echo(
            f"{model.name}: {len(costs)} terms from {len(probes)} probes; half are within "
            f"{median(error for error, _ in errors):.1%}, "
            f"nine in ten within {errors[len(errors) // 10][0]:.1%}"
        )
        for _, probe in errors[:worst]:
            click.echo(
                f"{probe.error(costs):+6.0%} {probe.microseconds / 1000:8.1f} ms {probe.label}"
            )
    terms = sorted({term for costs in table.values() for term in costs if costs[term] >= 0.0005})
    lines = [
        ["term", *MODELS],
        *([t, *(f"{table[m].get(t, 0):.3f}" for m in MODELS)] for t in terms),
    ]
    write_atomically(COSTS, "".join(",".join(line) + "\n" for line in lines).encode("ascii"))


def _probes(
    sheet: Sheet, model: Model, costs: dict[str, float], mame: Path | None, roms: Path
) -> list[Probe]:
    launch = measure.launch_of(sheet, model, roms)
    terms = measure.terms(sheet, launch, {term: round(cost * 1000) for term, cost in costs.items()})
    labels = [f"{sheet.name}: the start", *sheet.labels[:-1], f"{sheet.name}: the end"]
    on_rom = partial(measure.microseconds_on_rom, sheet, launch, mame)
    times = kept(launch, sheet.keys, mame, on_rom)
    return [Probe(*each) for each in zip(labels, terms, times, strict=True) if each[0]]


@main.command()
@click.argument("programs", nargs=-1, required=True, type=options.PATH)
@_MACHINE
@_EACH
@options.mame
@options.roms
def programs(
    programs: tuple[Path, ...], machine: str, each: bool, mame: Path | None, roms: Path | None
) -> None:
    """Compare whole runs. NAME.keys beside a program has its keys, or NAME.txt its answers."""
    wholes = []
    for path in programs:
        keys, answers = path.with_suffix(".keys"), path.with_suffix(".txt")
        steps, seed = read_script(f"@{keys}" if keys.exists() else "")
        seeded = None if seed is None else {"seed": seed}
        setup = Setup("embedded", model_named(machine), seeded, timeout=600, roms=find_roms(roms))
        target = Target(path)
        if target.is_script and not steps:
            plan = plan_answers(
                target, setup, StringIO(read_text(answers) if answers.exists() else "")
            )
        else:
            plan = plan_keys(setup, steps)
        pairs = compare(target, plan, mame)
        wholes.append(whole(path.name, pairs))
        _list([*pairs[: len(pairs) * each], wholes[-1]])
    _count(wholes, 0.1, 0.2)


@main.command()
@click.argument("apps", nargs=-1, required=True)
@click.option("--only", multiple=True, help="Just this trial.")
@_MACHINE
@_EACH
@options.mame
@options.roms
def keys(
    apps: tuple[str, ...],
    only: tuple[str, ...],
    machine: str,
    each: bool,
    mame: Path | None,
    roms: Path | None,
) -> None:
    """Compare each key of the apps' trials."""
    for target in map(Target, apps):
        presses = []
        for case in choose_cases(target, only=only):
            if not case.games:
                model, found = model_named(machine), find_roms(roms)
                setup = Setup(
                    "embedded", model, options_of(case), case.files, timeout=600, roms=found
                )
                steps = case.steps
                pairs = compare(target, plan_keys(setup, steps), mame)
                _list([*pairs[: len(pairs) * each], whole(case.name, pairs)])
                presses += [
                    p for p, step in zip(pairs[1:], steps, strict=False) if isinstance(step, Press)
                ]
        _count(presses, 0.15)


def _list(pairs: list[Pair]) -> None:
    for pair in pairs:
        if pair.on_rom:
            click.echo(f"{pair.estimate:9.3f}{pair.on_rom:9.3f}{pair.error:+8.1%}  {pair.label}")


def _count(pairs: list[Pair], *limits: float) -> None:
    errors = [abs(pair.error) for pair in pairs]
    counts = (f"{sum(error <= limit for error in errors)} within {limit:.0%}" for limit in limits)
    spread = f"the median {median(errors):.1%}, the worst {max(errors):.1%}"
    click.echo(f"of {len(errors)}: {', '.join(counts)}; {spread}")


if __name__ == "__main__":
    main()
