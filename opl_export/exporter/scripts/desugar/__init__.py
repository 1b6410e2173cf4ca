"""Rewrites Python in the few instructions of `core`."""
