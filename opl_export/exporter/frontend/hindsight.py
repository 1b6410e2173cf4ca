"""What lowering needs to know at one line, and learns only at a later one.

Lowering goes through the program once, in order. If that teaches it something, it starts again.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field


@dataclass
class Hindsight:
    may_widen: bool = True
    optional: set[Hashable] = field(default_factory=set)
    """The variables, lists and results without an annotation that turn out to take None."""
    sequences: dict[Hashable, type] = field(default_factory=dict)
    """Whether an operand is a list or a tuple, where its pool gave the wrong idea."""
    combined_flags: set[type] = field(default_factory=set)
    """The IntFlag classes whose tables need an entry for each combination of their members."""
    errors: dict[type, int] = field(default_factory=dict)
    """The number of each class that is raised."""
    inspected: dict[tuple[type, ...], int] = field(default_factory=dict)
    """For the handlers that look at their error: how many classes were known at the first."""

    def extent(self) -> int:
        return len(self.optional) + len(self.sequences) + len(self.combined_flags)

    def missed_an_error(self) -> bool:
        raised = list(self.errors)
        return any(
            issubclass(cls, caught)
            for caught, count in self.inspected.items()
            for cls in raised[count:]
        )
