"""Scenes of drawing and filing, run on our machine and on the ROMs."""
