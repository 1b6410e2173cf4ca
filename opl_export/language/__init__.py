"""What OPL is made of: its keywords, instructions, errors and file format."""
