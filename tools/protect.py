"""Protects a program against decompilers as tools of the 1990s did: with bytes that never run."""

import random
import re
from dataclasses import replace

from opl_export.language.opo import Module, Procedure
from opl_export.translator import translate

GUARDS = (
    "GOTO skip{n} :{filler} :skip{n}::",
    "IF 0 :{filler} :ENDIF",
    "IF never% :{filler} :ENDIF",
    "IF never%=0 :ELSE :{filler} :ENDIF",
)
_FILLER = re.compile(rb"\x2b.junk#*\x8b\x92", re.DOTALL)
_PLAIN_LINE = re.compile(r"(LPRINT|PRINT|RETURN|\w+[%&$]?=)")


def protected(source: str, seed: int) -> Module:
    """The source, translated with random bytes behind a guard before some of its lines."""
    chance = random.Random(seed)
    lines = []
    for number, line in enumerate(source.splitlines()):
        if _PLAIN_LINE.match(line) and chance.random() < 0.5:
            filler = f'PRINT "junk{"#" * chance.randrange(30)}"'
            lines.append(chance.choice(GUARDS).format(n=number, filler=filler))
        lines += [line, "LOCAL never%"] if line.startswith("PROC ") else [line]

    def filled(procedure: Procedure) -> Procedure:
        code = _FILLER.sub(lambda filler: chance.randbytes(len(filler[0])), procedure.code)
        return replace(procedure, code=code)

    module = translate("\n".join(lines), file="protected").module
    return replace(module, procedures=tuple(map(filled, module.procedures)))
