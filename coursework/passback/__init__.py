"""What the LMS's gradebook is owed, and what a teacher can ask of it. `jobs.passback` sends it."""
