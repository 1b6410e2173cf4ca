"""Finds the modules, classes and functions of a script, without running any of it."""
