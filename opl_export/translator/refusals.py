"""Why a source is refused: the machine's error number, and words that help more than it does."""

import re
from enum import IntEnum

from opl_export.language.errors import error_text
from opl_export.problems import Place, SourceProblem


class Error(IntEnum):
    NO_MEMORY = -10
    NO_FILE = -33
    INVALID_NAME = -38
    LINE_TOO_LONG = -43
    MISSING_QUOTE = -70
    STRING_TOO_LONG = -71
    NAME_TOO_LONG = -73
    BAD_LOGICAL_NAME = -74
    BAD_FIELD_NAME = -75
    BAD_NUMBER = -76
    BAD_SUFFIX = -77
    ILLEGAL_CHARACTER = -78
    BAD_ARGUMENT = -79
    TYPE_MISMATCH = -80
    MISSING_LABEL = -81
    DUPLICATE_NAME = -82
    BAD_DECLARATION = -83
    BAD_ARRAY_SIZE = -84
    STRUCTURE = -85
    MISSING_ENDP = -86
    SYNTAX = -87
    BRACKETS = -88
    BAD_FIELD_LIST = -89
    TOO_COMPLEX = -90
    MISSING_COMMA = -91
    VARIABLES_TOO_LARGE = -92
    BAD_ASSIGNMENT = -93
    BAD_INDEX = -94
    INCONSISTENT_ARGUMENTS = -95


class Fault(Exception):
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
