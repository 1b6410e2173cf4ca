"""The standard modules that a script may import, each under its own name."""
