"""How the players' tables number the places that a move can lead to."""

from rules.bangkok.turn import TARGET

AIMS = sorted(range(35, 23, -1), key=lambda total: abs(total - TARGET))
"""The totals that the hint has odds for, the nearest to the target first."""
HIGHEST_AIM = max(AIMS)

MOST_TO_GO = 99
"""The maps reach so many points from the end. A player who is further off counts as that far."""

STRIDE = 43
"""A place is STRIDE * dice left + sum kept. Its odds are at place + HIGHEST_AIM - total, and the
stride is wide enough to keep those of different dice left apart."""
