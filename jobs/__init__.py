"""Background work. A job takes an id, reloads its rows and is safe to repeat."""
