"""What can go wrong between the tool and an LMS, in words for the person who meets it.

The sentences are marked for translation here, and passed through `gettext` where they are shown.
"""

from enum import StrEnum


def N_(sentence: str) -> str:  # noqa: N802 (the name that Babel extracts)
    return sentence


class Fixer(StrEnum):
    YOU = N_("You can fix this: go back to your course and open the activity again.")
    BROWSER = N_("You can fix this: allow cookies for this site, then open the activity from your course.")
    TEACHER = N_("The course's teacher can fix this.")
    LMS_ADMIN = N_("The administrator of your learning platform can fix this. Show them this page.")
    TOOL_ADMIN = N_("Whoever runs Markalign at your school can fix this. Show them this page.")


class Problem(StrEnum):
    NOT_FROM_LMS = N_("Markalign opens from an activity in your course, not from a bookmark or a link.")
    UNKNOWN_LMS = N_("This learning platform is not connected to Markalign.")
    AMBIGUOUS_LMS = N_(
        "Several learning platforms share these details, and the launch does not say which one it is from. "
        "The tool's login address there must end in ?site= and the platform's host name."
    )
    UNKNOWN_DEPLOYMENT = N_("This installation of Markalign in the learning platform has not been approved.")
    LMS_REFUSED = N_("The learning platform did not sign you in. Your session there may have ended.")
    EXPIRED = N_("This launch took too long, and has expired.")
    REPLAYED = N_("This launch has been used already. That happens after reloading or going back.")
    OTHER_BROWSER = N_("Markalign could not confirm that this launch began in this browser.")
    NO_COOKIES = N_("Your browser is refusing Markalign's cookies, which keep your sign-in safe.")
    CLOCK = N_("The clocks of the learning platform and of Markalign disagree by more than a minute.")
    KEYS_UNAVAILABLE = N_("Markalign could not fetch the learning platform's public keys.")
    BAD_SIGNATURE = N_("The launch does not carry the learning platform's signature.")
    WRONG_AUDIENCE = N_("The launch was meant for another tool, or came from another platform.")
    MALFORMED = N_("The launch lacks something that LTI 1.3 requires.")
    UNSUPPORTED = N_("Markalign does not handle this kind of launch.")
    NO_COURSE = N_("Markalign was opened outside a course. Add it to a course as an activity.")
    BAD_INVITATION = N_("This invitation link has expired or has been used. A new one is needed.")
    NOT_REGISTERING = N_(
        "This invitation is not for opening in a browser. Paste it into the learning platform: "
        "in Moodle under Manage tools, in Canvas under Developer Keys as an LTI Registration."
    )
    UNSAFE_ADDRESS = N_("The learning platform gave an address that is not https, or is not its own.")
    REGISTRATION_FAILED = N_("The learning platform did not complete the registration.")


class LaunchError(Exception):
    """`detail` is a hint for an administrator. It never holds a token or a person's name."""

    def __init__(self, problem: str, who_can_fix: str, detail: str = "") -> None:
        super().__init__(problem)
        self.problem = problem
        self.who_can_fix = who_can_fix
        self.detail = detail


class Reason(StrEnum):
    NOT_A_STUDENT = "not_a_student"
    STUDENT_REFUSED = "student_refused"
    UNPUBLISHED = "unpublished"
    CONCLUDED = "concluded"
    LOCKED = "locked"
    COLUMN_GONE = "column_gone"
    ATTEMPTS_USED = "attempts_used"
    STALE_TIMESTAMP = "stale_timestamp"
    THROTTLED = "throttled"
    UNREACHABLE = "unreachable"
    LMS_FAULT = "lms_fault"
    BAD_REPLY = "bad_reply"
    NOT_AUTHORISED = "not_authorised"
    FORBIDDEN_ADDRESS = "forbidden_address"
    DISCONNECTED = "disconnected"
    REFUSED = "refused"


EXPLANATIONS = {
    Reason.NOT_A_STUDENT: N_(
        "The LMS does not count this person as a student of the course. "
        "They may have left or be staff, or the course may be unpublished."
    ),
    Reason.STUDENT_REFUSED: N_(
        "The LMS would not take this student's grade. They may have left the course, or its firewall may "
        "object to the comment."
    ),
    Reason.UNPUBLISHED: N_("The assignment is not published in the LMS."),
    Reason.CONCLUDED: N_("The course has ended in the LMS, which no longer accepts its grades."),
    Reason.LOCKED: N_("The grade appears to be locked in the LMS, or its grading period is closed."),
    Reason.COLUMN_GONE: N_("The gradebook column, or its course, is no longer in the LMS."),
    Reason.ATTEMPTS_USED: N_("The student has used all the attempts that the LMS allows."),
    Reason.STALE_TIMESTAMP: N_("The LMS holds a more recent change to this grade."),
    Reason.THROTTLED: N_("The LMS has asked Markalign to slow down."),
    Reason.UNREACHABLE: N_("The LMS could not be reached, or did not answer in time."),
    Reason.LMS_FAULT: N_("The LMS reported a fault of its own."),
    Reason.BAD_REPLY: N_("The LMS sent a reply that Markalign could not read."),
    Reason.NOT_AUTHORISED: N_(
        "The LMS does not allow Markalign to do this. Its administrator should check that the tool is "
        "active, that its grade and roster services are on, and that the LMS can reach the tool's keys."
    ),
    Reason.FORBIDDEN_ADDRESS: N_("The LMS pointed to an address that is not registered as its own."),
    Reason.DISCONNECTED: N_("This LMS has been disconnected from Markalign."),
    Reason.REFUSED: N_("The LMS refused, without a reason that Markalign recognises."),
}

TEMPORARY = frozenset({Reason.THROTTLED, Reason.UNREACHABLE, Reason.LMS_FAULT, Reason.BAD_REPLY})


class LmsError(Exception):
    """A failed call. It keeps none of the reply, because Moodle echoes the student's feedback in it."""

    def __init__(self, reason: Reason, status: int | None = None, retry_after: float | None = None) -> None:
        super().__init__(f"{reason} (HTTP {status})" if status else str(reason))
        self.reason = reason
        self.status = status
        self.retry_after = retry_after

    @property
    def retryable(self) -> bool:
        """Whether the same request may succeed later with nobody's help. A failed post may have landed."""
        return self.reason in TEMPORARY

    @property
    def explanation(self) -> str:
        return EXPLANATIONS[self.reason]
