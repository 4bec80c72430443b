"""Everything held about a person or a course: handing it over, and erasing it."""
