"""Setting an activity up: its settings, its questions, and trying a scheme before it is saved."""
