"""What the scorer is asked to do, and what it learns from. `jobs.proposals` runs it."""
