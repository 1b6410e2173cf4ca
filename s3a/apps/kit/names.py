"""Players' names."""

from typing import Annotated

from s3a import Capacity

NAME_LETTERS = 8

Name = Annotated[str, Capacity(NAME_LETTERS)]


def distinct(name: Name, taken: list[Name]) -> Name:
    """The name itself if it is free, or else "Anna2", "Anna3" and so on."""
    free = name
    number = 1
    while free in taken:
        number += 1
        free = f"{name[: NAME_LETTERS - 1]}{number}"
    return free
