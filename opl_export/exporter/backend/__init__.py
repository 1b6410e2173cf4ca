"""From the IR to the text of OPL."""
