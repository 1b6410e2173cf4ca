"""`bool(...)`, and where a bool is not an int."""


def construct(value: object = False, /) -> bool:
    return not not value  # noqa: SIM208


def __repr__(self: bool) -> str:
    return "True" if self else "False"
