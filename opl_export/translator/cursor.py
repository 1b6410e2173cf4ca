"""The parser's place in the source."""

from opl_export.language.errors import Error
from opl_export.language.keywords import INT
from opl_export.translator.refusals import PendingRefusal
from opl_export.translator.tokens import Token, tokenize


class Cursor:
    """`token` is the next token. Lines are read as they are needed; after the last comes "eof"."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self._line = 0
        self._rest: list[Token] = []
        self.token = Token("end", "", INT, 1, 1)
        self.advance()

    def advance(self) -> Token:
        """Step over the next token, and return it."""
        token = self.token
        if token.kind == "error":
            raise token.value
        if not self._rest:
            if self._line == len(self.lines):
                self.token = Token("eof", "", INT, token.line, token.column)
                return token
            self._rest = tokenize(self.lines[self._line], self._line + 1)[::-1]
            self._line += 1
        self.token = self._rest.pop()
        return token

    def at_whole_array(self) -> bool:
        """Whether an array's name and empty brackets come next."""
        return self.token.kind == "array" and self._rest[-1].kind == ")"

    def accept(self, kind: str) -> bool:
        if self.token.kind == kind:
            self.advance()
            return True
        if self.token.kind == "error":
            raise self.token.value
        return False

    def expect(self, kind: str, code: Error, detail: str) -> Token:
        if self.token.kind != kind:
            raise self.refusal(code, detail)
        return self.advance()

    def refusal(self, code: Error, detail: str) -> PendingRefusal:
        """A refusal at the next token, unless that token cannot even be read."""
        if self.token.kind == "error":
            unreadable: PendingRefusal = self.token.value
            return unreadable
        return self.token.refusal(code, detail)

    def comma(self) -> None:
        self.expect(",", Error.MISSING_COMMA, "another argument must follow")

    def end_statement(self) -> Token:
        if self.token.kind == "end":
            return self.advance()
        if self.token.kind == ")":
            raise self.refusal(Error.BRACKETS, "this bracket closes nothing")
        raise self.refusal(Error.SYNTAX, "the statement should end here")

    def skip_empty_statements(self) -> None:
        while self.token.kind == "end":
            self.advance()
