"""Passing grades back to the LMS. docs/gradebook.md says how it stays safe."""
