"""The keywords, called from Python with no program running."""

import pytest

from opl_export.portable.errors import PsionError
from s3a.device.machine import Machine
from s3a.device.models import SIENA
from s3a.qcode.keywords.groups import Keywords


def test_two_machines_keep_apart():
    one, other = Keywords(Machine(SIENA)), Keywords(Machine(SIENA))
    one["gAT"](10, 20)
    one["gPRINT STRING"](b"Hello")
    assert (one["gY"](), one.context.machine.text()) == (20, "Hello")
    assert (other["gY"](), other.context.machine.text()) == (0, "")


def test_the_heap_needs_no_frames():
    keywords = Keywords(Machine(SIENA))
    cell = keywords["ALLOC"](10)
    keywords["POKEL"](cell, -70000)
    assert (keywords["PEEKL"](cell), keywords["LENALLOC"](cell)) == (-70000, 10)


def test_modules_need_a_process():
    keywords = Keywords(Machine(SIENA))
    assert "RAISE" in keywords and "LOADM" not in keywords


def test_the_caller_says_where_a_dialog_belongs():
    keywords = Keywords(Machine(SIENA))
    keywords["dINIT"](b"Title")
    keywords["dTEXT"](b"", b"Fine")
    keywords.context.current_call = object
    with pytest.raises(PsionError, match="-85"):
        keywords["dTEXT"](b"", b"In another call")
