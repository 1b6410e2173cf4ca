"""A list of things to buy, kept in one of the Psion's data files."""

from dataclasses import dataclass
from datetime import date

from s3a import Key, Psion, PsionError, Records, ScrollingList, opl


@dataclass
class Item:
    name: str
    due: date
    count: int


def cells(item: Item) -> tuple[str, str, str]:
    return item.name, f"{item.due:%d %b}", str(item.count)


def edit(psion: Psion, title: str, item: Item) -> Item | None:
    psion.dialog(title)
    name = psion.dialog_edit("Name", item.name[:20])  # the box holds no more
    due = psion.dialog_date("Due", item.due)
    count = psion.dialog_number("Count", item.count, 1, 999)
    if not psion.show_dialog():
        return None
    return Item(psion.field_text(name), psion.field_date(due), psion.field_number(count))


def find(psion: Psion, view: ScrollingList[Item]) -> None:
    psion.dialog("Find")
    text = psion.dialog_edit("Text", "")
    if psion.show_dialog() and not view.find(psion.field_text(text)):
        psion.info("Not found")


def command(psion: Psion) -> int:
    """The next key. An entry of the menu gives its hotkey."""
    key = psion.wait_key()
    if key != Key.MENU:
        return key
    psion.menu()
    psion.menu_card("File", "New file", ord("n"), "Open file", ord("o"), "Exit", ord("x"))
    psion.menu_card("Item", "Add", ord("a"), "Find", ord("f"))
    return Key.PSION + psion.show_menu()


def browse(psion: Psion, items: Records[Item]) -> bool:
    """True when another file is wanted, and False at the end."""
    view = ScrollingList(items, cells, widths=(0, 50, -34), top=14)
    view.draw()
    psion.text_box(3, 10, psion.width() - 3, "Psion+A adds, and Enter edits")
    psion.line(0, 12, psion.width(), 12)
    while True:
        key = command(psion)
        hotkey = key - Key.PSION
        if view.handle(key):
            continue
        if key in (Key.SWITCH, Key.CLOSE) or hotkey == ord("x"):
            return key == Key.SWITCH
        if hotkey in (ord("n"), ord("o")):
            is_new = hotkey == ord("n")
            if psion.choose_document("New file" if is_new else "Open file", is_new):
                return True
        elif hotkey == ord("f"):
            find(psion, view)
        elif hotkey == ord("a") and (item := edit(psion, "Add", Item("", date.today(), 1))):
            items.append(item)
            view.draw(len(items) - 1)
        elif key == Key.ENTER and items and (item := edit(psion, "Edit", items[view.cursor])):
            items.update(view.cursor, item)
            view.draw(len(items) - 1)
        elif key == Key.DELETE and items:
            items.erase(view.cursor)
            view.draw()


def main(psion: Psion) -> None:
    try:
        while True:
            with Records(Item, psion.document()) as items:
                if not browse(psion, items):
                    return
    except PsionError as error:
        psion.alert(opl.ERR_S(error.code))
