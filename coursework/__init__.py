"""Activities, schemes, answers, decisions, approval and history: the rules and their tables."""
