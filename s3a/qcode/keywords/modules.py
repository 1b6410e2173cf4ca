"""The keywords that need translated code: modules, the cache, the command line and EVAL."""

import re
from itertools import pairwise

from opl_export.language.errors import Error
from opl_export.language.instructions import decode
from opl_export.language.opo import SERIES_3, SERIES_3A, Module, Procedure, read_module
from opl_export.portable.errors import PsionError
from opl_export.problems import Problem
from s3a.device.screen.plane import Plane
from s3a.formats.pic import read_pic
from s3a.qcode.context import Context
from s3a.qcode.errors import require
from s3a.qcode.keywords.binding import Group, as_name, as_string, keyword
from s3a.qcode.linker import Linker, Loaded, NamedError

_MAX_MODULES = 8
_SMALL_ICON = 24
_SMALLEST_CACHE, _CACHE_INDEX, _CACHED_HEADER = 2000, 0x412, 24
_VARIABLES, _OPERAND_ENDS = ("variable", "array", "field"), ("constant", "character", "memory", ")")
_WHOLE_NUMBER = re.compile(
    r'("[^"]*"|%\d|[A-Za-z$&][\w]*|\d*\.\d*(?:E[-+]?\d+)?|\d+E[-+]?\d+)|\d+', re.I
)


def _icon_planes(icon: bytes) -> list[Plane]:
    """A large icon, in black and grey, may follow the small one."""
    try:
        planes = [Plane.from_image(bitmap) for bitmap in read_pic(icon)]
    except Problem:
        return []  # the translator takes any file for an icon
    return [plane for plane in planes if plane.width > _SMALL_ICON][:2] or planes[:1]


def table_size(module: Module) -> int:
    """The bytes of the heap that a loaded module takes."""
    table = sum(len(procedure.name) + 7 for procedure in module.procedures)
    return table + 2 * len(module.source_name)


class Modules(Group):
    def __init__(self, context: Context, linker: Linker, path: str, first: Module) -> None:
        super().__init__(context)
        self._linker, self.loaded = linker, linker.modules
        self._path, self._app = path, first.app
        self._cache = self._cache_limit = self._cache_used = 0
        self._own_path = self.machine.drives.parse(path)
        app = first.app
        self.machine.name = (app.name if app else self._own_path.name).capitalize()
        self.machine.app = app
        self.machine.home_drive = self._own_path.device[:1]
        if app and app.icon:
            self.machine.icon = _icon_planes(app.icon)

    @keyword("CMD$")
    def argument(self, number: int) -> bytes:
        require(1 <= number <= 5)
        path, app, drives = self._path, self._app, self.machine.drives
        arguments = [path, path, "O", ".OPO", "RunOpl"]
        if app:
            file = str(drives.parse(f"{app.name}.{app.extension}", app.path.rstrip("\\") + "\\"))
            file = file if app.type & 0xF else ""
            action = "C" if file and not drives.exists(file) else "O"
            arguments = [path, file, action, f".{app.extension} ", app.name]
        return as_string(arguments[number - 1])

    def _module_path(self, name: bytes) -> str:
        related = self._own_path._replace(name="")  # so in an OPA, the extension is .OPA
        return str(self.machine.drives.parse(as_name(name), str(related)))

    @keyword("LOADM", allocates=True)
    def load(self, hidden: int, name: bytes) -> None:
        path = self._module_path(name)
        require(all(each.path != path for each in self.loaded), Error.MODULE_ALREADY_LOADED)
        require(len(self.loaded) < _MAX_MODULES, Error.TOO_MANY_MODULES)
        try:
            module = read_module(self.machine.drives.read(path), path)
        except Problem:
            raise NamedError(Error.BAD_FILE_TYPE, path) from None
        except PsionError as error:
            is_missing = error.code == Error.NO_SUCH_FILE
            raise NamedError(Error.NO_SUCH_MODULE if is_missing else error.code, path) from None
        newest = SERIES_3 if self.context.is_for_series_3 else SERIES_3A
        require(module.runtime_version <= newest, Error.INCOMPATIBLE_TRANSLATOR)
        self.loaded.append(
            Loaded(path, module, self.context.heap.claim(table_size(module), hidden))
        )

    @keyword("UNLOADM")
    def unload(self, name: bytes) -> None:
        path = self._module_path(name)
        found = [each for each in self.loaded if each.path == path]
        require(found, Error.MODULE_NOT_LOADED)
        self.loaded.remove(found[0])
        self.context.heap.free(found[0].cell)
        self._linker.forget_links()

    @keyword("CACHE", allocates=True)
    def create_cache(self, hidden: int, size: int, limit: int) -> None:
        """Only its memory is emulated, since every procedure is compiled once and kept."""
        require(not self._cache, Error.IN_USE)
        heap = self.context.heap
        self._cache = heap.claim(max(size & 0xFFFF, _SMALLEST_CACHE), hidden + _CACHE_INDEX)
        heap.claim(_CACHE_INDEX, hidden)
        self._cache_limit = limit & 0xFFFF
        self._linker.on_link = self._grow_cache
        self.cache_on()

    def _grow_cache(self, procedure: Procedure) -> None:
        heap = self.context.heap
        self._cache_used += len(procedure.code) + _CACHED_HEADER
        wanted = min(self._cache_used, self._cache_limit)
        # The machine gives up on growing before a procedure's variables would have to.
        if heap.length(self._cache) < wanted < heap.room // 2:
            self._cache = heap.resize(self._cache, wanted) or self._cache

    @keyword("CACHE ON")
    def cache_on(self) -> None:
        self._linker.set_caching(bool(self._cache))

    @keyword("CACHE OFF")
    def cache_off(self) -> None:
        self._linker.set_caching(False)

    @keyword("CACHETIDY")
    def tidy_cache(self) -> None:
        self._cache_used = 0

    @keyword("EVAL", allocates=True)
    def evaluate(self, hidden: int, expression: bytes) -> float:
        procedure = _translate_expression(as_name(expression))
        error, self.context.error = self.context.error, 0  # it has an ERR of its own
        try:
            return float(self._linker.run("", procedure, hidden))
        finally:
            self.context.error = error


def _translate_expression(expression: str) -> Procedure:
    """EVAL sees nothing of the program that it is in. The first thing wrong decides the error."""
    from opl_export.translator import Refusal, translate
    from opl_export.translator.tokens import tokenize

    text = _WHOLE_NUMBER.sub(lambda match: match[1] or f"{match[0]}.0", expression)
    line = f"RETURN {text}"
    tokens = tokenize(line, 2)
    require(text.isprintable() and tokens[1].kind != "end", Error.SYNTAX)
    operands = (token for before, token in pairwise(tokens) if before.kind not in _OPERAND_ENDS)
    stranger = next((token for token in operands if token.kind in _VARIABLES), None)
    if stranger:  # the translator is to stop there, unless something stops it sooner
        line = line[: stranger.column - 1] + "!"
    try:
        procedure = translate(f"PROC value:\n{line}\nENDP", file="").module.procedures[0]
    except Refusal as refusal:
        if stranger and refusal.code == Error.ILLEGAL_CHARACTER:
            raise PsionError(Error.UNEXPECTED_NAME) from None
        raise PsionError(refusal.code) from None
    names = [instruction.name for instruction in decode(procedure.code)]
    require(names.index("RETURN") == len(names) - 1, Error.SYNTAX)  # one expression, no more
    require(not procedure.callees, Error.NO_SUCH_PROCEDURE)
    return procedure
