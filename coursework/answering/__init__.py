"""A student's side of an assignment: their terms, drafts, handing in and feedback."""
