"""The numbers of OPL errors that scripts treat in a way of their own."""

EXCEPTION = 127
"""Stands for any Python exception; `errors.raised` says which."""
UNREACHABLE = 126
OVERFLOW = -6
DIVIDE_BY_ZERO = -8
NO_MEMORY = -10
SUBSCRIPT = -111
STRING_TOO_LONG = -112
