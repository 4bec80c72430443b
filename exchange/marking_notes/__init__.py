"""A teacher's marking notes, turned into a draft scheme."""
