"""Passes that make the IR smaller or faster."""
