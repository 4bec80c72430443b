from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from coursework.tables import Scheme
from scoring.records import Point
from tests.exactness import rules
from views.authoring.question_checks import read_question
from views.authoring.question_form import QuestionForm

words = st.text("abé光 <&", min_size=1, max_size=12).map(str.strip).filter(bool)
marks = st.integers(1, 2_000).map(lambda hundredths: Decimal(hundredths) / 100)


@st.composite
def questions(draw):
    points = []
    for number in range(draw(st.integers(0, 6))):
        sign, group = draw(st.sampled_from([(1, None), (1, "a"), (1, "b"), (-1, None)]))
        text, weight, others = draw(words), sign * draw(marks), draw(st.lists(words, max_size=2))
        fields = {"weight": weight, "group": group, "alternatives": others, "exact": draw(rules)}
        points.append(Point(id=f"p{number}", text=text, **fields))
    sizes = {name: sum(point.group == name for point in points) for name in "ab"}
    groups = {name: draw(st.integers(1, size)) for name, size in sizes.items() if size}
    return Scheme(
        id="",
        prompt=draw(words),
        max_score=draw(marks),
        references=[draw(words)],
        scheme=points,
        groups=groups,
        exact=draw(rules),
    )


@settings(derandomize=True, max_examples=60, deadline=None)
@given(question=questions())
def test_any_scheme_survives_the_form(question):
    assert read_question(QuestionForm.of(question, 40)) == (question, 40)
