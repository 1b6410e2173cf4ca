"""What `Records` needs of OPL's variables: who has each logical name, and a safe way to create."""

from opl_export.portable import opl, streams
from opl_export.portable.host import inline
from opl_export.portable.values import Long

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


def put_in_place(draft: str, path: str, size: int) -> int:
    """Rename a new file if the disk took all of it, and else delete it. Gives 0 or an error."""
    error = streams.release()
    if error == 0:
        error = streams.rename(draft, path) if streams.read(draft, size - 1) else -37
    if error:
        streams.delete(draft)
    return error
