import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.exact import code, expressions
from scoring.exact.parts import Context, Verdict
from scoring.flags import Flag
from scoring.records import Answer, Exactness, Kind, Point, Question

seeded = settings(derandomize=True, deadline=None, max_examples=60)


def parts(wording, prompt="", language="en", **rule):
    context = Context(prompt, language, Exactness(**rule))
    return [*code.parts_in(wording, context), *expressions.parts_in(wording, context)]


def verdict(wording, answer, prompt="", **options):
    return parts(wording, prompt, **options)[0].check(answer).verdict


def marks(scorer, question, texts):
    answers = [Answer(id=text, question="q", text=text) for text in texts]
    return {result.id: result.proposed for result in scorer.score([question], answers)}


def cases(name, read=lambda sign: int(sign == "+")):
    _, *blocks = Path(__file__).with_name(name).read_text(encoding="utf-8").strip().split("\n\n")
    for block in blocks:
        first, *rows = (row.replace("⏎", "\n") for row in block.split("\n"))
        prompt, point = first.split(" :: ")
        earned = {text: read(row[0]) for row in rows for text in row[2:].split(" ;; ")}
        yield pytest.param(prompt, point, earned, id=point)


@pytest.mark.parametrize(
    ("prompt", "point", "earned"), [*cases("expression_cases.txt"), *cases("code_cases.txt")]
)
def test_right_answers_earn_the_mark_and_wrong_ones_nothing(scorer, prompt, point, earned):
    question = Question(id="q", prompt=prompt, max_score=1, references=(point,))
    assert marks(scorer, question, earned) == earned


@pytest.mark.parametrize(
    ("prompt", "points", "earned"),
    [
        (
            "Solve x^2 + x - 6 = 0.",
            ["(x + 3)(x - 2)", "x = 2", "x = -3"],
            {"(x+3)(x-2) = 0 so x = -3 or x = 2": 3, "x = 2 or -3": 2, "x = 2": 1, "x = -2 or x = 3": 0},
        ),
        (
            "Find the first and second derivatives of f(x) = x^3.",
            ["f'(x) = 3x^2", "f''(x) = 6x"],
            {"f'(x) = 3x², f''(x) = 6x": 2, "3x^2 and then 6x": 2, "f'(x) = 6x, f''(x) = 3x^2": 0},
        ),
        (
            "Solve 3x + 2 = 14, showing your working.",
            ["3x = 12", "x = 4"],
            {"3x = 12\nx = 4": 2, "3x = 12 so x = 9": 1, "3x = 16 so x = 16/3": 0, "3x + 2 = 14": 0},
        ),
        (
            "Expand and simplify (x + 1)(x + 4).",
            ["x^2 + 4x + x + 4", "x^2 + 5x + 4"],
            {"x^2 + x + 4x + 4 = x^2 + 5x + 4": 2, "x^2 + x + 4x + 4": 1, "(x + 4)(x + 1)": 0},
        ),
    ],
)
def test_each_point_finds_its_own_step_of_the_working(scorer, prompt, points, earned):
    question = Question(id="q", prompt=prompt, max_score=len(points), scheme=[Point(text=p) for p in points])
    assert marks(scorer, question, earned) == earned


@pytest.mark.parametrize(("prompt", "point", "signs"), list(cases("doubtful_cases.txt", str)))
def test_what_cannot_be_told_is_flagged_and_what_can_is_not(scorer, prompt, point, signs):
    question = Question(id="q", prompt=prompt, max_score=1, references=(point,))
    for result in scorer.score([question], [Answer(id=text, question="q", text=text) for text in signs]):
        sign = signs[result.id]
        assert result.proposed == (sign == "+"), result.id
        assert sign == "-" or (Flag.UNREADABLE in result.flags) == (sign == "?"), result.id


def test_an_expression_that_cannot_be_read_is_flagged_and_earns_nothing(scorer):
    question = Question(id="q", prompt="Differentiate x^3.", max_score=1, references=("3x^2",))
    (result,) = scorer.score([question], [Answer(id="a", question="q", text="3x^^2")])
    assert Flag.UNREADABLE in result.flags
    assert result.proposed == 0


@pytest.mark.parametrize(
    ("wording", "same", "other"),
    [
        ("2x + 2", "2 + 2*x", "2(x + 1)"),
        ("y = 2x + 3", "y = 3 + 2x", "2x - y + 3 = 0"),
        ("x + y = 5", "5 = y + x", "2x + 2y = 10"),
        ("x > 3", "3 < x", "2x > 6"),
        ("x = 1/2", "x = 1 / 2", "x = 0.5"),
    ],
)
def test_the_teacher_can_require_the_form(wording, same, other):
    assert verdict(wording, other) is Verdict.RIGHT
    assert verdict(wording, other, needs_form=True) is Verdict.WRONG
    assert verdict(wording, same, needs_form=True) is Verdict.RIGHT


def test_a_tolerance_applies_to_solutions():
    assert verdict("x = 2 or x = 5", "2.1 or 4.9", tolerance=Decimal("0.1")) is Verdict.RIGHT
    assert verdict("x = 2 or x = 5", "2.2 or 4.9", tolerance=Decimal("0.1")) is Verdict.WRONG


def test_a_restated_question_is_caught_without_knowing_its_language():
    prompt = "Rozłóż na czynniki x^2 - 4"
    assert verdict("(x - 2)(x + 2)", "(x+2)(x-2)", prompt, language="pl") is Verdict.RIGHT
    assert verdict("(x - 2)(x + 2)", "-4 + x·x", prompt, language="pl") is Verdict.WRONG


def test_a_decimal_comma_follows_the_language():
    assert verdict("y = 2,5x + 1", "y = 1 + 5x/2", language="de") is Verdict.RIGHT
    assert verdict("x = 2,5 oder x = 3", "x = 3 oder x = 5/2", language="de") is Verdict.RIGHT
    assert verdict("(2, 3)", "(2,3)", language="de") is Verdict.RIGHT


def test_a_formula_given_as_a_reason_may_be_left_out_but_not_misstated():
    wording = "The force doubles because F = ma"
    assert verdict(wording, "It doubles") is Verdict.UNSTATED
    assert verdict(wording, "It doubles because F = m/a") is Verdict.WRONG


def test_what_the_grammar_lacks_is_right_only_as_the_teacher_wrote_it():
    matrix = r"\begin{pmatrix}1 & 2\\3 & 4\end{pmatrix}"
    assert verdict(f"${matrix}$", matrix.replace(" ", "")) is Verdict.RIGHT
    assert verdict(f"${matrix}$", matrix.replace("4", "5")) is Verdict.UNREADABLE


def test_the_teacher_can_choose_the_kind():
    assert [part.shown for part in parts("ab", kind=Kind.EXPRESSION)] == ["a·b"]
    assert verdict("pass", "PASS", kind=Kind.CODE) is not Verdict.RIGHT


PROSE = (
    "a;I;x-ray;and/or;km/h;bulb A;1914-18;fewer workers = better"
    " pay;vitamin B-12;9.8 m/s²;kg m^-3;I/O devices;"
    "2H2 + O2 -> 2H2O;CuO + H2SO4 = CuSO4 + H2O;Fe^3+;Ca(OH)2;iron(III) oxide;cell(s)"
    " divide;NaCl(aq);pH < 7;C++ is compiled;"
    "3D shape;the 1990s;Aa x Aa;A + B antigens;the y-intercept;original sin (Genesis 3);R v Brown [1994];"
    "s 2(1) of the Act;$5 to $10;supply > demand;acid + base = salt + water;select the best from the list;"
    "find the mean;ATP -> ADP + Pi;log off;π bond;2 × 10^8;Ctrl+C;1s²"
    " 2s²;U-235;random access memory(RAM);n = 30"
)


@pytest.mark.parametrize("wording", PROSE.split(";"))
def test_prose_is_neither_algebra_nor_code(wording):
    assert parts(wording, "Explain your answer.") == []


@pytest.mark.parametrize("wording", ["(y:ys)", "(x : y : rest)", "(x:[])", "((k, v):rest)", "[lo:hi]"])
def test_names_joined_by_colons_in_brackets_are_code(wording):
    assert [part.shown for part in code.parts_in(wording, Context("", "en", Exactness()))] == [wording]


@pytest.mark.parametrize(
    ("prompt", "wording"),
    [
        ("Which ratio is measured?", "(waist:hip)"),
        ("", "(3:1)"),
        ("", "(John 3:16)"),
        ("", "(note: approximate)"),
        ("", "The balance (predator:prey) shifts"),
    ],
)
def test_ratios_and_remarks_in_brackets_are_not_code(prompt, wording):
    assert code.parts_in(wording, Context(prompt, "en", Exactness())) == []


def test_prose_loads_no_algebra():
    script = (
        "import sys; from scoring.exact import expressions; from scoring.exact.parts import Context;"
        "from scoring.records import Exactness;"
        "expressions.parts_in('An x-ray (and/or a scan) of bulb A', Context('Why?', 'en', Exactness()));"
        "print({'lark', 'mpmath', 'sympy'} & set(sys.modules))"
    )
    root = Path(expressions.__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", script], cwd=root, text=True).strip() == "set()"


@pytest.mark.parametrize(
    "answer",
    [
        "9^9^9^9",
        "(99999!)! + x!",
        "(" * 25_000 + "x" + ")" * 25_000,
        "x+" * 25_000 + "x",
        "-" * 140 + "x",
        "sin " * 140 + "x",
        "e^e^e^e^e^e^(9 + x)",
        "9" * 5000 + "x",
        "(x + y + 1)^12/(x - y + 2)^12 + (x + 3y)^12 = y",
    ],
    ids=lambda text: text[:20],
)
def test_what_passes_a_limit_is_unreadable(answer):
    assert verdict("y = 2x + 3", answer) is Verdict.UNREADABLE


def test_an_answer_is_never_run(tmp_path):
    made = tmp_path / "made"
    assert verdict("2x + 3", f"open({str(made)!r}, 'w')") is not Verdict.RIGHT
    assert not made.exists()


def test_threads_agree():
    answers = [f"sin({n}x)/{n} + {n % 2}" for n in range(2, 40)]
    with ThreadPoolExecutor(4) as pool:
        found = list(
            pool.map(lambda n: verdict(f"2 sin({n}x/2) cos({n}x/2)/{n}", answers[n - 2]), range(2, 40))
        )
    assert found == [Verdict.WRONG if n % 2 else Verdict.RIGHT for n in range(2, 40)]


numbers = st.integers(-30, 30).filter(bool)


@seeded
@given(numbers, numbers, numbers)
def test_a_product_is_its_expansion_and_no_other(a, b, slip):
    product, expanded = f"(x {a:+})(x {b:+})", f"x^2 {a + b:+}x {a * b:+}"
    assert verdict(product, expanded) is Verdict.RIGHT
    assert verdict(product, f"{expanded} {slip:+}") is Verdict.WRONG
    assert verdict(product, expanded, f"Factorise {expanded}") is Verdict.WRONG
    assert verdict(expanded, product, f"Expand {product}") is Verdict.WRONG


@seeded
@given(numbers, numbers, st.sampled_from(["<", ">", "<=", ">="]))
def test_scaling_keeps_an_inequality_only_by_a_positive_number(bound, scale, sign):
    found = verdict(f"x {sign} {bound}", f"{scale}x {sign} {scale * bound}")
    assert found is (Verdict.RIGHT if scale > 0 else Verdict.WRONG)


@seeded
@given(numbers, numbers, numbers)
def test_an_equation_can_be_scaled_and_rearranged(slope, intercept, scale):
    answer = f"{scale}y {-scale * slope:+}x = {scale * intercept}"
    assert verdict(f"y = {slope}x {intercept:+}", answer) is Verdict.RIGHT
    assert verdict(f"y = {slope}x {intercept + 31:+}", answer) is Verdict.WRONG


@seeded
@given(
    st.lists(st.sampled_from(["", " ", "  "]), min_size=9, max_size=9), st.sampled_from("'\""), st.booleans()
)
def test_spacing_quotes_and_a_closing_semicolon_are_free(spaces, quote, has_semicolon):
    tokens = ["ages", "[", f"{quote}Ann{quote}", "]", "+=", "len", "(", "x", ")"]
    answer = "".join(map(str.__add__, tokens, spaces)) + ";" * has_semicolon
    assert verdict('ages["Ann"] += len(x);', answer) is Verdict.RIGHT
    assert verdict('ages["Ann"] -= len(x);', answer) is Verdict.WRONG


PIECES = [
    *"xyeiaC0129 ()[]{}|+-*/^=<>,.;!'`$_²½√π±∞°\n\\",
    " or ",
    "sin",
    "log_",
    r"\frac",
    "dy/dx",
    "O(",
    "==",
]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join) | st.text(max_size=12)
WORDINGS = [
    "y = 2x + 3",
    "x = ±2",
    "1 < x ≤ 3",
    "(2, 3)",
    "x^2 + C",
    "len(x)",
    "==",
    "O(n)",
    "speed = distance / time",
]


@settings(seeded, max_examples=300)
@given(st.sampled_from(WORDINGS) | texts, texts, st.sampled_from(["", "Simplify ", "Python: "]), texts)
def test_any_text_gets_a_verdict_within_the_answer(wording, answer, task, given):
    for part in parts(wording, task + given):
        start, end = part.check(answer).span or (0, 0)
        assert 0 <= start <= end <= len(answer)
        assert 0 <= part.span[0] < part.span[1] <= len(wording)
