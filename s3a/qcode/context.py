"""What the keywords of one program share. It knows nothing of QCode."""

from collections.abc import Callable

from s3a.device.clock import Timer
from s3a.device.machine import Machine
from s3a.qcode.memory import Heap, Memory
from s3a.qcode.requests import Requests


class Context:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.memory = Memory()
        self.heap = Heap(self.memory)
        self.requests = Requests(machine, self.memory)
        self.error = 0  # ERR
        self.is_for_series_3 = False
        self.playing: Timer | None = None  # the end of the last WVE
        # Gives an object that stands for the call of a procedure that is running: a dialog must
        # end in the call that began it. By default all is one call.
        self.current_call: Callable[[], object] = lambda: None
