"""An expenses log: a file of records, a list to scroll, a chart, and a CSV for the accounts."""

from dataclasses import dataclass
from datetime import date, datetime, time

from s3a import Align, Key, Psion, PsionError, Records, ScrollingList, Shade, opl, opl_procedure

TOP, BOTTOM, PANEL = 32, 152, 240  # of the list; a wide screen has a panel beside it


@dataclass
class Expense:
    day: date
    minute: int  # of the day: it is read sooner than a time
    kind: int = 0  # in kinds()
    what: str = ""
    pence: int = 0
    receipt: int = 0

    def at(self) -> time:
        return time(self.minute // 60, self.minute % 60)


@opl_procedure
def vatin(pence: int, percent: float) -> int: ...  # PROC vatin&:(pence&,rate) in VAT.OPL


def kinds() -> tuple[str, ...]:  # no constant, as each object that is kept slows the collector
    return "Food", "Travel", "Hotel", "Office", "Other"


def pounds(pence: int) -> str:
    rest = abs(pence) % 100
    if pence < 0:
        return f"-{-pence // 100}.{rest // 10}{rest % 10}"
    return f"{pence // 100}.{rest // 10}{rest % 10}"


def cells(expense: Expense) -> tuple[str, str, str]:
    day = expense.day
    return f"{day.day}/{day.month}", expense.what or kinds()[expense.kind], pounds(expense.pence)


def edit(psion: Psion, title: str, old: Expense | None = None) -> Expense | None:
    old = old or Expense((now := datetime.now()).date(), now.hour * 60 + now.minute)
    psion.dialog(title, 30)
    what = psion.dialog_edit("What", old.what[:30])
    amount = psion.dialog_float("Amount", old.pence / 100, -99999, 99999)
    kind = psion.dialog_choice("Kind", ",".join(kinds()), old.kind)
    day = psion.dialog_date("Day", old.day)
    at = psion.dialog_time("Time", old.at())
    receipt = psion.dialog_long("Receipt", old.receipt, 0, 999999999)
    if not psion.show_dialog():
        return None
    moment = psion.field_time(at)
    new = Expense(psion.field_date(day), moment.hour * 60 + moment.minute, psion.field_number(kind))
    new.what, new.receipt = psion.field_text(what), psion.field_long(receipt)
    new.pence = round(psion.field_float(amount) * 100)
    return new


def heading(psion: Psion, left: str, right: str) -> None:
    half = psion.width() // 2
    psion.font(11)
    psion.text_box(3, 16, half, left)
    psion.text_box(half, 16, half - 3, right, Align.RIGHT)
    psion.line(0, TOP - 8, 2 * half, TOP - 8)


def chart(psion: Psion, log: Records[Expense]) -> int:
    psion.busy("Adding up")
    totals = [0] * len(kinds())
    for expense in log:
        totals[expense.kind] += expense.pence
    psion.busy("")
    total, most, width = sum(totals), max(totals), psion.width()
    psion.trace(f"total {total}, most {most}")
    window = psion.create_window(0, 0, width, 160, True)
    heading(psion, f"Total {pounds(total)}", f"VAT {pounds(vatin(total, 17.5))}")
    for kind, amount in enumerate(totals):
        y = TOP + 26 * kind
        psion.text(3, y + 14, kinds()[kind])
        psion.text(width - 3, y + 14, pounds(amount), Shade.BLACK, Align.RIGHT)
        if amount > 0:
            length = 2 + int(amount / most * (width - 122))
            psion.fill(50, y, length, 19, Shade.GREY)
            psion.box(50, y, length, 19)
    key = psion.wait_key()
    psion.close_window(window)
    return key


def export(psion: Psion, log: Records[Expense]) -> None:
    psion.dialog("Export as CSV")
    name = psion.dialog_file("File", psion.document().rpartition(".")[0] + ".CSV", True)
    if not psion.show_dialog():
        return
    psion.busy("Exporting")
    psion.create_file(psion.field_text(name))
    psion.write_line("Day,Time,Kind,What,Amount,Receipt")
    for it in log:
        what = '"' + it.what.replace('"', '""') + '"'
        psion.write_line(
            f"{it.day},{it.at()},{kinds()[it.kind]},{what},{pounds(it.pence)},{it.receipt}"
        )
    psion.close_file()
    psion.busy("")
    psion.info("Exported")


def ask(psion: Psion, title: str, hidden: bool) -> str:
    psion.dialog(title)
    field = psion.dialog_secret("Password") if hidden else psion.dialog_edit("Text", "")
    return psion.field_text(field) if psion.show_dialog() else ""


def lock(psion: Psion, password: str) -> None:
    cover = psion.create_window(0, 0, psion.width(), 160, True)
    psion.fill(0, 0, psion.width(), 160, Shade.GREY)
    while ask(psion, "Locked", True) != password:
        pass
    psion.close_window(cover)


def confirm(psion: Psion, expense: Expense) -> bool:
    psion.dialog(f"Delete {pounds(expense.pence)} of {expense.day}?")
    psion.dialog_buttons("No", Key.ESC, "Yes", ord("y"))
    return psion.show_dialog() == ord("y")


def menu(psion: Psion) -> int:
    psion.menu()
    psion.menu_card("File", "New", ord("n"), "Open", ord("o"), "Export", ord("e"), "Exit", ord("x"))
    psion.menu_card("Expense", "Add", ord("a"), "Find", ord("f"), "Chart", ord("c"))
    psion.menu_card("Screen", "Status window", ord("s"), "Lock", ord("l"))
    return Key.PSION + psion.show_menu()


def draw(psion: Psion, log: Records[Expense], view: ScrollingList[Expense], cursor: int) -> None:
    title = psion.document().rpartition("\\")[2][:-4]
    heading(psion, title, f"{len(log)} in all" if log else "Psion+A adds")
    view.draw(cursor)
    psion.trace(f"{title}: {view.cursor + 1} of {len(log)}")
    if psion.width() > PANEL:
        psion.line(PANEL + 4, TOP - 8, PANEL + 4, 160)
        psion.text_box(PANEL + 16, 42, 120, "Enter changes")
        psion.text_box(PANEL + 16, 55, 120, "Psion+A adds")


def browse(psion: Psion, log: Records[Expense]) -> bool:
    """True when another file is wanted, and False at the end."""
    view = ScrollingList(log, cells, widths=(-38, 0, -58), top=TOP, bottom=BOTTOM, right=PANEL)
    status = False
    draw(psion, log, view, len(log) - 1)
    while True:
        key = psion.wait_key()
        if view.handle(key):
            continue
        if key == Key.MENU:
            key = menu(psion)
        if key == Key.PSION + ord("c") and (key := chart(psion, log)) < Key.PSION:
            continue
        hotkey = chr(key - Key.PSION) if 32 < key - Key.PSION < 127 else ""
        if key in (Key.SWITCH, Key.CLOSE) or hotkey == "x":
            return key == Key.SWITCH
        if hotkey in ("n", "o"):
            if psion.choose_document("New log" if hotkey == "n" else "Open log", hotkey == "n"):
                return True
        elif hotkey == "a" and (new := edit(psion, "Add an expense")):
            log.append(new)
            draw(psion, log, view, len(log) - 1)
        elif key == Key.ENTER and log and (new := edit(psion, "Change", log[view.cursor])):
            log.update(view.cursor, new)
            draw(psion, log, view, len(log) - 1)
        elif key == Key.DELETE and log and confirm(psion, log[view.cursor]):
            log.erase(view.cursor)
            draw(psion, log, view, view.cursor)
        elif hotkey == "f" and (text := ask(psion, "Find", False)) and not view.find(text):
            psion.info("Not found")
        elif hotkey == "e":
            export(psion, log)
        elif hotkey == "s":
            status = not status
            psion.status_window(status)
            draw(psion, log, view, view.cursor)
        elif hotkey == "l" and (password := ask(psion, "Lock the screen", True)):
            lock(psion, password)


def main(psion: Psion) -> None:
    going = True
    while going:
        try:
            with Records(Expense, psion.document()) as log:
                going = browse(psion, log)
        except PsionError as error:  # a full disk, or a file that is no log
            psion.busy("")
            psion.alert(opl.ERR_S(error.code))
            going = psion.choose_document("Open log", False)
