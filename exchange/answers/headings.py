"""What a column is, judged by its heading in the commoner languages, or else by what it holds."""

import re
from dataclasses import dataclass
from functools import cached_property

from exchange.answers.layout import ColumnRole, LayoutColumn
from exchange.formats.marks_and_dates import is_date
from exchange.formats.tables import TableRow
from exchange.formats.text import clean, fold, folded

_WORDS: dict[ColumnRole, str] = {
    "id": "id, student id, user id, learner id, pupil id, canvas id, student number, student no, "
    "candidate, candidate number, candidate no, username, user, login, login id, sis login id, "
    "roll number, roll no, anmeldename, nom d'utilisateur, nombre de usuario, gebruikersnaam",
    "sis_id": "sis id, sis user id, id number, matrikelnummer, id-nummer, numéro d'identification, "
    "número de id",
    "email": "email, email address, mail, student email, e-mail-adresse, adresse de courriel, "
    "adresse e-mail, courriel, correo, correo electrónico, dirección de correo, e-mailadres",
    "name": "name, full name, student, student name, your name, pupil, pupil name, learner, respondent, "
    "nom, nom complet, vollständiger name, nombre completo, nome completo, naam, élève, étudiant, alumno, "
    "schüler",
    "first_name": "first name, firstname, given name, forename, vorname, prénom, nombre, nome, voornaam",
    "last_name": "last name, surname, family name, nachname, nom de famille, apellidos, apellido, "
    "cognome, sobrenome, achternaam",
    "participant": "identifier",
    "status": "status, state",
    "started": "started, started on, start time",
    "submitted": "submitted, submitted at, submitted on, completed, completion time, timestamp, date, "
    "time, date submitted, last modified (submission), zeitstempel, horodateur, marca temporal",
    "attempt": "attempt, attempt number, attempt no, versuch, tentative, intento",
    "answer_id": "answer id, response id, submission id",
    "question": "question, question id, question number, question no, qid, q, item, frage, pregunta, "
    "vraag, domanda, questão",
    "prompt": "prompt, question text",
    "answer": "answer, answers, text, response, student answer, student response, answer text, "
    "response text, online text, your answer, antwort, réponse, respuesta, resposta, risposta, antwoord, "
    "ответ",
    "reference": "right answer, model answer, correct answer, reference, references, reference answer, "
    "expected answer, desired answer, richtige antwort, réponse correcte, respuesta correcta",
    "mark": "mark, marks, score, grade, points, teacher mark, teacher's mark, existing mark, "
    "marks awarded, punkte, bewertung, nota, puntos, puntuación, calificación, cijfer",
    "max_mark": "max, max score, max mark, max marks, max points, maximum, maximum mark, maximum marks, "
    "maximum grade, maximum score, out of, points possible, marks available",
    "marked_at": "last modified (grade)",
    "feedback": "feedback, feedback comments, comment, comments, remarks",
    "ignore": "total, total points, total score, total marks, quiz feedback, grade posted time, class, "
    "group, last modified time, section, form, year, set, course, cohort, teacher, duration, time taken, "
    "gold, notes, language, department, institution, school, gender, age, klasse, classe, gruppe, groupe, "
    "grupo",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in folded(words)}
ABOUT_STUDENT: tuple[ColumnRole, ...] = ("id", "sis_id", "email", "name", "first_name", "last_name")
_EMAIL = re.compile(r"[^@\s]+@[^@\s.]+\.[^@\s]+")


def role_named(heading: str) -> ColumnRole | None:
    return _ROLES.get(fold(heading))


def question_number(label: str) -> str:
    """The 2 of "2", "Q2", "Question 2" or "Response 2"; empty for any other label."""
    found = re.fullmatch(r"([^\W\d_]*)[ .#_-]*0?([0-9]{1,3}[a-z]?)[.):]?", label.strip().casefold())
    return found[2] if found and (not found[1] or role_named(found[1]) in ("question", "answer")) else ""


def is_email(text: str) -> bool:
    return len(text) < 255 and bool(_EMAIL.fullmatch(text))


@dataclass(frozen=True)
class TableHead:
    """A row that may be the header, and some of the rows under it."""

    header: TableRow
    body: list[TableRow]

    @cached_property
    def headings(self) -> list[str]:
        return [" ".join(clean(cell).split()) for cell in self.header.cells]

    @cached_property
    def named(self) -> list[ColumnRole | None]:
        return [role_named(heading) for heading in self.headings]

    def values(self, index: int) -> list[str]:
        """What a column holds, without its blanks."""
        return [text for row in self.body if (text := row.cell(index).strip()) not in ("", "-", "'-")]

    def holds_emails(self, index: int) -> bool:
        values = self.values(index)
        return sum(map(is_email, values)) > len(values) / 2

    def holds_dates(self, index: int) -> bool:
        values = self.values(index)
        return sum(map(is_date, values)) > len(values) * 0.8

    def identity_roles(self, indexes: range) -> dict[int, ColumnRole]:
        """Columns that say who the student is."""
        roles = {i: "email" if self.holds_emails(i) else self.named[i] for i in indexes}
        return {index: role for index, role in roles.items() if role is not None and role in ABOUT_STUDENT}

    def columns(self, roles: dict[int, ColumnRole], questions: dict[int, LayoutColumn]) -> list[LayoutColumn]:
        """The questions' columns, with every other in its role or else unused."""
        return [
            questions.get(index) or LayoutColumn(heading=heading, role=roles.get(index, "ignore"))
            for index, heading in enumerate(self.headings)
        ]
