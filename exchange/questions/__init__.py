"""Question banks, read as drafts that may still lack something to mark against."""
