"""The runs that one check is made of."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from opl_export.problems import Problem
from s3a.backends.target import Target
from s3a.build.manifest import Scene
from s3a.keyscript import SEEDS, Step

GAMES_A_RUN = 20  # keeps a log small, and a failure quick to repeat


def choose_cases(
    target: Target,
    *,
    games: int | None = None,
    seed: int | None = None,
    only: Sequence[str] = (),
    steps: Sequence[Step] = (),
) -> list[Scene]:
    """An app's batches and trials; or one run of `steps`, if given or if there is no other."""
    listed = [*target.app.batches, *target.app.trials] if target.is_app else []
    if steps or not listed:
        listed = [Scene("keys", tuple(steps), 1 if seed is None else seed)]
    for name in only:
        _find(target, listed, name)
    if games is not None and steps:
        raise Problem("--games needs a batch, and --keys runs in place of the batches")
    chosen = [scene for scene in listed if not only or scene.name in only]
    return [
        case
        for scene in chosen
        for case in (_split(scene, games, seed) if scene.games else [scene])
    ]


def scene_named(target: Target, name: str) -> Scene:
    """A trial, or else a screen."""
    return _find(target, [*target.app.trials, *target.app.screens] if target.is_app else [], name)


def _find(target: Target, scenes: Sequence[Scene], name: str) -> Scene:
    for scene in scenes:
        if scene.name == name:
            return scene
    choices = f": choose from {', '.join(scene.name for scene in scenes)}" * bool(scenes)
    raise Problem(f"{target.given} has no run {name!r}{choices}")


def _split(batch: Scene, games: int | None, seed: int | None) -> Iterator[Scene]:
    total = batch.games if games is None else games
    first_seed = batch.seed if seed is None else seed
    for done in range(0, total, GAMES_A_RUN):
        yield replace(batch, games=min(GAMES_A_RUN, total - done), seed=(first_seed + done) % SEEDS)


def options_of(case: Scene) -> dict[str, int]:
    return {"seed": case.seed, **case.options} | ({"games": case.games} if case.games else {})
