"""A form carries a digest of what it was filled from, so that nobody overwrites another's work unawares."""

import hashlib
import json


def digest(*values: object) -> str:
    text = json.dumps(values, default=str, sort_keys=True)
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()
