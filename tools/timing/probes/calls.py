"""Calls, with the cache and without; GLOBALs; modules; the heap."""

from collections.abc import Iterator
from random import Random
from string import ascii_lowercase

from opl_export.language.keywords import RESERVED
from opl_export.translator import translate
from tools.timing.probes.sheet import Sheet


def sheets(random: Random) -> Iterator[Sheet]:
    yield from (_frames(), _globals(random), _heap(random), _growth(False), _growth(True))
    for cache in 0, 3000, 8000, 20000:
        yield _loading(random, cache)


def _names(random: Random, count: int) -> list[str]:
    """Searches by name are quicker or slower with how alike the names are."""
    names: dict[str, None] = {}
    while len(names) < count:
        name = "".join(random.choices(ascii_lowercase, k=random.choice([4, 5, 6, 7, 7, 7])))
        if name.upper() not in RESERVED:
            names[name] = None
    return list(names)


def _padded(name: str, size: int) -> str:
    """About `size` bytes of code, of which none runs."""
    return f"PROC {name}:\nLOCAL a%\nRETURN\n" + "a%=a%+1\n" * (size // 10) + "ENDP\n"


def _frames() -> Sheet:
    procedures = {
        "none:": "", "one:(a%)": "", "four:(a%,b&,c,d%)": "", "text:(a$)": "",
        "int%:": "RETURN 1", "long&:": "RETURN &1", "real:": "RETURN 1.0", "str$:": 'RETURN "a"',
        "no%:": "", "small:": "LOCAL a%(20)", "large:": "LOCAL a%(700)", "line:": "LOCAL a$(255)",
        "many:": "LOCAL a$(2),b$(2),c$(2),d%(2),e%(2),f%(2)",
        "calls:": "RETURN\nnone: :small: :large: :line: :many: :int%: :long&: :real: :str$:",
        "owner:": "GLOBAL first%,second%,third%,fourth%,fifth%,sixth%",
    }  # fmt: skip
    sheet = Sheet(
        "frames", "LOCAL a%,b&,c", "".join(f"PROC {h}\n{b}\nENDP\n" for h, b in procedures.items())
    )
    calls = [head.replace("a$", '"abc"').replace("d%", "a%") for head in procedures]
    calls += ['@("none"):', '@("one"):(a%)']
    for call in calls:
        sheet.time(call, 6)
    sheet.time("CACHE 2000,2000")
    for call in calls:
        sheet.repeat(call, times=15)
    sheet.repeat("CACHE OFF :CACHE ON", "CACHE ON", "CACHETIDY")
    return sheet


def _globals(random: Random) -> Sheet:
    names = [f"{name}%" for name in _names(random, 80)]
    rows = [",".join(names[at : at + 20]) for at in range(0, 80, 20)]
    sheet = Sheet("globals", "\n".join(f"GLOBAL {row}" for row in rows))
    sheet.do("CACHE 9000,9000")
    for number in range(16):
        used = random.sample(names[: random.choice([12, 30, 80])], random.choice([1, 2, 5, 10]))
        sheet.procedures += f"PROC use{number}:\nRETURN\n{used[0]}={'+'.join(used)}\nENDP\n"
        sheet.procedures += (
            f"PROC down{number}:(depth%)\nLOCAL n%\n"
            f"IF depth% :RETURN down{number}:(depth%-1) :ENDIF\n"
            f"DO :use{number}: :n%=n%+1 :UNTIL n%=40\nENDP\n"
        )
        sheet.do(f"down{number}:(0)")
        sheet.time(f"use{number}:", 30)
        sheet.time(f"down{number}:({random.randrange(3, 16)})")
    return sheet


def _loading(random: Random, cache: int) -> Sheet:
    sheet, names = Sheet(f"cache of {cache}"), _names(random, 240)
    texts = [_padded(name, min(int(random.lognormvariate(4.8, 1)), 2500)) for name in names]
    sheet.procedures = "".join(texts[:100])
    for module, part in ("TWO", texts[100:200]), ("THREE", texts[200:]):
        sheet.files[f"OPO/{module}.OPO"] = translate("".join(part), file=module).data
    sheet.do("FREEALLOC ALLOC(36000)")  # so that the heap need not grow
    for statement in 'LOADM "THREE"', 'UNLOADM "THREE"', 'LOADM "TWO"', 'LOADM "THREE"':
        sheet.time(statement)
    if cache:
        sheet.time(f"CACHE {cache},{cache}")
    for count in 1, 1, 2, 2, 3, 5, 8, 12, 16, 20, 25, 30, 40, 50, 60:
        chosen = random.sample(names[: random.choice([60, 100, 240])], count)
        for _ in range(2):
            sheet.time("\n".join(f"{name}:" for name in chosen), 1 + 12 // count)
        if cache and count in (16, 60):
            sheet.time("CACHETIDY")
    return sheet


def _heap(random: Random) -> Sheet:
    sheet = Sheet("heap", "LOCAL p%(400),a%,b%", "PROC none:\nENDP\nPROC wide:\nLOCAL a%(60)\nENDP")
    sheet.do("CACHE 2000,2000 :none: :wide: :FREEALLOC ALLOC(40000)")
    for count in 10, 100, 400:
        sheet.do("a%=0")
        sheet.time("a%=a%+1 :p%(a%)=ALLOC(8+(a%*7 AND 15))", count)
        sheet.do("a%=-1")
        sheet.time("a%=a%+2 :FREEALLOC p%(a%)", count // 2)
        sheet.repeat("FREEALLOC ALLOC(4)", "FREEALLOC ALLOC(100)", "none:", "wide:", times=6)
        sheet.repeat("a%=ALLOC(30)", "LENALLOC(a%)", times=2)
        sheet.do("b%=ALLOC(40)")
        sheet.repeat("b%=REALLOC(b%,80) :b%=REALLOC(b%,40)", times=4)
        sheet.repeat("b%=ADJUSTALLOC(b%,0,8) :b%=ADJUSTALLOC(b%,0,-8)", times=4)
        for size in 40, random.randrange(500, 1500):
            sheet.do(f"b%=ALLOC({size}) :ALLOC({size})")
            sheet.time(f"b%=REALLOC(b%,{size + 60})")
            sheet.time("b%=ADJUSTALLOC(b%,0,-8)", 3)
        sheet.do("a%=0")
        sheet.time("a%=a%+2 :FREEALLOC p%(a%)", count // 2)
    return sheet


def _growth(is_application: bool) -> Sheet:
    sheet = Sheet(f"growth {is_application:d}", is_application=is_application)
    sheet.do("DEFAULTWIN 1" * is_application)
    for size, times in (200, 40), (3000, 2), (40, 200), (9000, 1):
        sheet.time(f"ALLOC({size})", times)
    return sheet
