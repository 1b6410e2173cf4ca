"""Runs translated OPL on the simulated machine."""
