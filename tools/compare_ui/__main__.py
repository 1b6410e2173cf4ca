"""Compare dialogs, menus and the rest with the ROMs: `python -m tools.compare_ui --help`."""

import json
from collections.abc import Callable

import click

from s3a.backends.mame.locate import find_roms
from s3a.device.models import MODELS
from s3a.device.roms import load_rom
from s3a.output import write_atomically
from tools.compare_ui import recordings
from tools.compare_ui.cases import KINDS, make_cases
from tools.compare_ui.on_device import run_on_device
from tools.compare_ui.on_rom import run_on_rom

_BATCH = 50  # cases in one OPL program
_machines = click.option(
    "--machine", "names", type=click.Choice(list(MODELS)), multiple=True, default=list(MODELS)
)


def _kinds(kinds: list[str]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option("--kind", "chosen", type=click.Choice(kinds), multiple=True, default=kinds)


@click.group()
def main() -> None:
    """Both commands need MAME and the ROMs."""


@main.command()
@_machines
@_kinds(recordings.RECORDED_KINDS)
def record(names: tuple[str, ...], chosen: tuple[str, ...]) -> None:
    """Renew fixtures/ui/."""
    for name in names:
        model, kinds = MODELS[name], recordings.load(MODELS[name])
        for kind in chosen:
            cases = recordings.recorded_cases(model, kind)
            kinds[kind] = recordings.summarise(model, cases, run_on_rom(model, cases))
        text = json.dumps({"version": recordings.VERSION, "kinds": kinds}, indent=0)
        write_atomically(recordings.FOLDER / f"{name}.json", f"{text}\n".encode())


@main.command()
@_machines
@_kinds(list(KINDS))
@click.option("--cases", "count", type=click.IntRange(1, _BATCH), default=20, help="Of each kind.")
@click.option("--seed", default=1)
def explore(names: tuple[str, ...], chosen: tuple[str, ...], count: int, seed: int) -> None:
    """Run fresh random cases here and in MAME, and print those that differ."""
    differing = frames = 0
    for name in names:
        model = MODELS[name]
        rom = load_rom(model, find_roms())
        for kind in chosen:
            cases = make_cases(kind, count, seed)
            for case, theirs in zip(cases, run_on_rom(model, cases), strict=True):
                frames += len(theirs.frames)
                if run_on_device(model, case, rom) != theirs:
                    differing += 1
                    click.echo(f"{name} differs in {case}")
    total = len(names) * len(chosen) * count
    click.echo(f"{differing} of {total} cases differ; {frames} frames")
    raise SystemExit(differing > 0)


if __name__ == "__main__":
    main()
