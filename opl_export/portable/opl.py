"""OPL's keywords and variables for exportable Python: `opl.gAT(x, y)`. See docs/opl-module.md.

The keywords come from the table. `opl.pyi` has their types: `python -m tools.type_opl` writes it.
"""

from opl_export.portable.fields import FloatField, IntField, LongField, StrField
from opl_export.portable.keywords import KEYWORDS
from opl_export.portable.variables import (
    FloatArray,
    FloatVar,
    IntArray,
    IntVar,
    LongArray,
    LongVar,
    StrArray,
    StrVar,
)

__all__ = [
    "FloatArray",
    "FloatField",
    "FloatVar",
    "IntArray",
    "IntField",
    "IntVar",
    "LongArray",
    "LongField",
    "LongVar",
    "StrArray",
    "StrField",
    "StrVar",
    *KEYWORDS,
]

globals().update(KEYWORDS)
