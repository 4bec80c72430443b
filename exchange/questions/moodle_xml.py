"""Moodle XML. An essay's grader information becomes its draft scheme."""

from decimal import Decimal
from xml.etree.ElementTree import Element

from exchange.errors import UnreadableFile, quoted
from exchange.formats.marks_and_dates import read_mark
from exchange.formats.markup import html_to_text
from exchange.formats.text import clean
from exchange.questions.draft_questions import Bank, from_accepted, from_notes, worth


def read_moodle_xml(root: Element) -> Bank:
    bank = Bank("Moodle XML", in_quiz_order=False)
    for number, question in enumerate(root.iter("question"), 1):
        kind, name = question.get("type", ""), _text(question.find("name"), "plain_text")
        if kind in ("essay", "shortanswer"):
            try:
                _add(bank, question, name or f"question {number}")
            except UnreadableFile as error:
                raise UnreadableFile(f"question {quoted(name)}: {error.cause}") from None
        elif kind not in ("category", "description"):
            bank.skipped.append(name)
    return bank


def _add(bank: Bank, question: Element, name: str) -> None:
    max_score = worth(question.findtext("defaultgrade"))
    accepted = [
        (
            _text(answer, "plain_text"),
            read_mark(answer.get("fraction", ""))[0] or Decimal(0),
            _text(answer.find("feedback")),
        )
        for answer in question.findall("answer")
    ]
    essay = question.get("type") == "essay"
    marking = (
        from_notes(_text(question.find("graderinfo")), max_score)
        if essay
        else from_accepted(accepted, max_score)
    )
    about = {
        "id": clean(question.findtext("idnumber", "")) or name,
        "name": name,
        "prompt": _text(question.find("questiontext")),
        "max_score": max_score,
        "feedback": _text(question.find("generalfeedback")),
    }
    bank.add(about | marking)


def _text(element: Element | None, form: str = "") -> str:
    if element is None:
        return ""
    text = element.findtext("text", "")
    form = form or element.get("format", "html")
    is_html = form == "html" or (form == "moodle_auto_format" and "</" in text)
    return html_to_text(text) if is_html else clean(text)
