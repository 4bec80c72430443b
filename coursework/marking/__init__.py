"""People's marks: decisions, the ticks that show them, identical and alike answers, and approval."""
