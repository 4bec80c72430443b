"""Asking the school's own language model, where one is connected."""
