"""Reads and compares mathematics. Lark, mpmath and SymPy are loaded when a text first needs them."""
