import html
from decimal import Decimal

import pytest

from exchange.answers.altered_text import looks_cut
from exchange.errors import UnreadableFile
from tests.exchange.samples import as_csv, marks, ods, read, rows_of, sample, texts

QUIZ = rows_of(sample("moodle-responses-full.csv"))
LANGUAGES = {
    "German": (
        "Nachname,Vorname,E-Mail-Adresse,Status,Begonnen,Beendet,Dauer,Bewertung/9.00",
        "Frage #,Antwort #,Richtige Antwort #",
        "2. Januar 2027",
    ),
    "Hungarian": (
        "Vezetéknév,Keresztnév,Cím,Állapot,Kezdés,Befejezés,Idő,Pont/9.00",
        "#. kérdés,#. válasz,#. helyes",
        "2027. január 2.,",
    ),
    "Russian": (
        "Фамилия,Имя,Почта,Состояние,Начат,Завершен,Время,Оценка/9.00",
        "Вопрос #,Ответ #,Правильный ответ #",
        "2 января 2027",
    ),
    "Japanese": ("姓,名,メール,状態,開始,完了,時間,評点/9.00", "問題 #,解答 #,正解 #", "2027年 01月 2日"),
}


@pytest.mark.parametrize("form", ["csv", "xlsx", "json", "html"])
def test_every_download_gives_the_same_students_and_questions(form):
    found = read(sample(f"moodle-responses-full.{form}"))

    assert found.layout.kind == "moodle-quiz"
    assert [student.email for student in found.students] == [f"student{n}@example.com" for n in range(1, 7)]
    assert [student.name for student in found.unfinished] == ["Finn Larsen"]
    assert (len(found.answers), found.blanks, found.superseded) == (18, 1, 3)
    assert found.questions[1].prompt.startswith("Describe how H2O enters")
    assert texts(found)["student6@example.com:3"] == "007"


def test_ods_is_read():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = ["".join(cell.format(html.escape(text)) for text in row) for row in QUIZ]
    data = ods("".join(f"<table:table-row>{row}</table:table-row>" for row in rows))

    assert texts(read(data)) == texts(read(as_csv(QUIZ)))


def test_an_ods_that_would_shift_answers_is_refused():
    with pytest.raises(UnreadableFile, match=r"starts with =.*HTML table"):
        read(sample("moodle-responses-full.ods"))


def test_an_answer_that_moodle_wrote_as_a_formula_is_kept():
    found = read(sample("moodle-responses-full.xlsx"), attempt="first")

    assert texts(found)["student5@example.com:1"] == "=SUM(A1)"


def test_cut_flags_mark_just_the_answers_that_lost_text_at_a_bracket():
    faithful = read(sample("moodle-responses-full.html"), attempt="first")
    lossy = read(sample("moodle-responses-full.csv"), attempt="first")
    lost = {key for key, text in texts(faithful).items() if text.count("<") > texts(lossy)[key].count("<")}

    assert len(lost) == 4
    assert {answer.id for answer in lossy.answers if answer.cut} == lost
    assert not any(answer.cut for answer in faithful.answers)
    assert any("HTML table" in warning for warning in lossy.warnings)
    assert not any("HTML table" in warning for warning in faithful.warnings)


@pytest.mark.parametrize(
    ("text", "cut"),
    [
        ("It is acidic when pH", True),
        ("pH < 7 with spaces; x", True),
        ("it stops if temperature", True),
        ("the rate falls ", True),
        ("slow (rate", True),
        ("if x5 it grows", True),
        ("It lowers the pH", False),
        ("Mitochondria", False),
        ("DNA and mRNA", False),
        ("It floats, and so", False),
        ("-", False),
    ],
)
def test_looks_cut(text, cut):
    assert looks_cut(text) is cut


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("kept", [(0, 1, 2), (0, 1), (1, 2), (1,)], ids=["all", "question", "right", "bare"])
def test_any_language_in_any_row_order(language, kept):
    fixed, each, day = LANGUAGES[language]
    header = fixed.split(",") + [text.replace("#", n) for n in "123" for text in each.split(",")]
    body = [[cell.replace("2 January 2027", day).replace(" AM", "") for cell in row] for row in QUIZ[:0:-1]]
    body = [[*row[:3], "?", *row[4:]] for row in body]
    rows = [
        [cell for at, cell in enumerate(row) if at < 8 or (at - 8) % 3 in kept] for row in (header, *body)
    ]

    found = read(as_csv(rows))

    assert texts(found) == texts(read(as_csv(QUIZ)))
    assert [student.name for student in found.unfinished] == ["Finn Larsen"]


def test_random_questions_are_told_apart_by_their_text():
    header = [*QUIZ[0][:8], "Question 1", "Response 1", "Question 2", "Response 2"]
    found = read(
        as_csv(
            [
                header,
                [*QUIZ[1][:8], "What is 2+2?", "four", "What is 2-2?", "nought"],
                [*QUIZ[2][:8], "What is 2-2?", "zero", "What is 2+2?", "4"],
            ]
        )
    )

    prompts = {asked.key: asked.prompt for asked in found.questions}
    assert len(prompts) == 2
    assert [a.text for a in found.answers if prompts[a.question] == "What is 2+2?"] == ["four", "4"]


def test_rows_with_only_a_name_are_not_taken_for_one_person():
    found = read(as_csv([row[:2] + row[3:] for row in QUIZ]))

    assert (len(found.students), found.superseded) == (9, 0)
    assert any("kept apart" in warning and "Dev Patel" in warning for warning in found.warnings)


def test_students_who_never_attempted_get_no_answers():
    found = read(sample("moodle-responses-all-enrolled.csv"))

    assert [student.name for student in found.unfinished] == ["Grace Wu", "Finn Larsen"]


def test_the_grades_report_is_turned_away_with_directions():
    with pytest.raises(UnreadableFile, match=r"Grades report.*Responses"):
        read(sample("moodle-grades-report.csv"))


def test_json_that_lost_its_keys_is_refused():
    with pytest.raises(UnreadableFile, match="loses columns"):
        read('[[{"": "1 sec", "900": "-", "1": "ответ"}]]')


def test_worksheet_gives_submitted_text_and_existing_grades():
    found = read(sample("moodle-worksheet-graded.csv"))

    assert found.questions[0].max_score == 10
    assert marks(found)["student1@example.com:1"] == Decimal("7.5")
    assert marks(found)["student4@example.com:1"] == 0
    assert [student.name for student in found.unfinished] == ["Finn Larsen", "Grace Wu"]


@pytest.mark.parametrize("name", ["moodle-worksheet.csv", "moodle-worksheet-graded.csv"])
def test_worksheet_in_another_language(name):
    header, *rows = rows_of(sample(name))
    rows = [
        [row[0].replace("Participant ", "Osallistuja"), *row[1:]] for row in rows if "Draft" not in row[3]
    ]
    english = read(as_csv([header, *rows]))

    found = read(as_csv([[f"sarake {letter}" for letter in "abcdefghijk"], *rows]))

    assert found.layout.kind == "moodle-worksheet"
    assert (found.answers, found.students) == (english.answers, english.students)
