"""Moodle's gradebook, as observed on 4.5."""

import json

from sandbox.courses import Column
from sandbox.gradebook import Gradebook
from sandbox.records import Grade, Person, RefusalError, format_time, is_number, parse_time
from sandbox.vocabulary import Json

REQUIRED = ("userId", "timestamp", "gradingProgress", "activityProgress")


class MoodleGradebook(Gradebook):
    def apply(self, column: Column, person: Person | None, score: Json) -> None:
        stamp = parse_time(score.get("timestamp"))
        if person is None or stamp is None or column.course.role(person) != "student" or _malformed(score):
            # One message covers a bad body and a person who cannot be graded.
            raise RefusalError(400, "Incorrect score received" + json.dumps(score))
        grade = column.grade(person)
        if grade.modified is not None and int(stamp) <= grade.modified:
            raise RefusalError(
                409, f"Refusing score with an earlier timestamp for item {column.id} and user {person.sub}"
            )
        if grade.locked or column.locked:
            raise RefusalError(500, "Internal Server Error")
        number = None
        if score["gradingProgress"] == "FullyGraded" and score.get("scoreGiven") is not None:
            number = round(score["scoreGiven"] * column.maximum / score["scoreMaximum"], 5)
        comments = [str(score["comment"])] if score.get("comment") else []
        write = self._write_activity_grade if column.own else self._write_manual_grade
        write(column, grade, number, comments, int(stamp))

    def _write_activity_grade(
        self, column: Column, grade: Grade, number: float | None, comments: list[str], stamp: int
    ) -> None:
        grade.raw, grade.raw_maximum = number, column.maximum
        if grade.overridden:
            return
        grade.score = None if number is None else column.clamp(number)
        grade.comments, grade.set_by = comments, "tool"
        if number is not None:
            grade.modified = stamp
        else:
            grade.modified = int(self.site.clock()) if comments else None

    def _write_manual_grade(
        self, column: Column, grade: Grade, number: float | None, comments: list[str], stamp: int
    ) -> None:
        final = None if number is None else column.clamp(number)
        if (final, comments) != (grade.score, grade.comments):
            grade.score, grade.comments, grade.set_by, grade.modified = final, comments, "tool", stamp

    def result(self, column: Column, person: Person) -> Json | None:
        grade = column.grade(person)
        if grade.modified is None:
            return None
        result: Json = {"id": f"{self.site.column_url(column, '/results')}&user_id={person.sub}"}
        result["userId"] = person.sub
        if grade.score is not None:
            result |= {"resultScore": grade.score, "resultMaximum": grade.raw_maximum or column.maximum}
            result |= {"comment": grade.comment} if grade.comment else {}
            result |= {"scoreOf": self.site.column_url(column), "timestamp": format_time(grade.modified)}
        return result

    def override(self, column: Column, person: Person, score: float | None, comment: str | None) -> None:
        grade = column.grade(person)
        grade.score = None if score is None else column.clamp(score)
        grade.set_by, grade.modified, grade.raw_maximum = "teacher", int(self.site.clock()), column.maximum
        # An edit in a column that the tool added is no override: the next post replaces it.
        grade.overridden = column.own
        if comment:
            grade.comments = [comment]

    def set_maximum(self, column: Column, maximum: float) -> None:
        """Regrading keeps a grade's share, though not an override's, and its result keeps the old maximum."""
        column.maximum = maximum
        for grade in list(column.grades.values()):
            if grade.raw is not None and grade.raw_maximum and not (grade.overridden or grade.locked):
                grade.score = column.clamp(round(grade.raw / grade.raw_maximum * maximum, 5))

    def update_maximum(self, column: Column, maximum: float) -> None:
        """As `grade_item::rescale_grades_keep_percentage`, which takes an empty grade for a 0.

        Anyone with a grade elsewhere in the course has an empty one here, so every student is given one.
        """
        if column.maximum not in (0, maximum) and maximum > 1:
            for grade in map(column.grade, column.course.people("student")):
                number = (grade.raw if column.own else grade.score) or 0
                if not grade.locked:
                    grade.raw, grade.raw_maximum = number * maximum / column.maximum, maximum
                    grade.modified = grade.modified or int(self.site.clock())
        self.set_maximum(column, maximum)


def _malformed(score: Json) -> bool:
    if any(score.get(name) is None for name in REQUIRED):
        return True
    given, maximum = score.get("scoreGiven"), score.get("scoreMaximum")
    return given is not None and not (is_number(given) and is_number(maximum) and maximum)
