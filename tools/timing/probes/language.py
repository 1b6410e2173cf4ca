"""Variables, operators, strings and floats."""

from collections.abc import Iterator
from random import Random

from opl_export.language.keywords import STATISTICS
from tools.timing.probes.sheet import Sheet

_SUFFIXES = "%", "&", "", "$"
_NUMBERS = _SUFFIXES[:3]


def sheets(random: Random) -> Iterator[Sheet]:
    yield from (_variables(), _operators(), _control(), _strings(), _floats(random), _calendar())


def _declared(word: str, *names: str, length: str = "") -> str:
    sizes = {"$": f"({length}{',' * bool(length)}255)"}
    plain = f"({length})" if length else ""
    return f"{word} " + ",".join(f"{n}{s}{sizes.get(s, plain)}" for n in names for s in _SUFFIXES)


_LOCALS = "\n".join([_declared("LOCAL", *"abc"), _declared("LOCAL", "v", length="4"), "LOCAL p%"])


def _variables() -> Sheet:
    """Its probes run in a second procedure, to which the first one's GLOBALs are external."""
    sheet = Sheet(
        "variables", _declared("GLOBAL", "g") + "\n" + _declared("GLOBAL", "w", length="4")
    )
    sheet.do("inner:\nENDP\nPROC inner:\nLOCAL n%", _LOCALS, "p%=ADDR(c$)")
    sheet.time("", 200)
    for s in _SUFFIXES:
        for place in f"b{s}", f"g{s}", f"v{s}(2)", f"w{s}(2)":
            sheet.repeat(f"a{s}={place}", f"{place}=a{s}", f"a%=ADDR({place})")
    sheet.repeat("a%=1", "a%=1000", "a&=1", "a&=1000", "a&=100000", "a=1.5", "a=M1", "M1=a")
    sheet.repeat('a$=""', f'a$="{"x" * 40}"')
    for s, letter in zip(_SUFFIXES, "WLF$", strict=True):
        sheet.repeat(f"POKE{letter} p%,a{s}", f"a{s}=PEEK{letter}(p%)", f"PEEK{letter}(p%)")
    sheet.repeat("POKEB p%,0", "a%=PEEKB(p%)", "a%=UADD(p%,2)", "a%=USUB(p%,2)", "a%=UADD(p%,b%)")
    sheet.do("b&=2 :b=2")
    sheet.repeat("a%=UADD(b&,2)", "a%=UADD(b,2)")
    return sheet


def _operators() -> Sheet:
    sheet = Sheet("operators", _LOCALS)
    for b, c in ("37", "3"), ("1234", "17"):
        sheet.do(f"b%={b} :c%={c} :b&={b}00 :c&={c} :b={b} :c={c}.1")
        for s in _NUMBERS:
            sheet.repeat(*(f"a{s}=b{s}{operator}c{s}" for operator in "+-*/"), times=20)
            sheet.repeat(*(f"a%=b{s}{each}c{s}" for each in ("<", ">=", "=", "<>")), times=20)
            sheet.repeat(f"a{s}=-b{s}", f"a{s}=b{s} AND c{s}", times=20)
            sheet.repeat(f"a{s}=c{s} OR b{s}", f"a{s}=NOT b{s}", f"a{s}=c{s}**2", times=6)
        sheet.repeat("a&=b%", "a=b%", "a=b&", "a%=c&", "a%=c", "a&=b", "a=b+5%", times=20)
        sheet.repeat("a&=INT(b)", "a=FLT(b&)", "a&=IABS(b&)", "a=ABS(b)", "a=INTF(c)", times=20)
    sheet.do("b&=123456789 :c&=100000")
    sheet.repeat("a&=b&/c&")
    sheet.do("b=0")
    sheet.repeat("a=b*c", "a=b/c")
    return sheet


def _control() -> Sheet:
    sheet = Sheet("control", _LOCALS)
    sheet.do("b%=1")
    sheet.repeat(
        "IF a% :ENDIF", "IF b% :ENDIF", "IF b% :ELSE :ENDIF", "IF a& :ENDIF", "IF a :ENDIF"
    )
    sheet.repeat("ONERR OFF", "a%=ERR", "ESCAPE ON", "ESCAPE OFF", "TRAP gUSE 1", "gUSE 1")
    sheet.time("VECTOR b%\nv1,v2\nENDV\nv1::\nv2::", 100)
    sheet.time("ONERR e1\nRAISE -1\ne1::\nONERR OFF", 100)
    sheet.repeat("LOCK ON :LOCK OFF", "LOCK OFF", "RANDOMIZE 5", "a=RND", "a=PI", times=8)
    sheet.repeat("a$=CMD$(1)", "a%=KMOD", times=8)
    sheet.time('a=EVAL("1")', 5)
    sheet.time('a=EVAL("1+2*3-4/5+6")', 5)
    return sheet


def _strings() -> Sheet:
    sheet = Sheet("strings", _LOCALS)
    for length in 1, 12, 60, 120:
        sheet.do(f'b$=REPT$("a",{length}) :c$=REPT$("b",{length // 2 + 1}) :p%=ADDR(v$(1))')
        sheet.repeat(
            "a$=b$", "a$=b$+c$", 'a$=b$+"x"', "a%=LEN(b$)", "a%=ASC(b$)", "a%=b$=c$", "a%=b$<c$",
            "a$=MID$(b$,1,1)", "a$=MID$(b$,2,255)", "a$=LEFT$(b$,1)", "a$=LEFT$(b$,99)",
            "a$=RIGHT$(b$,1)", "a$=RIGHT$(b$,99)", f'a$=REPT$("a",{length})', "a$=UPPER$(b$)",
            "a$=LOWER$(b$)", 'a%=LOC(b$,"x")', "a%=LOC(b$,b$)", 'a%=LOC(b$," seed=")',
            "POKE$ p%,b$", "a$=PEEK$(p%)", "a$=CHR$(65)", "CHR$(65)", times=6,
        )  # fmt: skip
    for number in "0", "7", "42", "-815", "12345", "1234567", "987654321", "3.5", "0.123456789":
        sheet.do(f'b={number} :b$="{number}" :b&=b')
        sheet.repeat("a$=NUM$(b,11)", "a$=GEN$(b,20)", "a$=FIX$(b,2,20)", times=3)
        sheet.repeat("a$=SCI$(b,3,20)", "a=VAL(b$)", "a$=HEX$(b&)", times=3)
    return sheet


def _floats(random: Random) -> Sheet:
    sheet = Sheet("floats", _LOCALS + "\nLOCAL x(12)")
    for _ in range(4):
        sheet.do(f"b={random.uniform(0, 1):.9f} :c={random.uniform(1, 50):.7f}")
        for name in "SIN", "COS", "TAN", "ATAN", "EXP", "LN", "LOG", "SQR", "DEG", "RAD":
            sheet.time(f"a={name}(c) :a={name}(b)")
        for statement in "a=ASIN(b)", "a=ACOS(b)", "a=c**b":
            sheet.time(statement, 2)
        sheet.repeat("a=b+c", "a=b-c", "a=b*c", "a=b/c", times=8)
    for name in "SQR", "SIN", "TAN", "ATAN", "ASIN", "EXP":
        sheet.time(f"a={name}(0.0)", 4)
    sheet.do("DO :p%=p%+1 :x(p%)=p%*1.7 :UNTIL p%=12")
    for name in sorted(STATISTICS):
        for arguments in "b,c", "b,c,b,c,c", "x(),3", "x(),12":
            sheet.time(f"a={name}({arguments})", 10)
    return sheet


def _calendar() -> Sheet:
    sheet = Sheet("calendar", _LOCALS)
    sheet.repeat(
        "YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND", "DATIM$", "DAYNAME$(2)", "MONTH$(4)",
        "DAYS(3,6,1996)", "DOW(3,6,1996)", "WEEK(3,6,1996)", "DATETOSECS(1996,6,3,9,0,0)",
        "SECSTODATE 833792400,a%,a%,a%,a%,a%,a%,a%", times=4,
    )  # fmt: skip
    return sheet
