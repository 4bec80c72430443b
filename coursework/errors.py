"""Why the rules said no. Each message is written for the person who asked."""

from flask_babel import gettext as _


class RefusedError(Exception):
    """The request breaks a rule, and nothing was changed."""


class ForbiddenError(RefusedError):
    """This person may not do this."""


class MissingError(RefusedError):
    """No such thing exists where this person may look."""


class OvertakenError(RefusedError):
    """Someone else changed it after this person last saw it."""


class UnconfirmedError(RefusedError):
    """The change has an effect that its maker may not expect. The message says what, for them to accept."""


def scheme_changed() -> OvertakenError:
    return OvertakenError(_("The marking scheme changed while you had this open. Please look again."))


def marked_meanwhile() -> OvertakenError:
    return OvertakenError(_("Someone marked this answer while you had it open. Their mark stands."))
