"""The services of the operating system, which CALL, OS and 8086 code ask for by an interrupt."""
