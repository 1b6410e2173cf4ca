"""The back end that runs a real ROM in MAME."""
