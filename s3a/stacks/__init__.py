"""Reads a stopped program's calls and variables in the terms of its source."""
