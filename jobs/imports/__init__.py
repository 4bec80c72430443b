"""Reading an uploaded file of answers, to preview it and then to store it."""
