"""Every keyword of Series 3a OPL: what it takes, what it gives, and its QCode.

A signature has one letter for each argument:

    i l f s   an integer, long, float or string value
    a         an address: any number, taken as 16 bits without a sign
    I L X     the address of an integer, long or any variable, or `#` and an address
    W         the address in an integer array, or `#` and an address
    % & . $   a reference to an integer, long, float or string variable
    F S       a reference to a whole float or string array
    V         a reference to any variable
    N         a string or, in its place, an address

The arguments may stop at a `|`, or at a `?` if the statement ends there.
"""

from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple


class Type(IntEnum):
    """OPL's types, numbered as QCode numbers them. Each number converts to a wider one."""

    INT = 0
    LONG = 1
    FLOAT = 2
    STRING = 3


INT, LONG, FLOAT, STRING = Type
SUFFIXES = {INT: "%", LONG: "&", FLOAT: "", STRING: "$"}
"""What the name of a variable or a procedure ends in."""
CALL_FUNCTION = 0x57
LONGEST_LIST = 127


class Keyword(NamedTuple):
    name: str
    signature: str
    codes: Mapping[int, bytes]
    """The QCode that follows the arguments, for each number of them that is allowed."""
    result: Type | None = None
    """What a function gives. A command gives nothing."""
    switches: Mapping[str, bytes] = {}
    """The QCode of the forms with ON or OFF."""
    after_on: bool = False
    """Whether the arguments follow ON, rather than stand in its place."""


def _count(signature: str) -> int:
    return len(signature) - signature.count("|") - signature.count("?")


def _plain(name: str, code: str, signature: str = "") -> Keyword:
    return Keyword(name, signature, {len(signature): bytes.fromhex(code)})


def _varied(
    name: str,
    code: str,
    signature: str,
    marks: Mapping[int, int],
    switches: Mapping[str, int] = {},
    after_on: bool = False,
) -> Keyword:
    """A command whose opcode is followed by a byte that tells its forms apart."""
    opcode = bytes.fromhex(code)
    codes = {count: opcode + bytes([mark]) for count, mark in marks.items()}
    words = {word: opcode + bytes([mark]) for word, mark in switches.items()}
    return Keyword(name, signature, codes, None, words, after_on)


def _function(name: str, code: int, result: Type, signature: str = "") -> Keyword:
    """A function. If its last arguments may be left out, their number follows the opcode."""
    opcode, most = bytes([CALL_FUNCTION, code]), _count(signature)
    if "|" not in signature:
        return Keyword(name, signature, {most: opcode}, result)
    return Keyword(name, signature, {n: opcode + bytes([n]) for n in range(1, most + 1)}, result)


def _statistic(name: str, code: int) -> Keyword:
    """A function of a list. With the count 0, it takes an array and a length instead."""
    codes = {n: bytes([CALL_FUNCTION, code, n]) for n in range(LONGEST_LIST + 1)}
    return Keyword(name, "|".join("f" * LONGEST_LIST), codes, FLOAT)


def _by_name(*keywords: Keyword) -> dict[str, Keyword]:
    return {keyword.name.upper(): keyword for keyword in keywords}


_ON_OFF = {"OFF": 0, "ON": 1}

COMMANDS = _by_name(
    _plain("APPEND", "9d"),
    _varied("APPENDSPRITE", "ff07", "iS|ii", {2: 0, 4: 1}),
    _plain("AT", "9e", "ii"),
    _plain("BACK", "9f"),
    _plain("BEEP", "a0", "ii"),
    _varied("BUSY", "f0", "s|i|i", {1: 1, 2: 2, 3: 3}, {"OFF": 0}),
    _varied("CACHE", "ff0e", "i|i", {2: 2}, _ON_OFF),
    _plain("CACHEHDR", "ff15", "i"),
    _plain("CACHEREC", "ff16", "ii"),
    _plain("CACHETIDY", "ff13"),
    _varied("CHANGESPRITE", "ff09", "iiS|ii", {3: 0, 5: 1}),
    _plain("CLOSE", "a1"),
    _plain("CLOSESPRITE", "ff0b", "i"),
    _plain("CLS", "a2"),
    _plain("COMPRESS", "a3", "ss"),
    _plain("COPY", "a4", "ss"),
    _varied("CURSOR", "a6", "i|i|i|i|i", {1: 2, 4: 3, 5: 4}, _ON_OFF),
    _varied("dBUTTONS", "ed0a", "si|si|si", {2: 1, 4: 2, 6: 3}),
    _plain("dCHOICE", "ed01", "%ss"),
    _plain("dDATE", "ed05", "&sll"),
    _varied("dEDIT", "ed", "$s|i", {2: 6, 3: 7}),
    _plain("DEFAULTWIN", "ff01", "i"),
    _plain("DELETE", "a7", "s"),
    _plain("dFILE", "ed09", "$si"),
    _plain("dFLOAT", "ed03", ".sff"),
    _varied("DIAMINIT", "ff02", "?i" + "|s" * 126, {n: n for n in range(LONGEST_LIST + 1)}),
    _plain("DIAMPOS", "ff03", "i"),
    _varied("dINIT", "ec", "?s", {0: 0, 1: 1}),
    _plain("dLONG", "ed02", "&sll"),
    _plain("dPOSITION", "ed0b", "ii"),
    _plain("DRAWSPRITE", "ff08", "ii"),
    _varied("dTEXT", "ed00", "ss?i", {2: 0, 3: 1}),
    _plain("dTIME", "ed04", "&sill"),
    _plain("dXINPUT", "ed08", "$s"),
    _plain("ERASE", "a8"),
    _varied("ESCAPE", "a9", "", {}, _ON_OFF),
    _plain("FIRST", "aa"),
    _plain("FONT", "ff04", "ii"),
    _plain("FREEALLOC", "ff0c", "i"),
    _plain("gAT", "d2", "ii"),
    _varied("gBORDER", "f4", "i|i|i", {1: 1, 3: 3}),
    _plain("gBOX", "db", "ii"),
    _plain("gBUTTON", "ff0f", "siiii"),
    _varied("gCLOCK", "f5", "|i|i|s|i|i", {n: n + 1 for n in range(6)}, _ON_OFF, after_on=True),
    _plain("gCLOSE", "c6", "i"),
    _plain("gCLS", "d1"),
    _plain("gCOPY", "e1", "iiiiii"),
    _plain("gDRAWOBJECT", "ff11", "iiii"),
    _plain("GETEVENT", "e4", "W"),
    _plain("gFILL", "df", "iii"),
    _plain("gFONT", "ca", "i"),
    _plain("gGMODE", "cc", "i"),
    _plain("gGREY", "ff00", "i"),
    _plain("gINFO", "d0", "W"),
    _plain("gINVERT", "f2", "ii"),
    _varied("gIPRINT", "fc", "s|i", {1: 0, 2: 1}),
    _plain("gLINEBY", "da", "ii"),
    _plain("gLINETO", "e5", "ii"),
    _plain("gMOVE", "d3", "ii"),
    _plain("gORDER", "cf", "ii"),
    _plain("gPATT", "e0", "iiii"),
    _plain("gPEEKLINE", "e6", "iiiWi"),
    _plain("gPOLY", "de", "W"),
    _varied("gPRINTB", "d9", "si|i|i|i|i", {n: n - 1 for n in range(2, 7)}),
    _varied("gSAVEBIT", "c5", "s|ii", {1: 0, 3: 1}),
    _varied("gSCROLL", "e2", "i|i|i|i|i|i", {2: 2, 6: 6}),
    _varied("gSETWIN", "c8", "i|i|i|i", {2: 2, 4: 4}),
    _plain("gSTYLE", "ce", "i"),
    _plain("gTMODE", "cd", "i"),
    _plain("gUNLOADFONT", "cb", "i"),
    _varied("gUPDATE", "e3", "", {0: 0xFF}, _ON_OFF),
    _plain("gUSE", "c7", "i"),
    _varied("gVISIBLE", "c9", "", {}, _ON_OFF),
    _varied("gXBORDER", "ff10", "i|i|i|i", {2: 2, 4: 4}),
    _plain("gXPRINT", "f3", "si"),
    _plain("IOSIGNAL", "b7"),
    _plain("IOWAITSTAT", "e8", "I"),
    _plain("IOYIELD", "e9"),
    _plain("LAST", "ac"),
    _plain("LCLOSE", "ad"),
    _plain("LINKLIB", "ff0d", "i"),
    _plain("LOADM", "ae", "s"),
    _varied("LOCK", "f1", "", {}, _ON_OFF),
    _plain("LOPEN", "af", "s"),
    _varied("mCARD", "eb", "ssi" + "|si" * 7, {2 * n + 1: n for n in range(1, 9)}),
    _plain("mINIT", "ea"),
    _plain("MKDIR", "f8", "s"),
    _plain("NEXT", "b0"),
    _plain("ODBINFO", "ff12", "W"),
    Keyword("OFF", "?i", {0: b"\xb2", 1: b"\xb3"}),
    _plain("PAUSE", "b5", "i"),
    _plain("POKE$", "9b", "as"),
    _plain("POKEB", "9c", "ai"),
    _plain("POKEF", "9a", "af"),
    _plain("POKEL", "99", "al"),
    _plain("POKEW", "98", "ai"),
    _plain("POSITION", "b6", "i"),
    _plain("POSSPRITE", "ff0a", "ii"),
    _plain("RAISE", "b8", "i"),
    _plain("RANDOMIZE", "b9", "l"),
    _plain("RENAME", "ba", "ss"),
    _plain("RMDIR", "f9", "s"),
    Keyword("SCREEN", "i|i|i|i", {2: b"\xc3", 4: b"\xe7"}),
    _plain("SCREENINFO", "ff14", "W"),
    _plain("SECSTODATE", "fb", "lIIIIIII"),
    _plain("SETNAME", "ee", "s"),
    _plain("SETPATH", "fa", "s"),
    _varied("STATUSWIN", "ef", "|i", {0: 1, 1: 2}, _ON_OFF, after_on=True),
    _plain("STOP", "bb"),
    _plain("STYLE", "ff05", "i"),
    _plain("UNLOADM", "c1", "s"),
    _plain("UPDATE", "bd"),
    _plain("USESPRITE", "ff06", "i"),
)

FUNCTIONS = _by_name(
    _function("ABS", 0x80, FLOAT, "f"),
    _function("ACOS", 0x81, FLOAT, "f"),
    _function("ADDR", 0x00, INT, "V"),
    _function("ADJUSTALLOC", 0x4D, INT, "iii"),
    _function("ALERT", 0x38, INT, "s|s|s|s|s"),
    _function("ALLOC", 0x4B, INT, "a"),
    _function("ASC", 0x01, INT, "s"),
    _function("ASIN", 0x82, FLOAT, "f"),
    _function("ATAN", 0x83, FLOAT, "f"),
    _function("CALL", 0x02, INT, "i|i|i|i|i|i"),
    _function("CHR$", 0xC0, STRING, "i"),
    _function("CMD$", 0xD6, STRING, "i"),
    _function("COS", 0x84, FLOAT, "f"),
    _function("COUNT", 0x03, INT),
    _function("CREATESPRITE", 0x3B, INT),
    _function("DATETOSECS", 0x45, LONG, "iiiiii"),
    _function("DATIM$", 0xC1, STRING),
    _function("DAY", 0x04, INT),
    _function("DAYNAME$", 0xC2, STRING, "i"),
    _function("DAYS", 0x40, LONG, "iii"),
    _function("DEG", 0x85, FLOAT, "f"),
    _function("DIALOG", 0x37, INT),
    _function("DIR$", 0xC3, STRING, "s"),
    _function("DOW", 0x05, INT, "iii"),
    _function("ENTERSEND", 0x49, INT, "i|i|X|X|X"),
    _function("ENTERSEND0", 0x4A, INT, "i|i|X|X|X"),
    _function("EOF", 0x06, INT),
    _function("ERR", 0x07, INT),
    _function("ERR$", 0xC4, STRING, "i"),
    _function("EVAL", 0x99, FLOAT, "s"),
    _function("EXIST", 0x08, INT, "s"),
    _function("EXP", 0x86, FLOAT, "f"),
    _function("FIND", 0x09, INT, "s"),
    _function("FINDFIELD", 0x54, INT, "siii"),
    _function("FINDLIB", 0x3E, INT, "Is"),
    _function("FIX$", 0xC5, STRING, "fii"),
    _function("FLT", 0x87, FLOAT, "l"),
    Keyword("gCREATE", "iiiii|i", {5: b"\x57\x26", 6: b"\x57\x39"}, INT),
    _function("gCREATEBIT", 0x27, INT, "ii"),
    _function("GEN$", 0xC6, STRING, "fi"),
    _function("GET", 0x0A, INT),
    _function("GET$", 0xC7, STRING),
    _function("GETCMD$", 0xD5, STRING),
    _function("GETLIBH", 0x3F, INT, "i"),
    _function("gHEIGHT", 0x2F, INT),
    _function("gIDENTITY", 0x2B, INT),
    _function("gLOADBIT", 0x28, INT, "s|i|i"),
    _function("gLOADFONT", 0x29, INT, "s"),
    _function("gORIGINX", 0x30, INT),
    _function("gORIGINY", 0x31, INT),
    _function("gPRINTCLIP", 0x33, INT, "si"),
    _function("gRANK", 0x2A, INT),
    _function("gTWIDTH", 0x32, INT, "s"),
    _function("gWIDTH", 0x2E, INT),
    _function("gX", 0x2C, INT),
    _function("gY", 0x2D, INT),
    _function("HEX$", 0xC8, STRING, "l"),
    _function("HOUR", 0x12, INT),
    _function("IABS", 0x41, LONG, "l"),
    _function("INT", 0x42, LONG, "f"),
    _function("INTF", 0x88, FLOAT, "f"),
    _function("IOA", 0x0B, INT, "iiIXX"),
    _function("IOC", 0x4F, INT, "i|i|X|X|X"),
    _function("IOCANCEL", 0x52, INT, "i"),
    _function("IOCLOSE", 0x10, INT, "i"),
    _function("IOOPEN", 0x0D, INT, "INi"),
    _function("IOREAD", 0x0F, INT, "iai"),
    _function("IOSEEK", 0x21, INT, "iiL"),
    _function("IOW", 0x0C, INT, "iiXX"),
    _function("IOWAIT", 0x11, INT),
    _function("IOWRITE", 0x0E, INT, "iai"),
    _function("KEY", 0x13, INT),
    _function("KEY$", 0xC9, STRING),
    _function("KEYA", 0x23, INT, "II"),
    _function("KEYC", 0x24, INT, "I"),
    _function("KMOD", 0x22, INT),
    _function("LEFT$", 0xCA, STRING, "si"),
    _function("LEN", 0x14, INT, "s"),
    _function("LENALLOC", 0x4E, INT, "i"),
    _function("LN", 0x89, FLOAT, "f"),
    _function("LOADLIB", 0x3C, INT, "Isi"),
    _function("LOC", 0x15, INT, "ss"),
    _function("LOG", 0x8A, FLOAT, "f"),
    _function("LOWER$", 0xCB, STRING, "s"),
    _statistic("MAX", 0x93),
    _statistic("MEAN", 0x94),
    Keyword("MENU", "I", {0: b"\x57\x36", 1: b"\x57\x3a"}, INT),
    _function("MID$", 0xCC, STRING, "sii"),
    _statistic("MIN", 0x95),
    _function("MINUTE", 0x16, INT),
    _function("MONTH", 0x17, INT),
    _function("MONTH$", 0xCD, STRING, "i"),
    _function("NEWOBJ", 0x46, INT, "ii"),
    _function("NEWOBJH", 0x47, INT, "ii"),
    _function("NUM$", 0xCE, STRING, "fi"),
    _function("OS", 0x35, INT, "i|i|i"),
    _function("PARSE$", 0xD7, STRING, "ssI"),
    _function("PEEK$", 0xCF, STRING, "a"),
    _function("PEEKB", 0x18, INT, "a"),
    _function("PEEKF", 0x8B, FLOAT, "a"),
    _function("PEEKL", 0x43, LONG, "a"),
    _function("PEEKW", 0x19, INT, "a"),
    _function("PI", 0x8C, FLOAT),
    _function("POS", 0x1A, INT),
    _function("RAD", 0x8D, FLOAT, "f"),
    _function("REALLOC", 0x4C, INT, "ia"),
    _function("RECSIZE", 0x1B, INT),
    _function("REPT$", 0xD0, STRING, "si"),
    _function("RIGHT$", 0xD1, STRING, "si"),
    _function("RND", 0x8E, FLOAT),
    _function("SCI$", 0xD2, STRING, "fii"),
    _function("SECOND", 0x1C, INT),
    _function("SEND", 0x48, INT, "i|i|X|X|X"),
    _function("SIN", 0x8F, FLOAT, "f"),
    _function("SPACE", 0x44, LONG),
    _function("SQR", 0x90, FLOAT, "f"),
    _function("STATWININFO", 0x53, INT, "iI"),
    _statistic("STD", 0x96),
    _statistic("SUM", 0x97),
    _function("TAN", 0x91, FLOAT, "f"),
    _function("TESTEVENT", 0x34, INT),
    _function("UADD", 0x50, INT, "ai"),
    _function("UNLOADLIB", 0x3D, INT, "i"),
    _function("UPPER$", 0xD3, STRING, "s"),
    _function("USR", 0x1D, INT, "aaaaa"),
    _function("USR$", 0xD4, STRING, "aaaaa"),
    _function("USUB", 0x51, INT, "ai"),
    _function("VAL", 0x92, FLOAT, "s"),
    _statistic("VAR", 0x98),
    _function("WEEK", 0x20, INT, "iii"),
    _function("YEAR", 0x1E, INT),
)

STATISTICS = frozenset({"MAX", "MEAN", "MIN", "STD", "SUM", "VAR"})

# Two functions change their opcode with the type of an argument.
ADDR_OF_STRING = b"\x57\x1f"
IOOPEN_BY_ADDRESS = b"\x57\x25"

# Statements with a grammar of their own. The opcode of a typed one is that of its integer form.
OPCODES = {
    "CREATE": 0xA5,
    "EDIT": 0xC2,
    "GOTO": 0xBF,
    "GPRINT": 0xD4,
    "INPUT": 0x94,
    "LPRINT": 0x8C,
    "ONERR": 0xB1,
    "OPEN": 0xB4,
    "OPENR": 0xC4,
    "PRINT": 0x88,
    "RETURN": 0xC0,
    "TRAP": 0xBC,
    "USE": 0xBE,
    "VECTOR": 0xAB,
}

# Words that give a program its shape.
STRUCTURE = frozenset({
    "APP", "BREAK", "CONTINUE", "DO", "ELSE", "ELSEIF", "ENDA", "ENDIF", "ENDP", "ENDV", "ENDWH",
    "EXT", "GLOBAL", "ICON", "IF", "LOCAL", "ON", "PATH", "PROC", "REM", "TYPE", "UNTIL", "WHILE",
})  # fmt: skip

TRAPPABLE = frozenset({
    "APPEND", "BACK", "CACHE", "CLOSE", "COMPRESS", "COPY", "CREATE", "DELETE", "EDIT", "ERASE",
    "FIRST", "GCLOSE", "GCOPY", "GFONT", "GPATT", "GSAVEBIT", "GUNLOADFONT", "GUSE", "INPUT",
    "LAST", "LCLOSE", "LOADM", "LOPEN", "MKDIR", "NEXT", "OPEN", "OPENR", "POSITION", "RENAME",
    "RMDIR", "UNLOADM", "UPDATE", "USE",
})  # fmt: skip

# The opcode of each operator on integers. The other types follow it, in their order.
BINARY_OPERATORS = {
    "<": 0x30, "<=": 0x34, ">": 0x38, ">=": 0x3C, "=": 0x40, "<>": 0x44, "+": 0x48, "-": 0x4C,
    "*": 0x50, "/": 0x54, "**": 0x58, "AND": 0x5C, "OR": 0x60,
}  # fmt: skip
UNARY_OPERATORS = {"NOT": 0x64, "-": 0x68}
PERCENT_OPERATORS = {"<": 0x6C, ">": 0x6D, "+": 0x6E, "-": 0x6F, "*": 0x70, "/": 0x71}
CONVERSIONS = {
    (LONG, INT): 0x78, (FLOAT, INT): 0x79, (FLOAT, LONG): 0x7A,
    (INT, LONG): 0x7B, (INT, FLOAT): 0x7C, (LONG, FLOAT): 0x7D,
}  # fmt: skip
ADDRESS_CONVERSIONS = {LONG: 0x7E, FLOAT: 0x7F}


class Op(IntEnum):
    """The opcodes that belong to no keyword. Those of a family are added to a type."""

    VARIABLE = 0x00  # a family, with the three flags below
    REFERENCE = 0x04
    INDIRECT = 0x08
    ELEMENT = 0x10
    FIELD = 0x20  # a family, with REFERENCE
    CONSTANT = 0x28  # a family
    BYTE_AS_INT = 0x4F
    CALL = 0x53
    BRANCH_IF_FALSE = 0x5B
    BYTE_AS_LONG = 0x5F
    INT_AS_LONG = 0x63
    CALL_BY_NAME = 0x6B
    RETURN_NOTHING = 0x74  # a family
    DROP = 0x80  # a family
    ASSIGN = 0x84  # a family
    PRINT_SPACE = 0x90
    LPRINT_SPACE = 0x91
    PRINT_LINE = 0x92
    LPRINT_LINE = 0x93
    GPRINT_SPACE = 0xD8
    MEMORY = 0xF6
    MEMORY_REFERENCE = 0xF7


RESERVED = frozenset({*COMMANDS, *FUNCTIONS, *OPCODES, *STRUCTURE, "AND", "NOT", "OR"})
"""Every keyword, in capitals. No variable or field can have one of these names."""
