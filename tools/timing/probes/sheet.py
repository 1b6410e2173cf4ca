"""A program of probes. Each is the stretch between two calls of ERR$, which MAME can time.

A key that is pressed meanwhile divides it.
"""

from dataclasses import dataclass, field

from opl_export.translator import translate

MARK = "ERR$(1)"


@dataclass
class Sheet:
    name: str
    declarations: str = ""
    procedures: str = ""
    files: dict[str, bytes] = field(default_factory=dict)
    is_application: bool = False
    ending: str = ""  # of each probe
    lines: list[str] = field(default_factory=list)
    labels: list[str] = field(
        default_factory=list
    )  # of the stretch after each mark; empty if untimed
    keys: list[str] = field(default_factory=list)  # one for each time that it waits
    _setting: str = ""

    def do(self, *statements: str) -> None:
        """Untimed."""
        self.lines += statements
        self._setting = " :".join(statements)

    def time(self, statement: str, times: int = 1, keys: str = "", title: str = "") -> None:
        loop = ["n%=0", "DO", statement, f"n%=n%+1 :UNTIL n%={times}"] if times > 1 else [statement]
        self.lines += [MARK, *loop, self.ending, *["PAUSE 6"] * bool(keys), MARK]
        label = f"{self.name}: {(title or statement)[:70]!r} after {self._setting[:60]!r}"
        self.keys += keys.split() * times
        self.labels += [label, *(f"{key} in {label}" for key in keys.split() * times), ""]

    def repeat(self, *statements: str, times: int = 40) -> None:
        """For quick statements, each so often that the loop is the lesser part."""
        for statement in statements:
            self.time("\n".join([statement] * 5), times, title=statement)

    @property
    def entry(self) -> str:
        return "APP/PROBE.OPA" if self.is_application else "OPO/PROBE.OPO"

    def disk(self) -> dict[str, bytes]:
        head = ["APP Probe", "TYPE 0", "ENDA"] * self.is_application
        main = ["PROC main:", "LOCAL n%", self.declarations, *self.lines, "ENDP"]
        source = "\n".join([*head, *main, self.procedures])
        return self.files | {self.entry: translate(source, file=self.name).data}
