"""Drives and files."""
