"""The heap, modules and the cache."""

from collections import deque
from pathlib import PureWindowsPath

from opl_export.language.opo import Module
from s3a.qcode.keywords.modules import Modules, table_size
from s3a.qcode.timing.keywords.measures import Measures, after, before
from s3a.qcode.timing.meter import MOST_TRIES


class Storage(Measures):
    def start(self) -> None:
        self._modules: list[str] = []
        # The cells made since the heap last changed otherwise, and what they held at first.
        self._newest: deque[tuple[int, bytes]] = deque(maxlen=MOST_TRIES)
        self._version = 0

    @after("ALLOC")
    def allocate(self, name: str, cell: int, hidden: int, length: int) -> None:
        if cell:
            if self._version != self.heap.version:
                self._newest.clear()
            self.heap.allocate(cell, length & 0xFFFF, self.meter.site)
            self._newest.append((cell, self._contents(cell)))
            self._version = self.heap.version

    def _contents(self, cell: int) -> bytes:
        context = self.keywords.context
        return context.memory.read(cell, context.heap.length(cell & 0xFFFF))

    @after("REALLOC", "ADJUSTALLOC")
    def resize(self, name: str, cell: int, hidden: int, old: int, *how: int) -> None:
        if not old:
            self.allocate(name, cell, hidden, how[0])
        elif cell:
            length = self.keywords.context.heap.length(cell & 0xFFFF)
            self.heap.resize(old, cell, length)
            if name == "ADJUSTALLOC":
                self.count(name, "bytes", max(length - (how[0] & 0xFFFF), 0))

    @before("FREEALLOC")
    def free(self, name: str, cell: int) -> None:
        only_tried = self._version == self.heap.version and self._pop_if_unused(cell)
        self.heap.free(cell)
        if only_tried:
            self.meter.discount()
            self._version = self.heap.version

    def _pop_if_unused(self, cell: int) -> bool:
        """A program that adds up the heap's holes links each cell to the one before."""
        if not self._newest or self._newest[-1][0] != cell:
            return False
        contents, now = self._newest.pop()[1], self._contents(cell)
        link = self.keywords.context.memory.word(cell)
        is_link = link == 0 or (bool(self._newest) and link == self._newest[-1][0])
        unused = now == contents or (is_link and now[2:] == contents[2:])
        if not unused:
            self._newest.clear()
        return unused

    def add_module(self, path: str, module: Module) -> None:
        self._modules.append(path)
        self.charge("loading: names read", len(module.procedures))
        self.charge("loading: bytes passed", sum(len(each.code) for each in module.procedures))
        self.heap.allocate(path, table_size(module), f"the names in {PureWindowsPath(path).name}")

    @after("LOADM", "UNLOADM")
    def change_modules(self, name: str, *_: object) -> None:
        loaded = {each.path: each.module for each in self.keywords.group(Modules).loaded}
        for path in loaded.keys() - self._modules:
            self.add_module(path, loaded[path])
        for path in set(self._modules) - loaded.keys():
            self._modules.remove(path)
            self.heap.free(path)
            self.calls.tidy_cache(path)

    @after("CACHE")
    def create_cache(self, name: str, _: None, hidden: int, size: int, limit: int) -> None:
        self.calls.create_cache(size & 0xFFFF, limit & 0xFFFF)

    @before("CACHE ON", "CACHE OFF")
    def switch_cache(self, name: str) -> None:
        self.calls.switch_cache(name == "CACHE ON")

    @before("CACHETIDY")
    def tidy_cache(self, name: str) -> None:
        self.calls.tidy_cache()
