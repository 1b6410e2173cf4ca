"""The measurements that differ between the machines' user interfaces."""

from dataclasses import dataclass, replace

from s3a.device.models import Model

THIN_FRAME, THICK_FRAME = 0x101, 0x303  # gXBORDER's flags; both have a white line round them


@dataclass(frozen=True)
class FileListLook:
    size: tuple[int, int]
    frame: int
    edge: int  # the frame's thickness
    rows: int
    columns: tuple[int, ...]  # the right ends of a file's size, time and date
    title_gap: int  # in spaces, beside the arrows


@dataclass(frozen=True)
class Look:
    font: int
    line: int  # the height of a line in a dialog or menu
    frame: int
    side: int  # from a dialog's left and right edges to its lines
    top: int  # from its top and bottom edges
    bullet: tuple[int, int]  # its top in the text, and its height
    most_items: int
    key_size: tuple[int, int]  # of a dBUTTONS key
    menu_side: int  # from the menu bar's ends to its titles
    disks: str  # those that dFILE offers
    file_list: FileListLook


_LIST_3A = FileListLook((430, 156), 0x103, 9, 7, (234, 314, 413), 6)
_LIST_3C = replace(_LIST_3A, size=(361, 156), columns=(213, 272, 344))
_LIST_SIENA = FileListLook((224, 160), 0x501, 7, 9, (209,), 3)

SERIES_3A = Look(11, 15, THICK_FRAME, 14, 9, (4, 3), 9, (70, 19), 19, "AMBC", _LIST_3A)
SERIES_3C = replace(SERIES_3A, frame=THIN_FRAME, side=11, top=7, file_list=_LIST_3C)
SIENA = Look(10, 13, THIN_FRAME, 11, 7, (3, 2), 11, (58, 17), 5, "AM", _LIST_SIENA)
_LOOKS = {"siena": SIENA, "psion3c": SERIES_3C, "psion3mx": SERIES_3C}


def look_of(model: Model) -> Look:
    return _LOOKS.get(model.name, SERIES_3A)
