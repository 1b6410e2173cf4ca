"""Chooses when the collector pauses, so that a list scrolls evenly. On CPython it does nothing."""

import sys

from opl_export.stdlib.primitives import inline

if sys.platform == "psion":
    from opl_export.stdlib.runtime import chunks

_NEARLY_WHOLE = 9500  # of the first allowance
_NEARLY_DUE = 2300  # two sweeps before `collector.idle` would act
_LITTLE = 1400  # low enough for `collector.idle`, and too high for a loop to collect

_is_rehearsed = False


@inline
def _collect_at_next_wait() -> None:
    if sys.platform == "psion":
        chunks.allow(min(chunks.budget, _LITTLE), _LITTLE)


@inline
def allowance() -> int:
    """It falls whenever a run of dead objects is swept."""
    if sys.platform == "psion":
        return chunks.budget
    return 0


@inline
def collect_early(before: int) -> None:
    """Left alone, a collection follows a sweep. One that is nearly due goes to a move without."""
    if sys.platform == "psion" and before < _NEARLY_DUE and before == chunks.budget:
        _collect_at_next_wait()


@inline
def rehearse(before: int) -> None:
    """The first collection loads its code and grows the process, which no move has time for.

    So an app with few objects has it at the start. With many, it would be long in any case.
    """
    global _is_rehearsed
    if not _is_rehearsed and before > _NEARLY_WHOLE:
        _collect_at_next_wait()
    _is_rehearsed = True
