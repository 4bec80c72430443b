"""Seeded fuzzing: a reader gives the right result or an `UnreadableFile`, and nothing else."""

from contextlib import suppress
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from exchange.errors import UnreadableFile
from exchange.formats.text import clean
from exchange.marking_notes.drafting import draft_scheme
from exchange.questions.banks import read_bank
from exchange.questions.markalign_yaml import write_questions
from scoring.records import Point, Question
from tests.exchange.samples import FILES, as_csv, read, sample, zipped

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
SAMPLES = [path.read_bytes() for path in sorted(FILES.glob("[!.]*")) if path.suffix not in (".xlsx", ".ods")]
SAMPLES += [zipped({"a.xml": sample("canvas-qti-assessment.xml")})]
SAMPLES += [write_questions(read_bank("", sample("moodle-questions.xml")).drafts)]
PIECES = st.sampled_from([bytes([c]) for c in b'",;\n<>{}[]:-#\\0\x00\xff']) | st.binary(max_size=4)

amounts = st.decimals("0.01", "99", places=2)
points = st.builds(
    Point,
    text=st.text(min_size=1),
    weight=amounts | amounts.map(lambda amount: -amount),
    id=st.text(),
    alternatives=st.lists(st.text(), max_size=2),
    group=st.sampled_from([None, "Any Two", "null", ""]),
    feedback=st.text(),
    hint=st.sampled_from(["", "no", "~", "a: b\n# c\n", " 1.0"]),
)
questions = st.builds(
    Question,
    id=st.text(min_size=1),
    prompt=st.text(),
    max_score=amounts,
    references=st.just(("null", "yes")),
    scheme=st.lists(points, max_size=3),
    groups=st.just({"Any Two": 2, "null": 1, "": 1}),
    step=st.none() | amounts,
    language=st.sampled_from(["en", "no"]),
)


@seeded
@given(questions)
def test_our_own_file_keeps_everything(question):
    (draft,) = read_bank("bank", write_questions([question])).drafts

    assert draft.question() == question


@seeded
@given(
    st.lists(st.text(), min_size=1, max_size=5), st.sampled_from(",;\t"), st.sampled_from(["utf-8", "utf-16"])
)
def test_any_answer_survives_a_csv(answers, separator, encoding):
    answers = [f"a{text}" for text in answers]
    rows = [["Email", "Why?"], *([f"s{n}@example.com", text] for n, text in enumerate(answers))]

    found = read(as_csv(rows, encoding, delimiter=separator))

    assert [answer.text for answer in found.answers] == [clean(text) for text in answers]


@settings(seeded, max_examples=400)
@given(st.sampled_from(SAMPLES), st.lists(st.tuples(st.floats(0, 1), st.integers(0, 30), PIECES), max_size=4))
def test_damaged_files_are_read_or_refused(data, edits):
    for place, length, piece in edits:
        at = int(place * len(data))
        data = data[:at] + piece + data[at + length :]
    with suppress(UnreadableFile):
        found = read(data)
        assert {answer.student for answer in found.answers} <= {student.key for student in found.students}
        assert {answer.question for answer in found.answers} == {asked.key for asked in found.questions}
    with suppress(UnreadableFile):
        assert read_bank("bank", data).drafts


NOTE_WORDS = ["1 mark:", "(2)", "[0]", "-1 for", "any two of", "any 0 of", "each", "accept", "do not accept"]
NOTE_WORDS += ["\n", "\n- ", "\n\n", ":", ",", ".", "OR", "max 2", "½", "marks", "heat", "Model answer:", '"']


@settings(seeded, max_examples=400)
@given(st.lists(st.sampled_from(NOTE_WORDS), max_size=14).map(" ".join), st.none() | amounts)
def test_any_notes_give_a_valid_scheme(notes, max_score):
    draft = draft_scheme(notes, max_score)

    assert all(point.weight != 0 for point in draft.points)
    Question(id="q", max_score=Decimal(1), references=("x",), scheme=draft.points, groups=draft.groups)
