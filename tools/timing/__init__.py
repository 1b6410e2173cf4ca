"""Fits the costs of device time to the ROMs in MAME, and checks the estimates against them."""
