"""The marking desk. `next_card` and `sample_rules` are its rules, and know nothing of the database."""
