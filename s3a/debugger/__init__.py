"""`s3a debug`: stops a program on the embedded emulator, and takes pdb's commands."""
