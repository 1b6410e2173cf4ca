"""The forms from which `tools.random_python` writes its programs.

A capital between braces is a hole, and `@` is the number of the case. K is a constant, N a small
positive constant, T some statements, R those of a loop and M those of a `case`. Each grammar names
its other holes.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Grammar:
    header: str
    """What all its cases share."""
    case: str
    leaves: Mapping[str, Sequence[str]]
    """For each hole, forms that soon end."""
    forms: Mapping[str, Sequence[str]]
    simple: Sequence[str]
    compound: Sequence[str]
    jumps: Mapping[str, Sequence[str]]
    """What may stand under an `if`, by the hole of the function's body."""
    lengths: Mapping[str, int]
    """The number of statements for each such hole."""
    variables: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """How each is made and traced. START and END hold those that the body names."""
    classes: Mapping[str, str] = field(default_factory=dict)
    """Written if the case names them. Each method marked with `?` is there half of the time."""


def split(forms: str) -> list[str]:
    return re.split(r"; |\n +", forms)
