"""Ordinary Python to IR: reading, desugaring, type inference, then lowering onto a heap."""
