"""Files, devices, keys, dialogs and sound."""

from collections.abc import Iterator
from random import Random

import numpy as np

from s3a.formats.wve import RATE, Sound, write_wve
from tools.timing.probes.sheet import Sheet

_LOCALS = "LOCAL h%,a%,s%,t%,a&,a,b%(2100),w%(12),a$(130),s$(20)"
_OPTIONS = "New game", "Open", "Save as", "Preferences", "Undo", "Show the scores", "Exit", "About"
_WORK = "a%=0 :DO :a%=a%+1 :UNTIL a%=300"


def sheets(random: Random) -> Iterator[Sheet]:
    for drive in "AM":
        yield from (_files(random, drive), _tables(drive))
    yield from (_devices(), _dialogs(random), _menus(random), _sound())


def _files(random: Random, drive: str) -> Sheet:
    sheet = Sheet(f"files on {drive}", _LOCALS, files={"OPD/": b""})
    folder = f"{drive}:\\OPD\\"
    sheet.do(f'TRAP MKDIR "{folder}"')
    sheet.time(f'IOOPEN(h%,"{folder}NONE.DAT",$400)', 2)
    sheet.time(f'IOOPEN(h%,"{folder}B.DAT",$302)')
    for size, times in (4, 10), (40, 10), (300, 6), (1000, 6), (4000, 5), (16, 10), (200, 1):
        sheet.time(f"IOWRITE(h%,ADDR(b%()),{size})", times)
    sheet.time("IOW(h%,9,#0,#0)")
    sheet.time("IOW(h%,9,#0,#0)", 4)
    sheet.time("IOCLOSE(h%)")
    sheet.time(f'IOOPEN(h%,"{folder}B.DAT",$600)')
    for size in 2, 4, 30, 256, 256, 900, 4000:
        sheet.time(f"a&={random.randrange(20000)} :IOSEEK(h%,1,a&)", 4)
        sheet.time(f"IOREAD(h%,ADDR(b%()),{size})", 1 + 4 * (size < 1000))
        sheet.time(
            f"a&={random.randrange(20000)} :IOSEEK(h%,1,a&) :IOREAD(h%,ADDR(b%()),{size})", 3
        )
    sheet.time("IOCLOSE(h%)")
    for size in 3, 20, 60, 200:
        sheet.time(f'IOOPEN(h%,"{folder}T{size}.TXT",$122)')
        sheet.time(f"IOWRITE(h%,ADDR(b%()),{size})", 40)
        sheet.time(f"IOWRITE(h%,ADDR(b%()),{size}) :IOW(h%,9,#0,#0)", 6)
        sheet.time("IOCLOSE(h%)")
        sheet.time(f'IOOPEN(h%,"{folder}T{size}.TXT",$420)')
        sheet.time("IOREAD(h%,ADDR(b%()),255)", 40)
        sheet.time("IOCLOSE(h%)")
    sheet.time(f'LOPEN "{folder}L.TXT"')
    for statement in '"some words";', "a%;", "a&;", "a;", "a%,", "a%":
        sheet.time(f"LPRINT {statement}", 10)
    for statement in (
        "LCLOSE", f'a$="{folder}" :IOOPEN(h%,ADDR(a$),$104)', "IOCLOSE(h%)",
        f'EXIST("{folder}B.DAT")', f'EXIST("{folder}C.DAT")', f'DIR$("{folder}*.*")', 'DIR$("")',
        f'COPY "{folder}B.DAT","{folder}C.DAT"', f'COPY "{folder}T3.TXT","{folder}D.DAT"',
        f'RENAME "{folder}D.DAT","{folder}E.DAT"', f'DELETE "{folder}E.DAT"',
        f'MKDIR "{folder}F"', f'RMDIR "{folder}F"', f'SETPATH "{folder}"',
        f'PARSE$("X","{folder}",w%())',
        f'a$="{folder}B.DAT"+CHR$(0)\nCALL($0887,ADDR(a$)+1,ADDR(b%()))',
        "CALL($0A87,ADDR(a$)+1,ADDR(b%()))",
    ):  # fmt: skip
        sheet.time(statement)
    for number in range(20):
        sheet.do(f'LOPEN "{folder}Z{number:02}.TXT" :LCLOSE')
        if number % 5 == 0:
            sheet.time(f'EXIST("{folder}Z{number:02}.TXT")')
            sheet.time(f'IOOPEN(h%,"{folder}Z{number:02}.TXT",$400) :IOCLOSE(h%)')
    return sheet


def _tables(drive: str) -> Sheet:
    sheet = Sheet(f"tables on {drive}", _LOCALS)
    for count, length in (10, 8), (60, 30), (20, 120):
        file = f'"{drive}:\\D{count}",A,f%,f$'
        sheet.time(f"CREATE {file}")
        sheet.do(f'a$=REPT$("x",{length})')
        for statement in "A.f%=a%", "A.f$=a$", "a%=A.f%", "a$=A.f$":
            sheet.time(statement, 10)
        sheet.time("APPEND", count)
        for statement in "CLOSE", f"OPENR {file}", "CLOSE", f"OPEN {file}":
            sheet.time(statement)
        for statement in (
            "FIRST", "NEXT", "LAST", "BACK", "POSITION n%+2", "POS", "COUNT", "EOF", "RECSIZE",
            "SPACE",
            "USE A", 'FIRST :FIND("*y*")', 'FIRST :FINDFIELD("*y*",1,1,1)', "FIRST :UPDATE",
            "FIRST :ERASE",
        ):  # fmt: skip
            sheet.time(statement, 4)
        sheet.do("CLOSE")
        sheet.time(f'COMPRESS "{drive}:\\D{count}","{drive}:\\E{count}"')
    return sheet


def _devices() -> Sheet:
    sheet = Sheet("devices", _LOCALS, is_application=True)
    sheet.time("GETEVENT w%()")
    for statement in (
        "KEY", "KEY$", "TESTEVENT", "IOYIELD", "IOSIGNAL :IOWAIT", "GETCMD$", "CALL($1B8B)",
        "CALL($288E,ADDR(w%()))", "", "w%(1)=$1B00 :OS($8B,ADDR(w%()))", "KEYA(s%,w%(1)) :KEYC(s%)",
        *(f"CALL($A1,0,{size},0,ADDR(b%(1)),ADDR(b%(900)))" for size in (2, 100, 1500)),
        "IOA(-2,14,s%,w%(),#0) :IOYIELD :IOW(-2,4,#0,#0) :IOWAIT",
        "IOC(-2,1,s%,w%()) :IOW(-2,4,#0,#0) :IOWAITSTAT s%", "IOW(-2,8,w%(),#0)", "IOW(-2,4,#0,#0)",
        'IOOPEN(h%,"TIM:",-1) :IOCLOSE(h%)',
    ):  # fmt: skip
        sheet.time(statement, 20)
    sheet.time('IOOPEN(h%,"TIM:",-1) :a&=1')
    for statement in (
        "PAUSE 2", "IOW(h%,1,a&,#0)", "IOA(h%,1,s%,a&,#0) :IOWAIT", "IOW(h%,4,#0,#0)",
        "IOCANCEL(h%)",
        "IOA(h%,1,s%,a&,#0) :IOW(h%,4,#0,#0) :IOWAITSTAT s%",
    ):  # fmt: skip
        sheet.time(statement, 4)
    for statement in "GET", "GET$", "GETEVENT w%()", "IOA(-2,14,s%,w%(),#0) :IOWAIT":
        sheet.time(statement, 2, keys="a")
    for statement, keys in (
        ("a$", "Enter"),
        ("a$", "a b c d e f Enter"),
        *((v, "1 2 Enter") for v in ("a%", "a&", "a")),
    ):
        sheet.time(f"AT 1,1 :INPUT {statement}", keys=keys)
    for statement in (
        'gIPRINT "Hi"', 'gIPRINT ""', 'gIPRINT "A rather longer message"', 'gIPRINT ""',
        'BUSY "Busy"', "BUSY OFF",
        'BUSY "Thinking hard"', "BUSY OFF", "STATUSWIN ON", 'DIAMINIT 1,"A","B"', "DIAMPOS 2",
        'SETNAME "X"', "STATWININFO(-1,w%(1))", "STATUSWIN OFF",
    ):  # fmt: skip
        sheet.time(f"{statement} :gUPDATE")
    return sheet


def _dialogs(random: Random) -> Sheet:
    sheet = Sheet("dialogs", _LOCALS, is_application=True)
    sheet.do("DEFAULTWIN 1 :gUPDATE OFF")
    items = [
        'dTEXT "","Some words"', 'dTEXT "","A line that is a good deal longer"',
        'dTEXT "Key","Use"',
        'dCHOICE a%,"Level","Low,High"', 'dCHOICE a%,"Size","One,Two,Three,Four,Five,Six,Seven"',
        'dLONG a&,"Count",0,99', 'dEDIT s$,"Name",10',
    ]  # fmt: skip
    rare = [
        'dDATE a&,"Day",0,40000', 'dTIME a&,"Time",0,0,80000', 'dFLOAT a,"Sum",0,9',
        'dXINPUT s$,"Word"', 'dFILE a$,"File",1', "dPOSITION 1,1\ndTEXT \"\",\"Hi\"",
    ]  # fmt: skip
    for number in range(24):
        chosen = (
            [rare[number]] if number < len(rare) else random.choices(items, k=random.randint(1, 6))
        )
        sheet.time('dINIT "Title"')
        for item in chosen + ['dBUTTONS "No",27,"Yes",13' + ',"Or",32' * (number % 2)] * (
            number % 3 == 2
        ):
            sheet.time(item)
        sheet.time("DIALOG", keys=random.choice(["Esc", "Enter"]) if number >= len(rare) else "Esc")
    fields = [*items[3:], 'dCHOICE a%,"A longer prompt","Yes,No"', 'dLONG a&,"Some number",0,99']
    for _ in range(8):
        sheet.do('a&=5 :s$="" :dINIT "Title"', *random.sample(fields, 4))
        sheet.time("DIALOG", keys="Right Left 1 2 Down " * 4 + "Up Esc")
    sheet.time('ALERT("Something is wrong","Try again")', keys="Esc")
    return sheet


def _menus(random: Random) -> Sheet:
    sheet = Sheet("menus", _LOCALS, is_application=True)
    sheet.do("DEFAULTWIN 1 :gUPDATE OFF")
    for keys in "", "", "", "", "", "Down Down Down", "Right Right", "Right Down Left", "a b":
        hotkeys = iter("abcdefghijklmnopqrstuvwxyz")
        sheet.time("mINIT")
        for card in range(random.randint(2, 4)):
            options = (
                f'"{text}",%{next(hotkeys)}'
                for text in random.sample(_OPTIONS, random.randint(2, 6))
            )
            sheet.time(f'mCARD "Card{card}",{",".join(options)}')
        sheet.time("a%=0 :MENU(a%)", keys=f"{keys} Esc")
    return sheet


def _sound() -> Sheet:
    """The Siena refuses all but the beep, and so is not slowed."""
    sound = write_wve(Sound(np.zeros(4 * RATE, np.int16)))
    sheet = Sheet("sound", _LOCALS, files={f"WVE/S{n:02}.WVE": sound for n in range(30)})
    sheet.files["WVE/SHORT.WVE"] = write_wve(Sound(np.zeros(RATE // 3, np.int16)))
    for number in 0, 12, 29:
        sheet.time("BEEP -40,300")
        sheet.time(_WORK)
        sheet.time("PAUSE 40")
        sheet.do(f'a$="*S{number:02}"+CHR$(0)')
        sheet.time("CALL($1E86,ADDR(a$)+1,0,2,0,ADDR(s%))")
        sheet.time(_WORK, 5)
        sheet.time("PAUSE 2", 8)
        sheet.time("PAUSE 20")
        sheet.do("CALL($2086) :IOWAITSTAT s%", 'a$="*SHORT"+CHR$(0)')
        sheet.time("CALL($1E86,ADDR(a$)+1,0,2,0,ADDR(s%))")
        sheet.time(_WORK, 8)
        sheet.do(
            "IOWAITSTAT s%", f'a$="*S{number:02}"+CHR$(0)', "CALL($1E86,ADDR(a$)+1,0,2,0,ADDR(s%))"
        )
        sheet.time("CALL($2086) :IOWAITSTAT s%")
        sheet.time("CALL($1F86,ADDR(a$)+1,4,2)")
        sheet.time('IOOPEN(h%,"SND:",-1)')
        sheet.time(_WORK)
        sheet.do("b%(1)=440 :b%(2)=40 :w%(1)=1")
        sheet.time("IF gWIDTH>240 :IOA(h%,1,s%,b%(),w%()) :IOA(h%,2,t%,b%(),w%()) :ENDIF")
        sheet.time(_WORK, 3)
        sheet.time("PAUSE 2", 8)
        sheet.time("IF gWIDTH>240 :IOW(h%,4,#0,#0) :IOWAITSTAT s% :IOWAITSTAT t% :ENDIF")
        sheet.time("IOW(h%,8,w%(),#0)", 3)
        sheet.time("IOCLOSE(h%)")
    return sheet
