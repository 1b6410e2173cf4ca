"""Chooses how each value is stored, and writes the typed program as IR."""
