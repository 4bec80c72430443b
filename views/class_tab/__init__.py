"""The Class tab, and one student's work."""
