"""The default of an argument for which None is a value like any other."""


class Missing:
    pass


MISSING = Missing()
