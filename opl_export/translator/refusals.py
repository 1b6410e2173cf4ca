"""Why a source is refused: the machine's error number, and words that help more than it does."""

import re

from opl_export.language.errors import Error, error_text
from opl_export.problems import Place, SourceProblem


class PendingRefusal(Exception):
    """A refusal on its way out of a pass, which knows neither the file's name nor its text."""

    def __init__(self, code: Error, detail: str, line: int, column: int) -> None:
        self.code, self.detail, self.line, self.column = code, detail, line, column


class Refusal(SourceProblem):
    """A source that cannot be translated. `code` is the error number that the machine gives."""

    def __init__(self, place: Place, code: int, detail: str) -> None:
        self.code = int(code)
        cause = f"{error_text(code)} (error {self.code}): {detail}"
        super().__init__(place, cause, _other_dialect(place.text))


_OTHER_DIALECTS = {
    r"#\s*[a-z]+|.*/\*|//": "this source is for a preprocessor, such as OPP: run that first",
    r'include\s*"|const\s+\w+[%&$]?\s*=|declare\s+(opx|external)|external\s+\w|caption\s*"'
    r"|app\s+\w+\s*,": "this is OPL for the Series 5; only Series 3 and 3a OPL is supported",
}


def _other_dialect(line: str) -> str:
    code = re.sub(r'"[^"]*"', '""', line).strip()
    for pattern, advice in _OTHER_DIALECTS.items():
        if re.match(pattern, code, re.IGNORECASE):
            return advice
    return ""
