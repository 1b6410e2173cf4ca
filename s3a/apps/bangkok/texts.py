"""The longer texts. They stay on the device's disk."""

from s3a import OnDisk

# A title and ten lines; a bar starts the second column.
_PAGES = (
    """How to play
    Points are bad. The first to reach the
    end score loses, and buys the round.

    Roll six dice, move at least one aside,
    and roll the rest. Go on until all six
    are aside. Their total should be 30:

    Under 30|You take the difference.
    Just 30|Nothing happens.
    Over 30|You play a bonus.""",
    """The bonus
    Say that you made 33, which is 3 over.
    All six dice roll again, and the 3s go
    aside. The rest roll on until no 3 falls.

    Every opponent takes 3 points, and
    3 more for each 3 that you hit.

    If several players reach the end score
    at once, the highest loses. Equals
    share the round.""",
    """Keys
    Left, Right|Point at a die
    Enter|Move it aside
    Delete|Take it back
    Space|Roll the rest
    Tab|Ask Master for a hint
    Menu|New game, sound, statistics
    Help|These pages
    Esc|Save the game and leave

    Any other key hurries the dice along.""",
    """About Bangkok
    A pub game for one to five players.

    After the game that Ralph Nolte wrote
    for the Psion Series 3a in 1994.
    This program, its pictures and its
    sounds are new.

    Written in Python and turned into OPL
    with the s3a toolkit. It is free
    software, under the MIT licence.""",
)
PAGE_COUNT = len(_PAGES)
ABOUT_PAGE = PAGE_COUNT - 1
_LINES = [[line.strip() for line in page.splitlines()] for page in _PAGES]
TITLES = tuple(lines[0] for lines in _LINES)
HALVES = OnDisk("~".join(lines[at : at + 5]) + "~" for lines in _LINES for at in (1, 6))
"""Five lines each, ended by tildes, since every look-up takes time."""

# Both are indexed by Trouble.
TROUBLES = OnDisk(
    (
        "",
        "BANGKOK.SAV is damaged",
        "BANGKOK.SAV cannot be read",
        "A later Bangkok made the save",
        "The disk is full",
        "The disk cannot be written to",
    )
)
CONSEQUENCES = OnDisk(
    (
        "",
        "It was set aside. Starting afresh",
        "You can play, but not save",
        "You can play, but not save",
        "Nothing was saved",
        "Nothing was saved",
    )
)
