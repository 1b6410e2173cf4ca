"""The names of one procedure, and where each lies in its frame."""

from dataclasses import dataclass
from enum import IntEnum, auto

from opl_export.language import opo
from opl_export.language.errors import Error
from opl_export.language.keywords import STRING, Type
from opl_export.translator.tokens import Token

LARGEST_FRAME = 0x7FFF
_POINTER = 2
_SIZES = (2, 4, 8)


class Storage(IntEnum):
    """The parts of a frame that hold something for each name, in their order."""

    CALLEE = auto()
    PARAMETER = auto()
    EXTERNAL = auto()
    GLOBAL = auto()
    LOCAL = auto()


_INDIRECT = (Storage.PARAMETER, Storage.EXTERNAL)
_DECLARED = (Storage.GLOBAL, Storage.LOCAL)


@dataclass(slots=True)
class Symbol:
    name: str
    type: Type
    storage: Storage
    is_array: bool = False
    length: int = 0
    """The elements of an array that is declared here, or the arguments of a callee."""
    capacity: int = 0
    offset: int = 0

    @property
    def is_indirect(self) -> bool:
        return self.storage in _INDIRECT

    @property
    def prefix(self) -> int:
        """The bytes before the value: an array's length, then a string's capacity."""
        return 2 * self.is_array + (self.type == STRING) if self.is_declared else 0

    @property
    def is_declared(self) -> bool:
        return self.storage in _DECLARED

    @property
    def size(self) -> int:
        if self.storage is Storage.CALLEE:
            return len(self.name) + 2
        if self.is_indirect:
            return _POINTER
        element = self.capacity + 1 if self.type == STRING else _SIZES[self.type]
        return self.prefix + element * max(self.length, 1)


class Scope:
    """A variable, an array and a procedure may share a name."""

    def __init__(self) -> None:
        self._symbols: dict[tuple[str, str], Symbol] = {}
        self._global_table = 0
        self.frame_size = opo.FRAME_HEADER

    def declare(self, token: Token, symbol: Symbol) -> Symbol:
        key = "call" if symbol.storage is Storage.CALLEE else "()" * symbol.is_array, symbol.name
        if key in self._symbols:
            raise token.refusal(Error.DUPLICATE_NAME, f"{symbol.name} is declared twice")
        self._symbols[key] = symbol
        entry = len(symbol.name) + 4 if symbol.storage is Storage.GLOBAL else 0
        self._global_table += entry
        self.frame_size += entry + symbol.size
        if self.frame_size > LARGEST_FRAME:
            raise token.refusal(
                Error.VARIABLES_TOO_LARGE, "the variables of one procedure must fit in 32 KB"
            )
        return symbol

    def variable(self, token: Token) -> Symbol:
        """The variable or array of this name. One that was not declared is an external."""
        is_array = token.kind == "array"
        return self._symbols.get(("()" * is_array, token.value)) or self.declare(
            token, Symbol(token.value, token.type, Storage.EXTERNAL, is_array)
        )

    def callee(self, token: Token, argument_count: int) -> Symbol:
        symbol = self._symbols.get(("call", token.value)) or self.declare(
            token, Symbol(token.value, token.type, Storage.CALLEE, length=argument_count)
        )
        if symbol.length != argument_count:
            raise token.refusal(
                Error.INCONSISTENT_ARGUMENTS,
                f"an earlier call of {symbol.name}: has {symbol.length}, not {argument_count}",
            )
        return symbol

    def stored(self, storage: Storage) -> list[Symbol]:
        return [symbol for symbol in self._symbols.values() if symbol.storage is storage]

    def variables(self) -> tuple[Symbol, ...]:
        return tuple(each for each in self._symbols.values() if each.storage is not Storage.CALLEE)

    def lay_out(self) -> None:
        offset = opo.FRAME_HEADER + self._global_table
        for symbol in sorted(self._symbols.values(), key=lambda symbol: symbol.storage):
            symbol.offset = offset + symbol.prefix
            offset += symbol.size

    def describe(self, name: Token, code: bytes, stack_size: int) -> opo.Procedure:
        """The procedure as its file has it. Call `lay_out` first."""
        declared = [symbol for symbol in self._symbols.values() if symbol.is_declared]
        return opo.Procedure(
            name=name.value,
            line=name.line - 1,
            frame_size=self.frame_size,
            stack_size=stack_size,
            parameters=tuple(each.type for each in self.stored(Storage.PARAMETER)),
            globals=tuple(
                opo.Global(each.name, each.type, each.is_array, each.offset)
                for each in self.stored(Storage.GLOBAL)
            ),
            callees=tuple(
                opo.Callee(each.name, each.length) for each in self.stored(Storage.CALLEE)
            ),
            externals=tuple(
                opo.External(each.name, each.type, each.is_array)
                for each in self.stored(Storage.EXTERNAL)
            ),
            strings=tuple((each.offset - 1, each.capacity) for each in declared if each.capacity),
            arrays=tuple(
                (each.offset - each.prefix, each.length) for each in declared if each.is_array
            ),
            code=code,
        )
