"""The calls that a turn makes to one gradebook column. None of them is made inside a transaction."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from jobs.delivery.posts import Post
from lti.client import Lms
from lti.errors import LmsError, Reason
from lti.records import LmsResult

RESULTS_A_PAGE = 100
FAULTS_IN_A_ROW = 3
# After one of these, the next student's post would fare no better.
WHOLE_LMS = {Reason.UNREACHABLE, Reason.THROTTLED}
WHOLE_COLUMN = {
    Reason.UNPUBLISHED,
    Reason.CONCLUDED,
    Reason.COLUMN_GONE,
    Reason.NOT_AUTHORISED,
    Reason.FORBIDDEN_ADDRESS,
    Reason.DISCONNECTED,
}


@dataclass(frozen=True)
class Column:
    lms: Lms
    registration_id: int
    url: str

    def read(self, subs: Collection[str], class_size: int) -> dict[str, LmsResult]:
        """At least these students' grades: one by one, or the whole column if that takes fewer calls."""
        if len(subs) > 1 + class_size // RESULTS_A_PAGE:
            return self.read_all()
        results = {sub: self.lms.read_result(self.registration_id, self.url, sub) for sub in subs}
        return {sub: result for sub, result in results.items() if result}

    def read_all(self) -> dict[str, LmsResult]:
        return self.lms.read_results(self.registration_id, self.url)

    def send(self, posts: Sequence[Post], ends: float) -> LmsError | None:
        """Post in order until `ends`, noting each outcome. Returns the error that calls for a pause."""
        faults = 0
        for index, post in enumerate(posts):
            if time.time() > ends:
                break
            try:
                self.lms.post_score(self.registration_id, self.url, post.message)
            except LmsError as error:
                post.error = error
                faults = faults + 1 if error.retryable else 0
                if error.reason in WHOLE_LMS or faults >= FAULTS_IN_A_ROW:
                    return error
                if error.reason in WHOLE_COLUMN:
                    for other in posts[index:]:
                        other.error = error
                    break
            else:
                post.intent.accepted, faults = True, 0
        return None
