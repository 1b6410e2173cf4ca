"""The OPL files that an app lists, whose procedures become part of its program."""

from dataclasses import dataclass

from opl_export.language.keywords import FLOAT, SUFFIXES, Type
from opl_export.problems import Place


@dataclass(frozen=True)
class OwnProcedure:
    name: str  # in capitals, with its suffix
    parameters: tuple[Type, ...]
    lines: tuple[Place, ...]

    @property
    def result(self) -> Type:
        return next((kind for kind, end in SUFFIXES.items() if end == self.name[-1]), FLOAT)


@dataclass(frozen=True)
class OwnOpl:
    procedures: tuple[OwnProcedure, ...] = ()
    globals: tuple[str, ...] = ()
    """Declarations, which last as long as the app."""
    variables: tuple[str, ...] = ()
    """The names of all its globals and externals."""

    @property
    def names(self) -> list[str]:
        """Those that the exporter must leave alone."""
        guards = map(self._guard_name, self.procedures)
        return [*(each.name for each in self.procedures), *guards, *self.variables]

    def call(self, procedure: OwnProcedure) -> str:
        """With a `{}` for each argument."""
        return _call(self._guard_name(procedure), ["{}"] * len(procedure.parameters))

    def guards(self, code: str) -> list[str]:
        """Those that `code` calls. Errors above 0 stand for Python's, so a guard lets none out."""
        return [
            self._guard(each) for each in self.procedures if f"{self._guard_name(each)}:" in code
        ]

    def spare_name(self, index: int) -> str:
        """One of the names that none of its procedures has."""
        taken = {each.name.rstrip("%&$") for each in self.procedures}
        names = (f"OWN{number}" for number in range(index + len(taken) + 1))
        return [name for name in names if name not in taken][index]

    def _guard_name(self, procedure: OwnProcedure) -> str:
        return self.spare_name(self.procedures.index(procedure)) + SUFFIXES[procedure.result]

    def _guard(self, procedure: OwnProcedure) -> str:
        names = [f"s3a{at}{SUFFIXES[kind]}" for at, kind in enumerate(procedure.parameters)]
        return (
            f"PROC {_call(self._guard_name(procedure), names)}\n"
            f" ONERR failed\n RETURN {_call(procedure.name, names)}\n"
            " failed:: :ONERR OFF\n RAISE MIN(ERR,-1)\nENDP"
        )


def _call(name: str, arguments: list[str]) -> str:
    return f"{name}:({','.join(arguments)})" if arguments else f"{name}:"
