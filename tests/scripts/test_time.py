import time as pythons

from hypothesis import given
from hypothesis import strategies as st

from opl_export.stdlib.modules import time

FORMAT = "%Y %m %d %H %M %S %y %I %j %U %W %a %A %b %B %p %w %x %X 100%%."


@given(st.integers(0, 2**32))
def test_dates_are_pythons(seconds):
    ours, theirs = time.localtime(seconds), pythons.gmtime(seconds)
    assert tuple(ours) == tuple(theirs)
    assert time.mktime(ours) == seconds
    assert time.strftime(FORMAT, ours) == pythons.strftime(FORMAT, theirs)
    assert time.ctime(seconds) == pythons.asctime(theirs)
