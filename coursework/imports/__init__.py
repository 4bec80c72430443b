"""Answers that were written elsewhere: what the teacher chose, what would change, and storing it."""
