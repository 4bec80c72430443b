"""Fits the shipped weights, on features measured by the same code as in scoring."""
