"""A student's side of an activity: their terms, drafts, handing in and feedback."""
