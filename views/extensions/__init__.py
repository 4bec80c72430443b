"""More time, or another attempt, for one student."""
