"""The marking desk. `choices`, `dealing` and `sampling` are its rules, and know nothing of the database."""
