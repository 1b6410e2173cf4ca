"""Work in other processes, none of which outlives this one."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from opl_export.problems import Problem
from s3a.signals import ENDINGS

Job = TypeVar("Job")
Result = TypeVar("Result")


def side_by_side(work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    if len(jobs) < 2:
        return list(map(work, jobs))
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(min(len(jobs), os.cpu_count() or 1), initializer=_enlist) as pool:
        try:
            futures = [pool.submit(work, job) for job in jobs]
            return [future.result() for future in futures]
        except BrokenProcessPool:
            raise Problem("a worker process was ended, perhaps for lack of memory") from None
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


def _enlist() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to answer
    for number in ENDINGS:
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """For a parent that is killed outright."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
