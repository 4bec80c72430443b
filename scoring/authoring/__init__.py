"""Help for writing schemes. It loads no model, so it is quick enough to run as a teacher types."""
