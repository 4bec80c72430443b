"""XML, HTML and JSON, within the limits on nesting."""

import json
import re
from html import unescape
from html.parser import HTMLParser
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from exchange.errors import UnreadableFile
from exchange.formats.text import clean
from exchange.limits import MAX_CELLS, MAX_ELEMENTS, MAX_NESTING, MAX_TAG_CHARACTERS, within

_BLOCKS = frozenset({"p", "div", "br", "li", "ul", "ol", "tr", "pre", "blockquote", "hr"})
_BLOCKS |= {f"h{level}" for level in range(1, 7)}
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_PICTURE = re.compile(r"data\\?:image/[\w.+-]{1,30};base64,[A-Za-z0-9+/]{100,}+")
_JSON = json.JSONDecoder(strict=False, parse_float=str, parse_int=str, parse_constant=str)
_JSON_STRING = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.DOTALL)


class _BoundedTree(TreeBuilder):
    """Drops namespaces, which differ between exporters of one format."""

    depth = elements = 0

    def start(self, tag: Any, attrs: dict[Any, Any], /) -> Element:
        self.depth, self.elements = self.depth + 1, self.elements + 1
        within(self.depth, MAX_NESTING, "levels of nesting")
        within(self.elements, MAX_ELEMENTS, "XML elements")
        return super().start(tag.rpartition("}")[2], attrs)

    def end(self, tag: str, /) -> Element:
        self.depth -= 1
        return super().end(tag.rpartition("}")[2])


def without_pictures(text: str) -> str:
    """Editors paste a picture into the text itself, where it can be most of a file."""
    return _PICTURE.sub("data:", text)


def parse_xml(text: str) -> Element:
    # The parser gathers all of an element's attributes before anything can count them.
    within(text.count("="), MAX_ELEMENTS, "XML attributes")
    within(text.count("<") + text.count("&"), MAX_CELLS, "tags and entities")
    parser = DefusedXMLParser(target=_BoundedTree())
    try:
        parser.feed(without_pictures(text).lstrip())
        root: Element = parser.close()
    except ParseError as error:
        raise UnreadableFile(f"the XML is damaged ({error}). Export it again") from None
    except DefusedXmlException:
        raise UnreadableFile("the XML declares entities of its own, which are not allowed") from None
    return root


def parse_json(text: str, most_values: int = MAX_CELLS) -> Any:
    """Numbers are kept as written, so that a mark stays exact and an id keeps its digits."""
    if len(text) > most_values or text.count("[") + text.count("{") > MAX_NESTING:
        _check_json_size(text, most_values)
    try:
        return _JSON.decode(text)
    except json.JSONDecodeError as error:
        row = error.lineno if "\n" in text else None
        raise UnreadableFile(f"the JSON is damaged ({error.msg}, column {error.colno})", row=row) from None


def _check_json_size(text: str, most_values: int) -> None:
    # A value has at most two strings, with its name. Any that are left over count against it.
    structure = _JSON_STRING.sub("", text, count=2 * most_values + 2)
    within(structure.count(",") + structure.count('"'), most_values, "values")
    within(sum(map(structure.count, "[]{}")) // 2, MAX_ELEMENTS, "lists and records")
    depth = 0
    for bracket in re.finditer(r"[\[\]{}]", structure):
        depth += 1 if bracket[0] in "[{" else -1
        within(depth, MAX_NESTING, "levels of nesting")


class Html(HTMLParser):
    def read(self, html: str) -> None:
        try:
            # In pieces, since the parser's search for the end of a tag takes memory for all that it passes.
            for start in range(0, len(html), MAX_TAG_CHARACTERS):
                self.feed(html[start : start + MAX_TAG_CHARACTERS])
                within(len(self.rawdata), MAX_TAG_CHARACTERS, "characters in an HTML tag")
            # What is left never closes. The parser would take quadratic time to find that it is text.
            self.handle_data(unescape(self.rawdata))
        except (AssertionError, ValueError) as error:  # How the standard parser refuses a broken declaration.
            if isinstance(error, UnreadableFile):
                raise
            raise UnreadableFile("the HTML is damaged") from None


class _Words(Html):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.inside: set[str] = set()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.inside.add(tag)
        if tag == "img":  # Canvas writes an equation as a picture, with its LaTeX beside it.
            self.parts.append(dict(attrs).get("data-equation-content") or dict(attrs).get("alt") or "[image]")
        elif tag in _BLOCKS:
            self.parts.append("\n• " if tag == "li" else "" if self.parts[-1:] == ["\n• "] else "\n")

    def handle_endtag(self, tag: str) -> None:
        self.inside.discard(tag)
        self.parts.append("\n" if tag in _BLOCKS else " " if tag in ("td", "th") else "")

    def handle_data(self, data: str) -> None:
        if "sup" in self.inside and data.strip() not in ("", "st", "nd", "rd", "th"):
            raised = data.translate(_RAISED)
            data = f"^{data}" if re.search("[A-Za-z.]", data) else raised
        if not self.inside & {"script", "style"} and (data.strip() or self.parts[-1:] != ["\n• "]):
            self.parts.append(data if "pre" in self.inside else re.sub(r"\s+", " ", data))


def html_to_text(html: str) -> str:
    """Keeps what changes the meaning: line breaks, list items and superscripts."""
    words = _Words()
    words.read(without_pictures(html))
    lines = "".join(words.parts).split("\n")
    tidy = str.rstrip if "<pre" in html else str.strip
    return clean("\n".join(tidy(line) for line in lines if line.strip()))
