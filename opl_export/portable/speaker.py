"""What samples, beeps and tunes share."""

from opl_export.portable import opl
from opl_export.portable.channels import PENDING, finish_request
from opl_export.portable.host import inline

_CANCEL_SAMPLE = 0x2086

has_codec = opl.IntVar()
away = opl.IntVar()  # in the background
playing = opl.IntVar()  # the status of the last sample


def hush() -> None:
    """Stop the sample that plays."""
    if playing.value == PENDING:
        opl.CALL(_CANCEL_SAMPLE)
    finish_request(playing)


@inline
def buzz(hertz: int, thirtyseconds: int) -> None:
    opl.BEEP(-thirtyseconds, 512_000 // hertz - 1)
