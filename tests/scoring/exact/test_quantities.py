from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.exact.checking import check
from scoring.exact.limits import UNREADABLE, CreditRange
from scoring.exact.parts import Context, Verdict
from scoring.exact.quantities import parts_in
from scoring.exact.wordings import point_wordings
from scoring.records import Exactness, Kind, Point, Question
from scoring.text.languages import language_of
from scoring.text.words import parse


def ranges(points, answer, prompt="", language="en", **rule):
    scheme = [Point(text=text, exact=Exactness(**rule)) for text in points]
    question = Question(id="q", prompt=prompt, max_score=len(scheme), scheme=scheme, language=language)
    words = parse(answer, language_of(language))
    return [check(wording, answer, words).credit_range for (wording,) in point_wordings(question)]


def earns(point, answer, prompt="", **options):
    (found,) = ranges([point], answer, prompt, **options)
    assert found.least > 0.5 or found.most < 0.5, "left to the other judges"
    return found.least > 0.5


def each(*rows):
    """Rows of a prompt, a wording, right answers and wrong ones. Bars part the answers."""
    return pytest.mark.parametrize(
        ("prompt", "point", "answer", "is_right"),
        [
            (prompt, point, answer, is_right)
            for prompt, point, right, wrong in rows
            for answers, is_right in ((right, True), (wrong, False))
            for answer in answers.split("|")
            if answer
        ],
    )


@each(
    (
        "",
        "5 MW",
        "5000 kW|5MW|five megawatts|5 x 10^6 W|5|5000 KW|5 million watts",
        "5 mW|5 mw|5 MJ|5 kW|5000",
    ),
    ("", "5 mA", "0.005 A|5 milliamps|5 ma|5e-3 A|0.005A.", "5 A|5 MA|5 mV|0.005"),
    ("", "9.4 mC", "9.4 mc|9400 µC|0.0094 C", "9.4 MC|9.4 Mc"),
    ("", "0.002 F", "2 mF|2 mf", "2 MF"),
    ("", "3 mV", "3 mv", "3 MV"),
    ("", "3 mSv", "3 msv", "3 MSv"),
    ("", "2 MC", "2000000 C", "2 mC"),
    ("", "250 mL", "250 ml|250 Ml", "250 ML"),
    ("", "250 ml", "250 mL|250 ML", "250 L"),
    ("", "5 mg", "5 MG", "5 g"),
    ("", "1.5 V", "1500 mV|1.5 v|1,5 V|one and a half volts|1.5 volts across it", "1.5 mV|15 V|1.5 a"),
    (
        "",
        "15 m/s",
        "54 km/h|15 ms-1|15 m s^-1|15 m s⁻¹|15 metres a second|54 kph",
        "15 m|15 ms|15 m/s²|15 mph",
    ),
    (
        "",
        "9.8 m/s^2",
        "9.81 m/s2|9.8 ms^-2|9.8 N/kg|9.8 m/s/s|9.8 metres per second squared",
        "9.8 m/s|10|9.9",
    ),
    ("", "12 cm²", "12cm2|12 sq cm|1200 mm^2|12 cm squared|$12\\,\\text{cm}^2$", "12 cm|12 cm³|12.3 cm²"),
    ("", "2.7 g/cm³", "2700 kg/m3|2.7 gcm-3|2.7 g per cm3|2.70 g/ml", "2.7 kg/m3|2.7 g"),
    ("", "20 Nm", "20 N m|20 newton metres|20 N·m", "20 nm|20 N|20 N/m"),
    ("", "4200 J/kg°C", "4200 J/kg/K|4.2 kJ/(kg K)|4200 J kg-1 K-1", "4200 J/kg|420 J/kg°C"),
    ("", "25 °C", "298 K|77 °F|25 C|25 degrees|25oC|25 degrees Celsius", "25 K|25 °F|-25 °C|26 °C"),
    ("", "90°", "90 degrees|ninety|90", "90%|180°"),
    ("", "4.7 kΩ", "4700 ohms|4.7 kilohms|4.7 k\\Omega", "4.7 Ω|4.7 MΩ"),
    ("", "300 µg", "0.3 mg|300 mcg|300ug|300 \\mu g", "300 mg|300 g"),
    ("", "2 bytes", "16 bits|2 B", "2 bits|16 bytes"),
    ("", "100 Mbps", "100 Mb/s|12.5 MB/s", "100 MB/s"),
    ("", "72 bpm", "72 beats per minute|72|72/min", "72 per second"),
    ("", "2.5 hours", "150 minutes|2 h 30 min|2 hours and 30 minutes|2½ hrs", "2 hours 50 minutes|2.5 min"),
    ("", "0.5 hours", "half an hour|30 mins", "half a day"),
    ("", "25%", "25 per cent|0.25|a quarter|1/4|25|1 in 4", "2.5%|0.25%|75%"),
    ("", "£1.5 million", "£1,500,000|£1.5m|1.5 million pounds|1 500 000", "$1.5 million|£1.5bn|£1.5"),
    ("", "£4.99", "499p|4.99", "£5|£4.90"),
    ("", "44 BC", "44 BCE|44|In 44 B.C.", "44 AD|AD 44|45 BC"),
)
def test_units(prompt, point, answer, is_right):
    assert earns(point, answer, prompt) is is_right


@each(
    ("What is 5 divided by 8?", "0.625", "0.63|.625|62.5%|0.6250", "0.627|0.6|0.62|1.6"),
    (
        "What is 3 take away 10?",
        "-7",
        "–7|－7|- 7|−7|minus seven|negative 7|3 - 10 = -7|It is -7",
        "7|10 - 3 = 7",
    ),
    ("", "7", "+7|seven|Answer - 7|7.0", "-7|7.4|17|0.7|seventy|more than 7"),
    ("", "3.14159", "3.14|3.142|3.141593", "3|3.15|3.141"),
    ("", "1066", "In 1066.|1,066|AD 1066", "1067|1070"),
    ("", "435", "four hundred and thirty-five", "four hundred|four hundred and thirty"),
    ("", "1,200", "1.2 x 10^3|1.2×10³|twelve hundred|one thousand two hundred|1 200", "1.2|1.2 x 10^4"),
    ("", "3 x 10^8 m/s", "300,000 km/s|2.998e8 m/s|299792458 m/s|3*10**8", "3 x 10^-8 m/s|3.4 x 10^8|3"),
    ("", "2/3", "0.67|0.667|two thirds|4/6|⅔|\\frac{2}{3}|66.7%|2 out of 3", "0.66|0.7|3/2|2/0"),
    ("", "1 3/4", "7/4|1.75|1¾|one and three quarters|one point seven five", "3/4|13/4"),
    ("", "500 nm", "5e-7m|5 times 10 to the -7 m|5000 angstroms", "500 mm"),
    ("", "256", "2^8|2⁸", "2^7|255"),
    ("", "3:1", "3 : 1|6:2|3 to 1", "1:3|3:2|3:1:1"),
    ("", "9:3:3:1", "9 : 3 : 3 : 1", "9:3:3:2|3:1"),
    ("", "14:30", "2:30 pm|2.30pm|2:30", "2:30 am|14:03|02:30"),
    ("", "9.7 to 9.9 N", "9.7|9.81 N|9900 mN|9.7-9.9 N", "9.69|10 N|9.8 kg"),
    ("", "between 20 and 25", "22|20", "19|26"),
    ("", "9.8 ± 0.2", "10|9.6", "10.1"),
    ("", "1914-18", "1914 to 1918|From 1914 until 1918", "1916|1914-1919"),
    ("", "about 150 million km", "149.6 million km|1.5e11 m", "15 million km|160 million km"),
    ("", "1011 0110", "10110110", "10110111"),
    ("", "one", "1|One.|There is only one", "two|none"),
)
def test_numbers(prompt, point, answer, is_right):
    assert earns(point, answer, prompt) is is_right


@each(
    (
        "A cyclist covers 600 m in 40 s. What is her speed?",
        "Her speed is 15 m/s.",
        "600/40 = 15|v = 600 m / 40 s = 15 m/s|15 m/s, not 24 m/s|It is not 24, it is 15|15 m/s or 54 km/h"
        "|15 m/s, so in a minute she goes 900 m|15 m/s because 15 x 40 = 600|1. 15 m/s|No it is 15 m/s",
        "not 15 m/s|15 or 16|14, 15, 16|600/40 = 16|15 x 40 = 600|14-15 m/s|24 m/s rather than 15 m/s"
        "|15 m/s. No wait, 24 m/s|30/2 = 15, so the answer is 17|fast|15 m/s is wrong|15 m/s or maybe 20 m/s",
    ),
    (
        "How many chambers has the heart?",
        "4",
        "4 chambers: 2 atria and 2 ventricles|Four, 2 on each side",
        "3",
    ),
    (
        "When did the war end?",
        "1945",
        "It began in 1939 and ended in 1945|On May 8, 1945",
        "It began in 1945 and ended in 1950",
    ),
    ("Find the speed.", "v = 100/20 = 5 m/s", "", "100 m/s|4 m/s"),
    ("Put 0.5, 0.05 and 5 in order.", "0.05, 0.5, 5", "0.05 0.5 5", "0.5, 0.05, 5"),
    ("Where do the lines cross?", "(3, 4)", "(3,4)|x = 3, y = 4", "(4, 3)"),
    (
        "What share of air is nitrogen?",
        "About 78% of air is nitrogen",
        "roughly 80%|21% oxygen and 78% nitrogen",
        "78% oxygen and 21% nitrogen|Nitrogen is 21% and oxygen is 78%",
    ),
    ("How many tablets?", "4 tablets", "four tabs", "4 mg"),
    ("What is a normal pulse?", "60 to 100 bpm", "60–100/min|between 60 and 100", "60-80 bpm|60-120"),
    ("What is the charge on an oxide ion?", "-2", "2-|minus two", "2+|2"),
    ("What is the pH of water?", "7", "pH7|It is 7 at 25 °C", "below 7|between 6 and 7"),
    ("Which is larger, 0.5 or 0.45?", "0.5", "0.5|0.5 is larger than 0.45", "0.45|0.5 or 0.45"),
)
def test_the_answer_among_several_numbers(prompt, point, answer, is_right):
    assert earns(point, answer, prompt) is is_right


@each(
    ("Convert 2 km to m.", "2000 m", "2000|2 km = 2000 m|2,000 metres", "2 km|200000 cm|2"),
    ("How many minutes are in 2 hours?", "120", "120 minutes|120", "2 hours|120 seconds"),
    ("Write 0.75 as a fraction.", "3/4", "¾|0.75 = 3/4", "0.75|75%"),
    ("Write 3/4 as a percentage.", "75%", "75|75 percent", "3/4|0.75"),
    ("Simplify 6/8.", "3/4", "3/4", "6/8|12/16"),
    ("Round 3.14159 to 2 decimal places.", "3.14", "3.14", "3.14159|3.1|3.142"),
    ("Write 4500 in standard form.", "4.5 x 10^3", "4.5×10³", "4500|45 x 10^2"),
    ("The cell gives 1500 mV. What is the voltage across the bulb?", "1.5 V", "1500 mV", "1.5 mV"),
)
def test_restating_the_question_earns_nothing(prompt, point, answer, is_right):
    assert earns(point, answer, prompt) is is_right


@pytest.mark.parametrize(
    ("language", "point", "right", "wrong"),
    [
        ("de", "1.200,50", "1200,5", "1,2"),
        ("de", "1250 g", "1,250 Kilogramm", "1.250 kg"),
        ("de", "2 Stunden", "120 Minuten", "2 Minuten"),
        ("de", "4", "vier", "fünf"),
        ("de-CH", "3.142", "3.14", "3142"),
        ("fr", "1 500 m", "1,5 kilomètres", "1,5 m"),
        ("zh", "3.142", "答案是3.14", "3142"),
        ("ja", "3.142", "3.14です", "3142"),
        ("ar", "3.142", "٣٫١٤", "3142"),
        ("es-MX", "3.142", "3.14", "3142"),
        ("no such language", "3.142", "3.14", "3142"),
    ],
)
def test_the_locale_decides_the_decimal_mark(language, point, right, wrong):
    assert earns(point, right, language=language)
    assert not earns(point, wrong, language=language)


@pytest.mark.parametrize(
    ("rule", "right", "wrong"),
    [
        ({"tolerance": Decimal("0.05")}, "8050 mV", "8.06 V"),
        ({"tolerance": Decimal(10), "is_percent": True}, "7.2", "7.1"),
        ({"tolerance": Decimal(0)}, "8.0 V", "8.01 V"),
        ({"needs_unit": True}, "8 volts", "8"),
    ],
)
def test_the_teachers_rule(rule, right, wrong):
    assert earns("8 V", right, **rule)
    assert not earns("8 V", wrong, **rule)


def test_a_point_judged_by_meaning_has_no_limits():
    assert ranges(["8 V"], "9 V", kind=Kind.MEANING) == [CreditRange()]


@pytest.mark.parametrize(
    ("answer", "earned"),
    [
        ("The area is 12 and the perimeter is 14.", [True, True]),
        ("perimeter 14 area 12", [True, True]),
        ("12, 14", [True, True]),
        ("The area is 14 and the perimeter is 12.", [False, False]),
        ("area = 14 perimeter = 12", [False, False]),
        ("Area: 12\nPerimeter: 7", [True, False]),
    ],
)
def test_each_value_must_be_said_of_its_own_thing(answer, earned):
    prompt = "Find the area and perimeter of a 3 by 4 rectangle."
    assert [
        r.least > 0.5 for r in ranges(["The area is 12", "The perimeter is 14"], answer, prompt)
    ] == earned
    assert earns("Area 12, perimeter 14", answer, prompt) is all(earned)


@pytest.mark.parametrize(
    ("point", "answer"),
    [
        ("The 6 V battery drives a larger current", "More current flows"),
        ("Terminal 1 is separated from the battery by a gap", "There is a gap"),
        ("Water boils at a lower temperature (about 70 °C)", "It boils when it is cooler"),
        ("The two bulbs share one path", "They are on the same path"),
        ("Prices rise each year, e.g. by 2%", "Things get dearer"),
        ("Light travels 500 m before it fades", "It fades after 0.5 km"),
    ],
)
def test_incidental_and_right_numbers_leave_a_sentence_to_the_other_judges(point, answer):
    assert ranges([point], answer, "Explain what the 6 V battery does.") == [CreditRange()]


def test_a_sentence_is_capped_by_its_number():
    point = "Meiosis produces 4 haploid cells"
    (wrong,), (missing,) = (ranges([point], f"Meiosis produces {n} haploid cells") for n in ("two", "some"))
    assert wrong.most < 0.05 < missing.most < 0.5


def test_a_sum_that_is_not_worked_out_is_unreadable():
    assert ranges(["12"], "3 x 4") == [UNREADABLE]


@pytest.mark.parametrize(
    ("wording", "shown"),
    [("5 MW", "5 megawatt"), ("9.7-9.9 m/s^2", "9.7 to 9.9 metre per second²"), ("3:1", "3:1")],
)
def test_how_it_is_shown(wording, shown):
    assert [part.shown for part in parts_in(wording, Context("", "en", Exactness()))] == [shown]


PIECES = (
    "1|0|99|1.5|,|.|-|/|^|^99|e99|x 10|:|%| |\n|m|°C|K|kg|per|£|$|(|)|=|½|²"
    "|half|million|point|and|or|to|±|\\frac{1}{0}"
    "|pm|BC|h|min|dB|٣|one|in"
)
SCRAPS = st.lists(st.sampled_from(PIECES.split("|")), max_size=12).map("".join)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(SCRAPS, SCRAPS | st.text(max_size=30), st.sampled_from(["en", "de"]))
def test_any_text_gets_a_verdict_within_itself(wording, answer, language):
    parse(answer, language_of(language))
    for part in parts_in(wording, Context("", language, Exactness())):
        assert part.shown
        _, span = part.check(answer)
        assert span is None or 0 <= span[0] < span[1] <= len(answer)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(1, 10**6), st.sampled_from(["m", "g", "V", "W", "J"]))
def test_a_prefix_scales_the_value(value, unit):
    assert earns(f"{value} k{unit}", f"{value * 1000:,} {unit}")
    assert not earns(f"{value} k{unit}", f"{value} {unit}")


def test_a_flood_of_numbers_is_not_searched():
    (part,) = parts_in("5 V", Context("", "en", Exactness()))
    assert part.check(" V, ".join(map(str, range(5000)))).verdict is Verdict.UNREADABLE


@pytest.mark.parametrize(
    ("point", "stray", "meant"),
    [
        (
            "The boat with 0 marbles",
            "There was nothing else to say about the tape.",
            "the boat with nothing in",
        ),
        (
            "The boat with 0 marbles",
            "We measured from 0 on the ruler and then wrote down our results in a table with neat headings.",
            "The one with 0 marbles, since we wrote down our other results in a neat table to compare.",
        ),
        ("2", "Fish and frogs both live in water.", "It takes both marbles to sink it."),
    ],
)
def test_a_small_number_that_is_said_of_something_else_settles_nothing(point, stray, meant):
    prompt = "Which boat is the standard, and how many marbles does it hold?"
    assert ranges([point], stray, prompt) == [CreditRange()]
    assert earns(point, meant, prompt)


@each(
    (
        "",
        "£2.40",
        "two pounds forty|2 pounds 40|two pounds and forty pence",
        "two pounds four",
    ),
    ("", "€3.05", "three euros five|3 euros and 5 cents", "three euros fifty"),
    ("", "$2.5 million", "2.5m|$2.5m", "25m|2.5 km"),
    ("", "105 minutes", "1h45|1 hour 45|an hour and 45 minutes", "1h15|an hour and a half|an hour"),
    ("", "75 minutes", "an hour and a quarter", "a quarter of an hour"),
    ("", "150 minutes", "two hours and a half", "two hours and a quarter"),
    ("", "14:30", "14h30", "14h03"),
    ("", "-8 °C", "eight degrees below zero|8 °C below freezing|8 below zero", "8 degrees above zero"),
    ("", "8 °C", "", "8 degrees below zero"),
    ("", "31.4 cm", "10π cm|10 pi|2π x 5 = 31.4 cm|10π = 31.4 cm", "5π cm|10π m|31.4π cm"),
    ("", "0.7", "7 tenths", "7 hundredths"),
    ("How many quarters make a whole?", "4", "4 quarters", "4th|4 in 5"),
    ("Find the angle.", "45°", "45 degrees", "45 °C"),
    ("What is the temperature?", "45°", "45 °C", "54 °C"),
)
def test_values_as_they_are_spoken(prompt, point, answer, is_right):
    assert earns(point, answer, prompt) == is_right
