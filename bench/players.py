"""How strong and how quick the computer players are.

python bench/players.py exact        two players, by exact evaluation of the shipped functions
python bench/players.py tournaments  one player among those of the level below
python bench/players.py solving      the processor time of `s3a solve`
python bench/players.py deciding     emulated seconds for a decision on the real ROM
"""

import time
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from statistics import mean
from unittest.mock import patch

import click

from rules.levels import COMMON_LEVELS, Level
from rules.solvers import (
    bangkok_duel,
    bangkok_plans,
    bangkok_shipped,
    sunshine_duel,
    sunshine_plans,
    sunshine_shipped,
)
from rules.tournament.standings import Tournament
from s3a.backends.mame.emulator import MameEmulator
from s3a.backends.mame.link import Link
from s3a.backends.start import Setup, launch_of
from s3a.backends.target import Target
from s3a.cli import _options as options
from s3a.device.models import model_named

IO_VECTOR, WRITE = 0x86, 0x12  # EPOC's IoWrite
# The options of a batch, the event that starts a game, and the levels that the games go through.
BATCHES = {
    "bangkok": ({"games": 6}, "game", list(Level)),
    "sunshine": ({"batch": 1, "mode": 0, "games": 7}, "match", COMMON_LEVELS[::-1]),
}


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
def exact() -> None:
    click.echo("Bangkok: chance to lose to perfect play, and to the best reply")
    for end_score in 51, 31:
        perfect = bangkok_duel.perfect(end_score)
        for level in Level:
            player = bangkok_shipped.duel_gains(level, end_score)
            chances = (bangkok_duel.chance_to_lose(player, other) for other in (perfect, None))
            click.echo(f"  to {end_score} {level.name:<7}" + "".join(f"{c:13.9f}" for c in chances))
    click.echo("Sunshine: chance to lose a round to perfect play; the most of it that one bout")
    click.echo("gives away; and the chance not to be low that the opening bout gives away")
    values, best = sunshine_duel.solve()
    outcome = sunshine_duel.outcomes(values, values)
    players = {level.name: sunshine_shipped.duel_strategy(level) for level in COMMON_LEVELS}
    players |= {"perfect": best, "not low": sunshine_duel.perfect_bout(sunshine_duel.NOT_LOW)}
    for name, strategy in players.items():
        first, second = sunshine_duel.given_away(strategy, sunshine_duel.NOT_LOW)[:, 0]
        click.echo(
            f"  {name:<8}{sunshine_duel.chance_to_lose(strategy, best):10.6f}"
            f"{sunshine_duel.given_away(strategy, outcome).max():10.6f}"
            f"   first {first:.4f}, second {second:.4f}"
        )
    click.echo(f"  of two perfect players, the first loses the round with {1 - values[0]:.9f}")


@main.command()
@click.option("--games", default=1_000_000, show_default=True)
@click.option("--rounds", default=200_000, show_default=True)
@click.option("--seed", default=1, show_default=True)
def tournaments(games: int, rounds: int, seed: int) -> None:
    entries = [("bangkok", Level.MASTER, players, games) for players in (3, 4, 5)]
    for level in Level.MASTER, Level.GOOD:
        entries += [("sunshine", level, players, rounds) for players in (2, 4, 8)]
    for game, level, players, count in entries:
        tournament = Tournament(game, [level] + [Level(level - 1)] * (players - 1), seed)
        list(tournament.play(count))
        least, most = tournament.intervals[0]
        click.echo(
            f"{game:<9}one {level.name:<7}of {players}: {tournament.shares[0]:.3%} "
            f"({least:.3%} to {most:.3%}); an even share is {1 / players:.3%}"
        )


@main.command()
def solving() -> None:
    for solver in bangkok_plans, sunshine_plans:
        start = time.process_time()
        solver.tables()
        click.echo(f"{solver.__name__}: {time.process_time() - start:.1f} s")


@main.command()
@click.option("--machine", default="psion3a", show_default=True)
@options.roms
def deciding(machine: str, roms: Path | None) -> None:
    """From the logging of a roll to that of the move, in the shipped build: an upper bound.

    The first decision also loads its procedures into the cache.
    """
    for game, (batch, opening, levels) in BATCHES.items():
        setup = Setup("mame", model_named(machine), {"seed": 1} | batch, {}, timeout=600, roms=roms)
        events = timed_events(game, setup)
        seconds = defaultdict(list)
        number = -1
        for (start, event), (end, _) in pairwise(events):
            number += event.startswith(opening)
            if event.startswith("roll"):
                seconds[levels[number % len(levels)]].append(end - start)
        for level, taken in sorted(seconds.items()):
            click.echo(
                f"{game:<9}{level.name:<7}{len(taken):4} rolls: "
                f"first {taken[0]:.3f} s, then mean {mean(taken[1:]):.3f} s, "
                f"longest {max(taken[1:]):.3f} s"
            )


def timed_events(game: str, setup: Setup) -> list[tuple[float, str]]:
    """Have MAME report the writes to the log as well, and keep those from the back end."""
    events = []
    ask = Link.ask

    def ask_with_writes(link: Link, verb: str, *arguments: int | bytes) -> str:
        if verb == "trace" and arguments[0] == IO_VECTOR:
            arguments = IO_VECTOR, bytes(arguments[1]) + bytes([WRITE])
        answer = ask(link, verb, *arguments)
        if verb != "run":
            return answer
        words = answer.split()
        for record in words[3:]:
            microseconds, _, _, vector, ax, *_, at_cx, _ = record.split(",")
            if (int(vector), int(ax) >> 8) == (IO_VECTOR, WRITE):
                events.append((int(microseconds) / 1e6, bytes.fromhex(at_cx).decode("cp850")))
                words.remove(record)
        return " ".join(words)

    launch = launch_of(Target(game), setup)
    with patch.object(Link, "ask", ask_with_writes), MameEmulator(launch):
        return events


if __name__ == "__main__":
    main()
