"""What the rules of both games raise."""


class IllegalMove(ValueError):
    """The rules do not allow this now. Nothing has changed."""
