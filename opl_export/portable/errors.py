"""The error that the machine raises."""


class PsionError(Exception):
    """An OPL error, such as -33 for a missing file. `code` is what OPL's ERR gives."""

    def __init__(self, code: int) -> None:
        super().__init__(int(code))
        self.code = int(code)
