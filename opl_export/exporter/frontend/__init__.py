"""From Python's syntax to the intermediate form, refusing what cannot be exported."""
