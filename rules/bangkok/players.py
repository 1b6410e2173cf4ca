"""The computer players. Keeping the highest dice is always best, so a move is just a count.

A plan ranks the places that a move can lead to. Pub and Good have one each; Master picks one by
the scores. The player of 1994 needs none.
"""

from opl_export.portable import OnDisk
from rules.bangkok.game import Game
from rules.bangkok.places import AIMS, HIGHEST_AIM, MOST_TO_GO, STRIDE
from rules.bangkok.turn import TARGET, Handful, Turn
from rules.levels import Level
from rules.tables import load

_TABLES = load("bangkok")
_PLANS: OnDisk[bytes] = OnDisk(_TABLES["plans"])
_MAPS: OnDisk[bytes] = OnDisk(_TABLES["maps"])
_REACH: OnDisk[int] = OnDisk(_TABLES["reach"])
_SHIFTS = tuple(HIGHEST_AIM - total for total in AIMS)


def choose(level: Level, game: Game) -> int:
    """How many of `game.turn.ranked()` to keep."""
    if level == Level.OF_1994:
        return _count_of_1994(game.turn.ranked())
    ranks = _PLANS[plan_of(level, game)]
    best = top = 0
    for count, place in enumerate(_places(game.turn), 1):
        rank = ranks[place]
        if rank >= top:
            best = count
            top = rank
    return best


def _count_of_1994(faces: Handful) -> int:
    """The highest die, then every six, and also a five while fewer than three dice are in play."""
    count = 1
    while count < len(faces) and faces[count] >= (5 if len(faces) - count < 3 else 6):
        count += 1
    return count


def plan_of(level: Level, game: Game) -> int:
    """All that the scores do to a choice."""
    if level != Level.MASTER:
        return level
    last = game.end_score - 1
    mine = theirs = min(last, MOST_TO_GO - 1)
    for seat, score in enumerate(game.scores):
        if seat == game.seat:
            mine = min(mine, last - score)
        else:
            theirs = min(theirs, last - score)
    if game.players > 2:
        mine += MOST_TO_GO
    plans = _MAPS[mine]
    return plans[theirs]


def aim(game: Game, count: int) -> int:
    """The total nearest 30 that keeping `count` has the best odds of; 0 if there is none."""
    places = _places(game.turn)
    chosen = places[count - 1]
    for shift in _SHIFTS:
        chance = _REACH[chosen + shift]
        for place in places:
            if place != chosen and _REACH[place + shift] >= chance:
                break
        else:
            return int(HIGHEST_AIM - shift)
    return 0


def odds(game: Game, total: int = TARGET) -> Handful:
    """In thousandths, the best chance of `total` (one of AIMS) or more, by dice kept from one."""
    return [int(_REACH[place + HIGHEST_AIM - total]) for place in _places(game.turn)]


def _places(turn: Turn) -> Handful:
    """Where keeping one die, two dice and so on leads."""
    places = turn.ranked()
    place = sum(turn.faces)
    for at in range(len(places) - 1, -1, -1):
        face = places[at]
        places[at] = place
        place += STRIDE - face
    return places
