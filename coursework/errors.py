"""Why the rules said no. Each message is written for the person who asked."""


class RefusedError(Exception):
    """The request breaks a rule, and nothing was changed."""


class ForbiddenError(RefusedError):
    """This person may not do this."""


class MissingError(RefusedError):
    """No such thing exists where this person may look."""


class OvertakenError(RefusedError):
    """Someone else changed it after this person last saw it."""
