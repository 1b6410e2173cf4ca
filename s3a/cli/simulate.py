import json
import sys

import click


@click.command()
@click.argument("game", type=click.Choice(["bangkok", "sunshine"], case_sensitive=False))
@click.option(
    "--players",
    default="pub,good,master",
    show_default=True,
    help="A level for each seat: pub, good or master; in Bangkok also 1994.",
)
@click.option(
    "--games",
    type=click.IntRange(1, 10**9),
    default=100_000,
    show_default=True,
    help="Of Sunshine: rounds.",
)
@click.option("--seed", type=click.IntRange(0), default=1, show_default=True, help="For the dice.")
@click.option("--end-score", type=click.IntRange(10, 100), help="Bangkok's; 51 unless given.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(
    game: str, players: str, games: int, seed: int, end_score: int | None, as_json: bool
) -> None:
    """Play a tournament between computer players.

    The first turn goes round the seats. The same seed gives the same result.

    \b
    Example:
      s3a simulate bangkok --players pub,master --games 1000000
    """
    from rules.tournament.standings import Tournament, levels_named

    tournament = Tournament(game, levels_named(players), seed, end_score)
    with click.progressbar(
        length=games, label=game.title(), hidden=not sys.stderr.isatty(), file=sys.stderr
    ) as progress:
        for played in tournament.play(games):
            progress.update(played)
    click.echo(json.dumps(tournament.as_json()) if as_json else tournament)
