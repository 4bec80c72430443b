"""The marking desk. `next_card` and `blind_sample_rules` know nothing of the database."""
