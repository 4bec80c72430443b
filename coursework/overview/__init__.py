"""The teacher's view of a class, and of one student's work."""
