"""The standings, the knock-out tree and the statistics."""

from rules.sunshine.match import GameMode
from rules.sunshine.table import NOBODY, SEATS
from s3a import Align, Shade, Style
from s3a.apps.sunshine import sprites
from s3a.apps.sunshine.game import ALL_HUMANS, TALLIES, Game, Tally
from s3a.apps.sunshine.screen import BOTTOM, ROOM, TOP
from s3a.apps.sunshine.words import Label

SLOT_HEIGHT = 14


def signed(points: int) -> str:
    return f"+{points}" if points > 0 else str(points)


def stage(game: Game) -> str:
    """How far the match has come."""
    match = game.match
    screen = game.screen
    if match.is_over or match.entered < match.players:
        return ""
    if match.played >= match.rounds:
        return screen.label(Label.PLAY_OFF)
    if match.mode == GameMode.LAST:
        return f"{screen.label(Label.ROUND)} {match.players - match.left + 1}/{match.players - 1}"
    name = Label.ROUND
    if match.is_knock_out:
        name = Label.QUARTER_FINAL if match.node > 3 else Label.SEMI_FINAL
        if match.node == 1:
            name = Label.FINAL
        if match.rounds == 1:
            return screen.label(name)
    return f"{screen.label(name)} {match.played + 1}/{match.rounds}"


def leader(ranks: list[int]) -> int:
    """The one player who stands best, or NOBODY."""
    best = NOBODY  # `count` and `index` would each be one more procedure to load
    for player, rank in enumerate(ranks):
        if rank == 1:
            if best != NOBODY:
                return NOBODY
            best = player
    return best


def draw_results(game: Game, keys: str) -> None:
    """`keys` says which key the screen waits for, unless the presenter does."""
    if game.match.is_knock_out:
        draw_tree(game, keys)
    else:
        draw_standings(game, keys)


def draw_standings(game: Game, keys: str) -> None:
    psion = game.psion
    screen = game.screen
    match = game.match
    screen.frame(screen.label(Label.STANDINGS), keys)
    ranks = match.ranks()
    best = leader(ranks)
    taken = [0] * SEATS  # rows, by rank: equals follow one another
    x = screen.left
    top = TOP
    width = 240
    if screen.wide:
        width = 300
        psion.fill(x + width, TOP, 1, ROOM)
        draw_trophy(game, best, x + width + 22, TOP + 14, x + width + 46, TOP + 88)
    elif match.players <= 4:
        top += 60
        draw_trophy(game, best, 40, TOP + 2, 150, TOP + 26)
    column = width // 7
    last = x + width - 5 - column  # where the points begin
    minus = last - column - 6
    plus = minus - column
    lost = plus - column
    psion.fill(x, top, width, 11, Shade.GREY)
    psion.font(screen.small)
    psion.text_box(lost - column, top + 8, 2 * column, screen.label(Label.LOST), Align.RIGHT)
    psion.text_box(plus, top + 8, column, "+", Align.RIGHT)
    psion.text_box(minus, top + 8, column, "-", Align.RIGHT)
    psion.text_box(last - 6, top + 8, column + 6, screen.label(Label.POINTS), Align.RIGHT)
    psion.font(screen.large)
    pitch = (BOTTOM - top - 11) // match.players
    for player, rank in enumerate(ranks):
        y = top + 11 + (rank - 1 + taken[rank - 1]) * pitch
        taken[rank - 1] += 1
        seat = match.table.seats[player]
        standing = match.standings[player]
        if standing.place > 0 and not match.is_over:
            psion.fill(x, y, width, pitch, Shade.GREY)
        else:
            psion.line(x, y, x + width, y, Shade.GREY)
        y += pitch // 2 + 4
        psion.text_box(x + 5, y, lost + column - x - 17, f"{rank}. {game.name(player)}")
        psion.text_box(lost + column - 12, y, 12, str(standing.losses), Align.RIGHT)
        if match.mode == GameMode.POINTS and not standing.took_part:  # those are older scores
            fate = screen.label(Label.OUT if standing.place > 1 else Label.THROUGH)
            psion.text_box(plus, y, last + column - plus, fate, Align.RIGHT)
            continue
        psion.text_box(plus, y, column, str(seat.plus), Align.RIGHT)
        psion.text_box(minus, y, column, str(seat.minus), Align.RIGHT)
        psion.text_box(last, y, column, signed(seat.plus - seat.minus), Align.RIGHT)


def draw_trophy(game: Game, best: int, x: int, y: int, text_x: int, text_y: int) -> None:
    psion = game.psion
    screen = game.screen
    screen.blit(sprites.TROPHY, x, y)
    psion.font(screen.large)
    title = screen.label(Label.WINNER if game.match.is_over else Label.LEADER)
    psion.text(text_x, text_y, title, align=Align.CENTRE)
    psion.font(screen.large, Style.BOLD)
    name = screen.label(Label.SEVERAL) if best == NOBODY else game.name(best)
    psion.text(text_x, text_y + 16, name, align=Align.CENTRE)


def stage_width(game: Game) -> int:
    leaves = game.match.leaves
    return (game.screen.width - game.screen.left) // (4 if leaves == 8 else leaves // 2 + 1)


def node_x(game: Game, node: int) -> int:
    x = game.screen.left
    while node < game.match.leaves:
        node *= 2
        x += stage_width(game)
    return x


def node_y(node: int) -> int:
    """The middle of a node of the tree."""
    first = 8 if node > 7 else 4 if node > 3 else 2 if node > 1 else 1
    return TOP + (2 * (node - first) + 1) * ROOM // (2 * first)


def draw_tree(game: Game, keys: str) -> None:
    psion = game.psion
    screen = game.screen
    match = game.match
    screen.frame(stage(game) or screen.label(Label.NORMAL + match.mode), keys)
    width = stage_width(game)
    screen.blit(sprites.TROPHY, screen.width - width // 2 - 24, TOP + 10)
    for node in range(2, 2 * match.leaves):
        if node % 2 == 0:
            x = node_x(game, node) + width
            upper = node_y(node)
            lower = node_y(node + 1)
            psion.fill(x - 4, upper, 4, 1)
            psion.fill(x - 4, lower, 4, 1)
            psion.fill(x - 1, upper, 1, lower - upper)
            psion.fill(x, (upper + lower) // 2 + (SLOT_HEIGHT if node == 2 else 0), 3, 1)
    for node in range(1, 2 * match.leaves):
        lit = node // 2 == match.node and match.entered == match.players and not match.is_over
        draw_node(game, node, match.tree[node], lit)


def draw_node(game: Game, node: int, player: int, lit: bool) -> None:
    psion = game.psion
    screen = game.screen
    match = game.match
    x = node_x(game, node) + 2
    y = node_y(node) - SLOT_HEIGHT // 2 + (SLOT_HEIGHT if node == 1 else 0)
    width = stage_width(game) - 6
    text = ""
    out = False
    if player != NOBODY:
        text = game.name(player)
        out = match.tree[node // 2] not in (NOBODY, player)
    elif node % 2 == 1 and node >= 2 * match.players:
        text = screen.label(Label.BYE)
        out = True
    psion.font(screen.body)
    screen.button(x, y, width, text, Shade.GREY if out else Shade.WHITE)
    if lit:
        screen.press(x, y, width)


def draw_statistics(game: Game, all_matches: bool) -> None:
    psion = game.psion
    screen = game.screen
    period = screen.label(Label.ALL_MATCHES if all_matches else Label.THIS_MATCH)
    screen.frame(screen.label(Label.STATISTICS), period)
    first = ALL_HUMANS if all_matches else 0
    columns = 2 if all_matches else game.match.players
    x = screen.left + (84 if screen.wide else 64)
    width = (screen.width - x) // columns
    psion.fill(screen.left, TOP, screen.width - screen.left, 12, Shade.GREY)
    psion.font(screen.small)
    for column in range(columns):
        name = screen.label(Label.HUMANS + column) if all_matches else game.name(column)
        while psion.text_width(name) > width - 3:
            # A last digit stays, to tell Player 1 from Player 2.
            name = name[:-2] + name[-1] if name[-1] in "0123456789" else name[:-1]
        psion.text(x + column * width + width // 2, TOP + 9, name, align=Align.CENTRE)
        psion.line(x + column * width, TOP + 12, x + column * width, BOTTOM, Shade.GREY)
    psion.font(screen.body)
    for row in range(9):
        tally = 5 - row if row <= 5 else row
        if tally == Tally.ROUNDS_LOST and all_matches:
            tally = Tally.MATCHES_WON
        y = TOP + 12 * row + 22
        psion.text_box(screen.left + 4, y, x - screen.left - 4, screen.label(Label.NUMBER + tally))
        rule = Shade.BLACK if row == Tally.HIGH else Shade.GREY
        psion.line(x, y - 10, screen.width, y - 10, rule)
        for column in range(columns):
            count = game.tallies[(first + column) * TALLIES + tally]
            if count > 0:
                psion.text(x + column * width + width // 2, y, str(count), align=Align.CENTRE)
