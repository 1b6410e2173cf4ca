"""Python to OPL. `passes` has the steps in order; docs/python.md says what is taken."""

from opl_export.exporter.passes import Export, export
from opl_export.exporter.scripts.passes import export_script

__all__ = ["Export", "export", "export_script"]
