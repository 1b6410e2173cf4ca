"""Compares whole console scripts on the device with the same scripts on CPython."""
