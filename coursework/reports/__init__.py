"""Reading an activity back: its marks, what they show about the class, and its history."""
