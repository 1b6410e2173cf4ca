"""What `Records` needs of OPL's variables: who has each logical name, and a safe way to create."""

from opl_export.portable import opl, streams
from opl_export.portable.host import inline
from opl_export.portable.values import Long

_READ_ONLY = 13  # where a flag lies in what ODBINFO tells of

holders = opl.LongArray(4)  # for A to D, the ticket of the object whose file is open; or 0
tickets = opl.LongVar()


def new_ticket() -> Long:
    tickets.value += 1
    return tickets.value


@inline
def holder(logical: int) -> Long:
    return holders[logical + 1]


@inline
def hold(logical: int, ticket: Long) -> None:
    holders[logical + 1] = ticket


def keep_gaps(logical: int) -> None:
    """CLOSE packs a file in place, and an end meanwhile wrecks it. Not so if it seems read-only."""
    blocks = opl.IntArray(4)
    opl.ODBINFO(blocks)
    opl.POKEB(opl.UADD(blocks[logical + 1], _READ_ONLY), 255)


def pack(path: str) -> None:
    """Give the room of a closed file's erased records back, if there is room for a copy."""
    copy = _copy_of(path)
    opl.TRAP_DELETE(copy)
    if opl.TRAP_COMPRESS(path, copy) or opl.TRAP_DELETE(path):
        opl.TRAP_DELETE(copy)
    else:
        opl.RENAME(copy, path)


def recover(path: str) -> bool:
    """For a missing file: whether `pack` was about to put its copy in place, as is now done."""
    return opl.TRAP_RENAME(_copy_of(path), path) == 0


def _copy_of(path: str) -> str:
    return opl.LEFT_S(path, len(path) - 1) + "$"


def put_in_place(draft: str, path: str, size: int) -> int:
    """Rename a new file if the disk took all of it, and else delete it. Gives 0 or an error."""
    error = streams.release()
    if error == 0:
        error = streams.rename(draft, path) if streams.read(draft, size - 1) else -37
    if error:
        streams.delete(draft)
    return error
