"""Python's built-in types and functions, as a script gets them on the device."""
