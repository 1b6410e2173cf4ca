"""Fits the costs of device time to the ROMs in MAME, and checks the estimates against them."""

import csv
import hashlib
import json
from pathlib import Path
from statistics import median

import click
from platformdirs import user_cache_path

from s3a.backends.base import Launch
from s3a.backends.mame.locate import find_mame, find_roms, mame_version
from s3a.cli import _options as options
from s3a.device.models import MODELS, Model, model_named
from s3a.output import write_atomically
from s3a.qcode.timing.tariff import COSTS
from tools.timing import measure
from tools.timing.fit import Probe, fit
from tools.timing.probes import all_sheets
from tools.timing.probes.sheet import Sheet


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
    terms = sorted({term for costs in table.values() for term in costs})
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
    labels = [f"{sheet.name}: the start", *sheet.labels, f"{sheet.name}: the end"]
    return [Probe(*each) for each in zip(labels, terms, _times(sheet, launch, mame), strict=True)]


def _times(sheet: Sheet, launch: Launch, mame: Path | None) -> list[int]:
    """They are kept, so that a change to the terms needs no new run in MAME."""
    run = launch.model.name, mame_version(find_mame(mame)), launch.files, sheet.keys
    path = user_cache_path("s3a") / "probes" / hashlib.sha256(repr(run).encode()).hexdigest()
    if not path.exists():
        times = measure.microseconds_on_rom(sheet, launch, mame)
        write_atomically(path, json.dumps(times).encode())
    return list(json.loads(path.read_bytes()))


if __name__ == "__main__":
    main()
