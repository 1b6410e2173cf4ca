"""The built-in names of a script that are not the compiler's own."""
# ruff: noqa: F401

from opl_export.stdlib.runtime.dicts import Dict as dict
from opl_export.stdlib.runtime.files import open
from opl_export.stdlib.runtime.functions import (
    abs,
    all,
    any,
    ascii,
    bin,
    divmod,
    enumerate,
    filter,
    format,
    hex,
    map,
    max,
    min,
    oct,
    pow,
    reversed,
    round,
    sorted,
    sum,
    zip,
)
from opl_export.stdlib.runtime.lists import List as list
from opl_export.stdlib.runtime.printing import print
from opl_export.stdlib.runtime.ranges import Range as range
from opl_export.stdlib.runtime.sets import FrozenSet as frozenset
from opl_export.stdlib.runtime.sets import Set as set
