"""Python's exceptions, and the errors that the compiler raises in Python's words."""

# mypy: disable-error-code="misc"

from typing import Any, NoReturn

from opl_export.portable import app, opl
from opl_export.stdlib.primitives import error_code, has_arity, raise_code, type_name
from opl_export.stdlib.runtime.codes import (
    DIVIDE_BY_ZERO,
    EXCEPTION,
    NO_MEMORY,
    OVERFLOW,
    STRING_TOO_LONG,
    SUBSCRIPT,
)
from opl_export.stdlib.runtime.console import finish


class BaseException:
    def __init__(self, *args: Any) -> None:
        self.args = args

    def __str__(self) -> str:
        args = self.args
        if has_arity(args, 0):
            return ""
        if has_arity(args, 1):
            return str(args[0])
        return str(args[0]) if len(args) == 1 else repr(args) if args else ""

    def __repr__(self) -> str:
        args = self.args
        return type_name(self) + ("(" + repr(args[0]) + ")" if len(args) == 1 else repr(args))


class SystemExit(BaseException):
    def __init__(self, *args: Any) -> None:
        self.args = args
        self.code = None if has_arity(args, 0) else args[0] if has_arity(args, 1) else args


class KeyboardInterrupt(BaseException): ...


class Exception(BaseException): ...


class ArithmeticError(Exception): ...


class ZeroDivisionError(ArithmeticError): ...


class OverflowError(ArithmeticError): ...


class AssertionError(Exception): ...


class AttributeError(Exception): ...


class FrozenInstanceError(AttributeError): ...


class EOFError(Exception): ...


class ImportError(Exception): ...


class ModuleNotFoundError(ImportError): ...


class LookupError(Exception): ...


class IndexError(LookupError): ...


class KeyError(LookupError):
    def __str__(self) -> str:
        args = self.args
        return repr(args[0]) if has_arity(args, 1) else repr(args) if args else ""


class MemoryError(Exception): ...


class NameError(Exception): ...


class UnboundLocalError(NameError): ...


class RuntimeError(Exception): ...


class NotImplementedError(RuntimeError): ...


class RecursionError(RuntimeError): ...


class StopIteration(Exception): ...


class SyntaxError(Exception): ...


class TypeError(Exception): ...


class ValueError(Exception): ...


class UnicodeError(ValueError): ...


class UnicodeDecodeError(UnicodeError): ...


class UnicodeEncodeError(UnicodeError): ...


class OSError(Exception):
    errno: Any = None
    strerror: Any = None
    filename: Any = None

    def __init__(self, *args: Any) -> None:
        if has_arity(args, 3):
            self.errno, self.strerror, self.filename = args
            self.args = args[0], args[1]
        else:
            self.errno, self.strerror = args if has_arity(args, 2) else (None, None)
            self.filename = None
            self.args = args

    def __str__(self) -> str:
        if self.filename is not None:
            return f"[Errno {self.errno}] {self.strerror}: {self.filename!r}"
        if self.errno is None or self.strerror is None:
            return super().__str__()
        return f"[Errno {self.errno}] {self.strerror}"


class FileNotFoundError(OSError): ...


class FileExistsError(OSError): ...


class PermissionError(OSError): ...


class IsADirectoryError(OSError): ...


class TimeoutError(OSError): ...


class PsionError(Exception):
    def __init__(self, code: int) -> None:
        self.args = (code,)
        self.code = code


IOError = OSError
raised: BaseException
"""The exception on its way to a handler."""


def caught() -> BaseException:
    """The first step of every handler. A limit of the device passes them all."""
    global raised
    code = error_code()
    if code == EXCEPTION:
        return raised
    if code > 0 or code in (OVERFLOW, DIVIDE_BY_ZERO, NO_MEMORY, SUBSCRIPT, STRING_TOO_LONG):
        raise_code(code)
    return PsionError(code)


def stop(cause: str) -> NoReturn:
    finish(1, "Stopped at a limit of the device: " + cause)
    app.finish()
    opl.STOP()
    raise_code(OVERFLOW)


def exit(code: object = None) -> NoReturn:
    raise SystemExit(code)


quit = exit


def type_error(message: str) -> NoReturn:
    raise TypeError(message)


def attribute_error(message: str) -> NoReturn:
    raise AttributeError(message)


def frozen(message: str) -> NoReturn:
    raise FrozenInstanceError(message)


def no_attribute(cls: str, name: str) -> NoReturn:
    raise AttributeError(f"'{cls}' object has no attribute '{name}'")


def undefined(name: str) -> NoReturn:
    raise NameError(f"name '{name}' is not defined")


def unbound(name: str) -> NoReturn:
    raise UnboundLocalError(
        f"cannot access local variable '{name}' where it is not associated with a value"
    )


def unset_free_variable() -> NoReturn:
    raise NameError("cannot access a free variable where it is not associated with a value")


def unsupported(sign: str, left: str, right: str) -> NoReturn:
    if sign == "+" and left in ("str", "list", "tuple"):
        raise TypeError(f'can only concatenate {left} (not "{right}") to {left}')
    raise TypeError(f"unsupported operand type(s) for {sign}: '{left}' and '{right}'")


def unordered(sign: str, left: str, right: str) -> NoReturn:
    raise TypeError(f"'{sign}' not supported between instances of '{left}' and '{right}'")


def check_arguments(count: int, function: str, least: int, most: int, takes_more: bool) -> None:
    if count < least or (count > most and not takes_more):
        wanted = least if count < least else most
        raise TypeError(f"{function}() takes {wanted} more positional arguments, not {count}")


def divided_by_zero() -> NoReturn:
    raise ZeroDivisionError("division by zero")


def float_by_zero() -> NoReturn:
    raise ZeroDivisionError("float division by zero")


def floordiv_by_zero() -> NoReturn:
    raise ZeroDivisionError("integer division or modulo by zero")


def mod_by_zero() -> NoReturn:
    raise ZeroDivisionError("integer modulo by zero")
