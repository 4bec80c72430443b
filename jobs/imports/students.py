"""Who each of a file's students is: matched by id or email, remembered, or left for the teacher."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from flask_babel import gettext as _
from sqlalchemy import select

from coursework.imports.planning import ImportedStudent, current_attempts
from coursework.imports.records import NEW, SKIP, EarlierWork, ImportChoices, UnmatchedStudent
from coursework.tables import Alias, Member
from coursework.visibility import Viewer
from exchange.answers.responses import Responses
from exchange.answers.students import FileStudent
from exchange.matching.students import EnrolledStudent, match_students
from jobs.imports.earlier_work import likely_holders


@dataclass
class Placement:
    imported: dict[str, ImportedStudent] = field(default_factory=dict)
    unmatched: list[UnmatchedStudent] = field(default_factory=list)
    earlier_work: list[EarlierWork] = field(default_factory=list)
    free_members: list[tuple[int, str]] = field(default_factory=list)
    skipped: int = 0
    unchosen: int = 0


def key_from(*parts: str) -> str:
    return hashlib.blake2b("\0".join(parts).encode(), digest_size=16).hexdigest()


def place_students(viewer: Viewer, found: Responses, choices: ImportChoices) -> Placement:
    return _Placer(viewer, found).place(choices)


class _Placer:
    def __init__(self, viewer: Viewer, found: Responses) -> None:
        session, activity = viewer.session, viewer.activity
        students = viewer.members().where(Member.in_the_class())
        self.members: dict[int, Member] = {member.id: member for member in session.scalars(students)}
        self.viewer, self.found, self.students = viewer, found, found.students
        self.with_work = current_attempts(viewer).keys()
        self.aliases = _aliases(found.students)
        rows = session.execute(select(Alias.digest, Alias.member_id).filter_by(activity_id=activity.id))
        known = {alias: self.members[member_id] for alias, member_id in rows if member_id in self.members}
        self.remembered = {key: known[alias] for key, alias in self.aliases.items() if alias in known}
        # Only Canvas's own reports hold the LMS's number for a user. Anyone else's 17 is another 17.
        own_ids = found.layout.kind.startswith("canvas")
        listed = [
            EnrolledStudent(str(m.id), m.name, m.email, (m.sourced_id, m.lms_user_id if own_ids else ""))
            for m in self.members.values()
            if m.sub is not None
        ]
        self.matches = match_students(found.students, listed)
        self.result = Placement()

    def place(self, choices: ImportChoices) -> Placement:
        self._ask_about_earlier_work(choices)
        certain = self._certain()
        taken = set(certain.values())
        picks = {s.key: choices.students.get(s.key, "") for s in self.students if s.key not in certain}
        claims = Counter(picks.values())
        for student in self.students:
            if student.key in certain:
                self._import(student, certain[student.key])
                continue
            pick = picks[student.key] or (NEW if self._kept_as(student) else "")
            clash = pick not in ("", NEW, SKIP) and (
                claims[pick] > 1 or not self._may_be(student, pick, taken)
            )
            self._ask_about(student, "" if clash else pick, clash, taken)
            self._follow_choice(student, "" if clash else pick or choices.other_students)
        if self.result.unmatched:
            held = taken | {member.id for member in self.remembered.values()}
            free = (member for member in self.members.values() if member.id not in held)
            labels = [(member.id, _label(member.name, member.email or member.sourced_id)) for member in free]
            self.result.free_members = sorted(labels, key=lambda pair: pair[1].casefold())
        return self.result

    def _ask_about_earlier_work(self, choices: ImportChoices) -> None:
        """A mended id or email address makes a stranger of a student whose work is here without a link."""
        held = {member.id for member in self.remembered.values()}
        unclaimed = [
            m for m in self.members.values() if m.sub is None and m.id in self.with_work and m.id not in held
        ]
        new = [
            student
            for student in self.students
            if student.key not in self.remembered
            and int(self.matches[student.key].member or 0) not in self.with_work
        ]
        for student, holder, is_plain in likely_holders(self.viewer, self.found, new, unclaimed):
            choice = choices.same_person.get(student.key, "yes" if is_plain else "")
            kept_as = _label(holder.name, holder.email or holder.sourced_id)
            self.result.earlier_work.append(
                EarlierWork(key=student.key, label=_described(student), kept_as=kept_as, choice=choice)
            )
            if choice == "yes":
                self.remembered[student.key] = holder

    def _certain(self) -> dict[str, int]:
        """The teacher's earlier word comes first. A member whom two students claim goes to neither."""
        sure = {}
        for student in self.students:
            earlier, match = self.remembered.get(student.key), self.matches[student.key].member
            if earlier and earlier.sub is not None:
                sure[student.key] = earlier.id
            elif match and not (earlier and int(match) in self.with_work):
                sure[student.key] = int(match)
        claims = Counter(sure.values())
        return {key: member_id for key, member_id in sure.items() if claims[member_id] == 1}

    def _kept_as(self, student: FileStudent) -> int | None:
        earlier = self.remembered.get(student.key)
        return earlier.id if earlier and earlier.sub is None else None

    def _may_be(self, student: FileStudent, pick: str, taken: set[int]) -> bool:
        member_id = int(pick) if pick.isdecimal() else 0
        if member_id not in self.members or member_id in taken:
            return False
        if self.members[member_id].sub is None and self.members[member_id] in self.remembered.values():
            return False
        return not (self._kept_as(student) and member_id in self.with_work)

    def _ask_about(self, student: FileStudent, pick: str, clash: bool, taken: set[int]) -> None:
        match = self.matches[student.key]
        reason = match.reason or _("The person with this id or email address has other work here.")
        if clash:
            reason = _("The person you chose has another row, or other work here. Choose again.")
        elif not (student.id or student.sis_id or student.email):
            reason = _("The file gives no id or email address.")
        suggestions = [int(key) for key in match.suggestions if int(key) not in taken]
        self.result.unmatched.append(
            UnmatchedStudent(
                key=student.key,
                label=_described(student),
                reason=reason,
                suggestions=suggestions,
                choice=pick,
            )
        )

    def _follow_choice(self, student: FileStudent, pick: str) -> None:
        if not pick:
            self.result.unchosen += 1
        elif pick == SKIP:
            self.result.skipped += 1
        else:
            self._import(student, self._kept_as(student) if pick == NEW else int(pick))
            self.result.imported[student.key].alias = self.aliases.get(student.key)

    def _import(self, student: FileStudent, member_id: int | None) -> None:
        kept_as = self._kept_as(student)
        self.result.imported[student.key] = ImportedStudent(
            name=student.name or student.key,
            email=student.email,
            sourced_id=student.sis_id or student.id,
            member_id=member_id,
            kept_as=None if kept_as == member_id else kept_as,
        )


def _aliases(students: Sequence[FileStudent]) -> dict[str, str]:
    """For those whom a later file would describe in the same way. A row's place says nothing."""
    described = {
        student.key: key_from(student.id, student.sis_id, student.email, student.name or student.key)
        for student in students
        if not student.key.startswith("row ")
    }
    counts = Counter(described.values())
    return {key: alias for key, alias in described.items() if counts[alias] == 1}


def _described(student: FileStudent) -> str:
    return _label(student.name, student.email or student.sis_id or student.id) or student.key


def _label(name: str, detail: str) -> str:
    return f"{name} ({detail})" if name and detail else name or detail
