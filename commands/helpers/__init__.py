"""What the commands share, and the longer parts of `demo` and `doctor`. None of these is a command."""
