"""OPO and OPA files to OPL source that translates to the same QCode.

The passes, in order: reading, which tells statements from random bytes; variables, which declares
what they use; spelling, which writes each as text; and structure, which restores IF, WHILE and DO.
`source` runs them, and checks its result with the translator.
"""

from opl_export.decompiler.source import Decompilation, decompile

__all__ = ["Decompilation", "decompile"]
