"""Files out: spreadsheets, and grades in the form that an LMS takes back."""
