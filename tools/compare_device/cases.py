"""Scenes written by hand, for errors and edge cases."""

from tools.compare_device.driver import Scene
from tools.compare_device.scenes import FRAME

BAD_MODES: list[Scene] = [
    [("gmode", 3), ("gmode", -1), ("fill", 3, 3, 3), ("tmode", 4), ("tmode", 5), ("tmode", 0)],
    [("grey", 1), ("grey", 2), ("grey", 0), ("copy", 1, 0, 0, 2, 2, 4), ("style", 256)],
    [("xborder", 1, 1, 20, 20), ("draw_object", 0, 0, 9, 9), ("button", "", 1, 20, 20, 0)],
    [("default_win", 1), ("button", "", 2, 20, 20, 0), ("xborder", 2, 0, 20, 20)],
    [("border", 5, 20, 20), ("draw_object", 1, 0, 20, 20), ("xprint", "", 7)],
    [("print_box", "", 20, 4, 0, 0, 0), ("print_box", "", 20, 1, 250, 0, 0)],
    [("font", 0), ("font", 14), ("font", 0x9A), ("info",)],
    [("at", 5, 5), ("style", 3), ("font", 6), ("gmode", 1), ("default_win", 1), ("info",)],
    [("peek", 1, 0, 200, 16), ("peek", 1, -5, 0, 16), ("peek", 5, 0, 0, 16), ("where",)],
]

DRAWABLES: list[Scene] = [
    [("use", 0), ("use", 2), ("use", 9), ("close", 1), ("close", 2), ("order", 2, 1)],
    [("patt", 0, 2, 2, 0), ("patt", 5, 2, 2, 0), ("copy", 5, 0, 0, 1, 1, 0)],
    [("create_bit", 8, 8), ("info",), ("grey", 1), ("visible", 1), ("rank",), ("cursor", 2)],
    [("create_bit", 1, 1)] * 7 + [("close", 4), ("where",), ("close", 8), ("where",)],
    [("create_bit", 1, 1)] + [("close", identity) for identity in range(2, 8)],
    [("create_bit", -1, 5), ("create_bit", 1000, 600), ("create", 0, 0, -1, 5, 1, 0)],
    [("load_bit", "A:\\NONE", 1, 0), ("load_bit", "A:\\ODD.FON", 1, 0)],
    [("load_bit", "A:\\TWO", 1, 2), ("load_bit", "A:\\TWO", 1, 1), ("where",), ("close", 2)],
    [("load_font", "A:\\P.PIC"), ("load_font", "A:\\NONE"), ("save_all", "A:\\NONE\\X")],
    [("load_font", "A:\\ODD"), ("use_loaded",), ("unload_font",), ("print", "a"), ("font", 1)],
    [("default_win", 1), ("grey", 1), ("line_to", 30, 9), ("at", 2, 1), ("grey", 0)],
    [("box", 9, 5), ("save_bit", "A:\\S", 21, 7), ("load_bit", "A:\\S", 1, 1), ("where",)],
    [("use", 1), ("at", 3, 20), ("copy", 2, 0, 0, 21, 7, 0), FRAME, ("close", 2)],
    [("create", 0, 0, 9, 4, 1, 1), ("grey", 1), ("close", 2), ("create", 0, 0, 9, 4, 1, 1)],
    [("fill", 2, 2, 0), ("use", 2), ("fill", 5, 1, 0), ("info",), FRAME, ("grey", 0), ("close", 2)],
    [("create_sprite",), ("draw_sprite", 0, 0), ("append_sprite", 1, "Z-----", 0, 0)],
    [("append_sprite", 1, "PN----", 0, 0), ("draw_sprite", 0, 0), ("close_sprite",)],
    [("create_sprite",), ("append_sprite", 1, "P-----", 0, 0), ("draw_sprite", 0, 0)],
    [("append_sprite", 1, "P-----", 0, 0), ("create_sprite",), ("close_sprite",)],
]

TEXT_WINDOW: list[Scene] = [
    [("text_info",), ("write", "Wide il."), ("text_cursor",), ("look", 96, 16), ("cursor_off",)],
    *(
        [("text_font", font, style), ("text_info",)]
        for font in range(1, 14)
        for style in (0, 9, 16)
    ),
    [("text_font", 4, 0), ("text_at", 0, 0), ("text_at", 61, 1), ("text_at", 1, 18)],
    [("text_at", 9, 4), ("screen", 20, 9, 1, 1), ("write", "a"), ("screen", 4, 2, 2, 1)],
    [("write", "b"), ("frame", 96, 48)],
    [("screen", 70, 5, 1, 1), ("screen", 10, 5, 55, 1), ("text_font", 20, 0)],
    [("text_font", 4, 0), ("centre_screen", 23, 14), ("write", "ab\fc\vd\te"), ("frame", 240, 48)],
]

_NAMES = (
    "a", "*.?", "", "a.", "abcdefghi", "a.bcde", "a b", "a.b.c", "x\\a", "..\\a", "\\a\\..\\b",
    "c:a", "cc:a", "rom::a", "rem::a", "\\\\a", "\\*\\a", "é$_-", "a+[b", "b:", "a*b*.c*",
)  # fmt: skip
PATHS: list[Scene] = [[("set_path", "A:\\")], *([("parse", name, "\\x\\y.z")] for name in _NAMES)]

FILES: list[Scene] = [
    [("set_path", "A:\\"), ("make_folder", "d"), ("make_folder", "d"), ("make_folder", "A:\\")],
    [("make_folder", "\\e\\f\\"), ("make_folder", "P.PIC"), ("make_folder", "\\a*")],
    [("remove_folder", name) for name in ("\\e", "\\no", "\\no\\no", "\\e\\f", "\\", "\\P.PIC")],
    [("set_path", "\\no\\"), ("set_path", "A:\\d"), ("parse", "a", "")],
    [("exists", name) for name in ("P.PIC", "p.pic", "P", "\\no\\x", "a b c")],
    [("find", pattern) for pattern in ("\\d\\", "\\no\\", "P", "tw*.*", "?dd.f*")],
    [("open", 1, name, 0x102) for name in ("\\no\\x", "x*", "d", "")],
    [("open", 1, "x.a", 0), ("open", 1, "x.a", 0x103), ("open", 1, "P.PIC", 0x101)],
    [("open", 1, "x.a", 0x302), *(("open", 2, "x.a", mode) for mode in (0, 0x400, 0x101, 0x102))],
    [("delete", "x.a"), ("rename", "x.a", "z"), ("copy_file", "x.a", "z")],
    [("put", 1, "hello"), ("get", 1, 3), ("seek", 1, 1, 1), ("get", 1, 10), ("seek", 1, 1, 20)],
    [("seek", 1, 2, -2), ("seek", 1, 3, -9), ("seek", 1, 6, 0), ("close_file", 1)],
    [("open", 1, "x.a", 0x400), ("open", 2, "x.a", 0x400), ("open", 3, "x.a", 0)],
    [("put", 1, "a"), ("seek", 1, 1, 2), ("get", 1, 9), ("close_file", 1), ("close_file", 2)],
    [
        ("open", 1, "t.t", 0x102),
        ("put", 1, "a\r\nb\nc\rd\n\re\n\nf\r\r\ng\x1ah"),
        ("close_file", 1),
    ],
    [("open", 1, "t.t", 0x220), *[("get", 1, 99)] * 11, ("seek", 1, 6, 0), ("get", 1, 99)],
    [("close_file", 1), ("open", 1, "t.t", 0x123), ("put", 1, "z"), ("close_file", 1)],
    [("open", 1, "t.t", 0), ("get", 1, 99), ("close_file", 1)],
    [("delete", name) for name in ("no", "\\no\\x", "d.", "*.zzz", "\\e\\", "t.*", "t.t")],
    [("copy_file", "P.PIC", "c"), ("find", "c*.*"), ("copy_file", "P.PIC", "P.PIC")],
    [("copy_file", "P*.PIC", "\\d\\"), ("find", "\\d\\"), ("copy_file", "Q*.PIC", "\\e\\k")],
    [("copy_file", "no.x", "c"), ("copy_file", "P.PIC", "\\no\\"), ("rename", "no", "v")],
    [("rename", "Q.PIC", "R.PIC"), ("rename", "Q.PIC", "v"), ("find", "v*")],
    [("rename", "R.PIC", target) for target in ("M:\\r", "\\no\\r", "\\d\\u.x")],
]
