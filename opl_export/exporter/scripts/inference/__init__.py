"""Finds the types of the whole program, and what each operation means for them."""
