"""Matches a file's students to a course's members, by id or email and never by name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from rapidfuzz import fuzz, process

from exchange.answers.students import FileStudent
from exchange.formats.text import fold

_SUGGESTIONS = 3
_LIKENESS = 80
# Of one name with another. It is enough for 5,000 unmatched students in a class of as many.
_MOST_COMPARISONS = 30_000_000
_LONGEST_NAME = 200


@dataclass(frozen=True)
class EnrolledStudent:
    key: str
    name: str = ""
    email: str = ""
    # Ids that an export may show. Leave out Moodle's `sub`: a school's own 17 is not Moodle's user 17.
    ids: tuple[str, ...] = ()


@dataclass(frozen=True)
class StudentMatch:
    member: str | None = None
    by: Literal["id", "email"] | None = None
    reason: str = ""  # Why there is no member.
    suggestions: tuple[str, ...] = ()  # Members' keys, for the teacher to choose from.


def match_students(
    students: Sequence[FileStudent], members: Iterable[EnrolledStudent]
) -> dict[str, StudentMatch]:
    """A match for every student's key. No member is given to two students."""
    members = list(members)
    by_id: dict[str, set[str]] = defaultdict(set)
    by_email: dict[str, set[str]] = defaultdict(set)
    by_name: dict[str, set[str]] = defaultdict(set)
    for member in members:
        by_name[comparable_name(member.name)].add(member.key)
        for known_id in member.ids:
            by_id[_plain(known_id)].add(member.key)
        by_email[_plain(member.email)].add(member.key)
    by_id[""], by_email[""], by_name[""] = set(), set(), set()
    matches = {
        s.key: _unless_named_otherwise(
            _match(by_id[_plain(s.id)] | by_id[_plain(s.sis_id)], by_email[_plain(s.email)]),
            by_name[comparable_name(s.name)],
        )
        for s in students
    }
    claims = Counter(match.member for match in matches.values())
    free = {member.key: comparable_name(member.name) for member in members if claims[member.key] != 1}
    searches_left = _MOST_COMPARISONS // (len(free) + 1)
    for student in students:
        match = matches[student.key]
        if match.member is not None and claims[match.member] > 1:
            reason = "Another student in the file has the same id or email address."
            matches[student.key] = StudentMatch(reason=reason, suggestions=(match.member,))
        elif (
            match.member is None
            and not match.suggestions
            and searches_left
            and (name := comparable_name(student.name))
        ):
            searches_left -= 1
            alike = process.extract(name, free, scorer=fuzz.ratio, limit=_SUGGESTIONS, score_cutoff=_LIKENESS)
            matches[student.key] = replace(match, suggestions=tuple(key for _, _, key in alike))
    return matches


def _match(with_id: set[str], with_email: set[str]) -> StudentMatch:
    agreed = with_id & with_email if with_id and with_email else with_id | with_email
    if len(agreed) == 1:
        return StudentMatch(next(iter(agreed)), "id" if len(with_id) == 1 else "email")
    if not with_id and not with_email:
        return StudentMatch(reason="Nobody in the course has this id or email address.")
    reason = "Several people have this id or email address."
    if not agreed:
        reason = "The id and the email address belong to different people."
    return StudentMatch(reason=reason, suggestions=tuple(sorted(with_id | with_email)[: 2 * _SUGGESTIONS]))


def _unless_named_otherwise(match: StudentMatch, with_name: set[str]) -> StudentMatch:
    """A name matches nobody, but a classmate's name on the row means that something was mixed up."""
    if match.member is None or not with_name or match.member in with_name:
        return match
    reason = f"The name and the {'id' if match.by == 'id' else 'email address'} belong to different people."
    return StudentMatch(reason=reason, suggestions=(*sorted(with_name)[:_SUGGESTIONS], match.member))


def _plain(text: str) -> str:
    return text.strip().casefold()


def comparable_name(name: str) -> str:
    return " ".join(sorted(map(fold, name[:_LONGEST_NAME].replace(",", " ").split())))
