"""Draws the same scenes on our machine and on the real ROMs in MAME.

python -m tools.compare_device record            renews fixtures/device/
python -m tools.compare_device fresh --seed 7    compares scenes that are not recorded
"""

import json
import sys
from collections.abc import Sequence

import click

from s3a.backends.mame.locate import find_roms
from s3a.device.models import MODELS, PSION_3A, SIENA, Model
from s3a.device.roms import load_rom
from s3a.output import write_atomically
from tools.compare_device import recordings, scenes
from tools.compare_device.driver import Scene
from tools.compare_device.on_rom import results_on_rom


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("names", nargs=-1, type=click.Choice(list(recordings.GROUPS)))
def record(names: tuple[str, ...]) -> None:
    """Record the named groups, or all of them."""
    for model in (PSION_3A, SIENA):
        path = recordings.FOLDER / f"{model.name}.json"
        groups = json.loads(path.read_text("ascii"))["groups"] if names else {}
        for name in names or recordings.GROUPS:
            group = recordings.GROUPS[name]
            results = results_on_rom(recordings.steps_of(group), scenes.disk(), model)
            groups[name] = {
                "steps": recordings.fingerprint(group),
                "scenes": recordings.hashes(group, results),
            }
            _report(name, group, model, results)
        text = json.dumps({"version": recordings.VERSION, "groups": groups}, indent=0)
        write_atomically(path, f"{text}\n".encode())


@main.command()
@click.option("--seed", default=1)
@click.option("--times", default=1, help="As many scenes as are recorded, times this.")
@click.option("--machine", type=click.Choice(list(MODELS)), default=PSION_3A.name)
def fresh(seed: int, times: int, machine: str) -> None:
    """Exit with 1 if any scene differs."""
    model, differing = MODELS[machine], 0
    for kind, count in recordings.RANDOM.items():
        group = scenes.random_scenes(kind, count * times, seed)
        results = results_on_rom(recordings.steps_of(group), scenes.disk(), model)
        differing += _report(kind.__name__, group, model, results)
    sys.exit(bool(differing))


def _report(name: str, group: Sequence[Scene], model: Model, results: Sequence[str | bytes]) -> int:
    ours = recordings.our_results(group, model, load_rom(model, find_roms()))
    places = [(number, step) for number, scene in enumerate(group) for step in scene]
    differing = set()
    for (number, step), theirs, own in zip(places, results, ours, strict=True):
        if theirs != own and number not in differing:
            differing.add(number)
            is_frame = isinstance(own, bytes)
            detail = group[number] if is_frame else f"{step}: ROM {theirs!r}, ours {own!r}"
            click.echo(f"  scene {number}: {detail}")
    click.echo(f"{model.name} {name}: {len(differing)} of {len(group)} scenes differ")
    return len(differing)


if __name__ == "__main__":
    main()
