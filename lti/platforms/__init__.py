"""Where LMSs differ. `standard` follows the specification; the others override what they must."""

from lti.platforms.canvas import Canvas
from lti.platforms.moodle import Moodle
from lti.platforms.standard import Dialect

DIALECTS = {dialect.name: dialect for dialect in (Moodle(), Canvas(), Dialect())}


def dialect_of(platform: str) -> Dialect:
    """By a registration's `platform`, or by the product family code that an LMS gives for itself."""
    return DIALECTS.get(platform, DIALECTS[Dialect.name])


__all__ = ["DIALECTS", "Dialect", "dialect_of"]
