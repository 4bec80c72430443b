"""Text in, proposals out. Knows nothing of Flask, SQL or LTI."""
