"""Runs scripts: on CPython as the reference, and with the host's standard streams."""
