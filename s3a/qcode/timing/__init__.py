"""Counts the time that a program would take on the machine. docs/speed.md has the model.

All work is counted in *terms*, such as "drawing: gFILL rows". `costs.csv` has the price of each.
"""
