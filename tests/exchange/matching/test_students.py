from exchange.answers.students import FileStudent
from exchange.matching.students import EnrolledStudent, match_students

MEMBERS = [
    EnrolledStudent("ana", "Ana García", "Ana@Example.com", ("4101", "S-1")),
    EnrolledStudent("ben", "Ben O'Neil", "family@example.com", ("4102",)),
    EnrolledStudent("bea", "Bea O'Neil", "family@example.com"),
    EnrolledStudent("cy", "Cy Wu"),
]


def match(**identity):
    return match_students([FileStudent("s", **identity)], MEMBERS)["s"]


def test_ids_and_emails_match_in_any_case():
    assert (match(email="ANA@example.com").member, match(email="ana@example.com").by) == ("ana", "email")
    assert (match(sis_id="s-1").member, match(id="4101").by) == ("ana", "id")


def test_a_name_is_only_ever_a_suggestion():
    found = match(name="Garcia, Ana")

    assert (found.member, found.suggestions) == (None, ("ana",))


def test_having_no_email_matches_nobody():
    assert (match().member, match().suggestions) == (None, ())


def test_a_shared_email_is_ambiguous_until_an_id_settles_it():
    assert (match(email="family@example.com").member, match(email="family@example.com").suggestions) == (
        None,
        ("bea", "ben"),
    )
    assert match(email="family@example.com", id="4102").member == "ben"


def test_an_id_and_an_email_that_disagree_match_nobody():
    found = match(id="4102", email="ana@example.com")

    assert found.member is None
    assert "different people" in found.reason


def test_two_students_cannot_take_one_member():
    matches = match_students(
        [FileStudent("a", id="4101"), FileStudent("b", email="ana@example.com")], MEMBERS
    )

    assert [found.member for found in matches.values()] == [None, None]
