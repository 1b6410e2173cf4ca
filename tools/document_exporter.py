"""Writes the dumps in docs/exporter.md anew, from its example: python -m tools.document_exporter"""

import re
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from opl_export.exporter import export, export_script
from opl_export.exporter.ir.nodes import Proc
from opl_export.exporter.ir.printer import dump
from tools.compare_exporter import FACTS, load

PAGE = Path(__file__).parents[1] / "docs/exporter.md"
_FUNCTION = "charge"
_DUMP = re.compile(r"^```text (.+)\n(?:.*\n)*?```$", re.MULTILINE)


def _dumps(source: str) -> dict[str, str]:
    """By the name of the pass. Those of a script start with `script`."""
    found = {}

    def note(prefix: str, name: str, procs: Sequence[Proc]) -> None:
        found[prefix + name] = dump([proc for proc in procs if proc.name == _FUNCTION])

    with tempfile.TemporaryDirectory() as folder:
        text = export(load(source, Path(folder)), FACTS, partial(note, "")).modules["TEST"]
        export_script(next(Path(folder).iterdir()), FACTS, True, partial(note, "script "))
    start = text.index(f"PROC {_FUNCTION}:")
    return found | {"listing": text[start : text.index("ENDP", start)] + "ENDP\n"}


def current_page() -> str:
    page = PAGE.read_text("utf-8")
    dumps = _dumps(page.split("```python\n")[1].split("```")[0])
    return _DUMP.sub(lambda block: f"```text {block[1]}\n{dumps[block[1]]}```", page)


if __name__ == "__main__":
    PAGE.write_text(current_page(), "utf-8")
