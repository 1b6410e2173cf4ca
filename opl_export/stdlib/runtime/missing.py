"""The default of an argument for which None is a value like any other."""

from opl_export.stdlib.primitives import stateless


@stateless
class Missing:
    pass


MISSING = Missing()
