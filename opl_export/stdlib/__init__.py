"""Python's built-in types and modules, written in exportable Python."""
