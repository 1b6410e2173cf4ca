"""Where a program's device time and memory go."""
