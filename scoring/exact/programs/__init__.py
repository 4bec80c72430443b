"""Reads code, in any language, as a row of tokens."""
