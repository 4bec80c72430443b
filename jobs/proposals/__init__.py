"""Running the scorer: on new answers, after a decision, and on a scheme that is not yet saved."""
