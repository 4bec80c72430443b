"""A student's request for another look at a point, and the teacher's reply."""
