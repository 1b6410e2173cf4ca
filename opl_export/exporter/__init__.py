"""Python to OPL. `passes` has the steps in order; docs/exporter.md explains them."""

from opl_export.exporter.passes import Export, export
from opl_export.exporter.scripts.passes import export_script

__all__ = ["Export", "export", "export_script"]
