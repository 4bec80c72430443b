"""A page as the browserless user agent sees it: its words, links and forms."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import Protocol
from urllib.parse import urljoin

import requests

Values = Mapping[str, str | list[str]]


class Navigator(Protocol):
    """What a page's links and forms need of the browser that shows it."""

    def open(self, url: str, referrer: str) -> Page: ...
    def navigate(self, method: str, url: str, data: Values, referrer: str) -> Page: ...
    def follow_forms(self, page: Page) -> Page: ...


@dataclass
class Control:
    """A link or a button."""

    attributes: dict[str, str]
    text: str = ""

    def matches(self, label: str) -> bool:
        named = (self.attributes.get("value"), self.attributes.get("aria-label"))
        return label in " ".join(self.text.split()) or label in named


@dataclass
class Form:
    page: Page = field(repr=False)
    attributes: dict[str, str] = field(default_factory=dict)
    fields: dict[str, str | list[str]] = field(default_factory=dict)
    names: set[str] = field(default_factory=set)
    buttons: list[Control] = field(default_factory=list)

    @property
    def action(self) -> str:
        return urljoin(self.page.url, self.attributes.get("action", ""))

    def add(self, name: str, value: str) -> None:
        earlier = self.fields.get(name, [])
        values = [earlier, value] if isinstance(earlier, str) else [*earlier, value]
        self.fields[name] = values if len(values) > 1 else value

    def send(self, values: Values | None = None, button: str | None = None) -> Page:
        """Submit the form and follow redirects, but stop at a page that would post itself."""
        data, pressed = {**self.fields, **(values or {})}, {}
        if button is not None:
            pressed = _find(self.buttons, button).attributes
        if "name" in pressed:
            data[pressed["name"]] = pressed.get("value", "")
        action = urljoin(self.page.url, pressed.get("formaction", self.action))
        method = pressed.get("formmethod", self.attributes.get("method", "get")).upper()
        return self.page.browser.navigate(method, action, data, self.page.url)

    def submit(self, values: Values | None = None, button: str | None = None) -> Page:
        return self.page.browser.follow_forms(self.send(values, button))


class Page:
    def __init__(self, browser: Navigator, response: requests.Response) -> None:
        self.browser, self.response = browser, response
        self.status, self.url, self.text = response.status_code, response.url, response.text
        reader = _PageParser(self)
        if "html" in response.headers.get("Content-Type", ""):
            reader.feed(self.text)
        self.forms, self.links = reader.forms, reader.links
        self.words = " ".join("".join(reader.words).split())

    def __repr__(self) -> str:
        return f"<Page {self.status} {self.words[:300]!r}>"

    def submit(self, values: Values | None = None, button: str | None = None) -> Page:
        """Submit the form that has this button or, failing a button, the most of these fields."""
        forms = [f for f in self.forms if button is None or any(b.matches(button) for b in f.buttons)]
        if not forms:
            raise LookupError(f"No form{f' with a {button!r} button' if button else ''} on {self!r}")
        return max(forms, key=lambda form: len(form.names & set(values or ()))).submit(values, button)

    def click(self, label: str) -> Page:
        return self.browser.open(urljoin(self.url, _find(self.links, label).attributes["href"]), self.url)


def _find(controls: list[Control], label: str) -> Control:
    matching = [control for control in controls if control.matches(label)]
    if not matching:
        raise LookupError(f"No {label!r} among {[' '.join(control.text.split()) for control in controls]}")
    return min(matching, key=lambda control: len(control.text.strip()))


class _PageParser(HTMLParser):
    """Collects what a browser would submit from each form."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self.forms: list[Form] = []
        self.links: list[Control] = []
        self.words: list[str] = []
        self._page = page
        self._form: Form | None = None
        self._open: dict[str, Control] = {}
        self._options: list[Control] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        control = Control({name: value or "" for name, value in attrs})
        if tag in ("a", "button", "textarea", "select", "option", "script", "style", "template"):
            self._open[tag] = control
        if "template" in self._open:
            return
        if tag == "form":
            self._form = Form(self._page, control.attributes)
            self.forms.append(self._form)
        elif tag == "a" and "href" in control.attributes:
            self.links.append(control)
        elif tag == "option":
            self._options.append(control)
        elif tag in ("input", "button"):
            self._add_input(tag, control)

    def _owner(self, control: Control) -> Form | None:
        if "disabled" in control.attributes:
            return None
        if wanted := control.attributes.get("form"):
            return next((form for form in self.forms if form.attributes.get("id") == wanted), None)
        return self._form

    def _add_input(self, tag: str, control: Control) -> None:
        form, attributes = self._owner(control), control.attributes
        kind = attributes.get("type", "submit" if tag == "button" else "text")
        if form and kind == "submit":
            form.buttons.append(control)
        elif kind in ("checkbox", "radio"):
            self._add_field(control, attributes.get("value", "on") if "checked" in attributes else None)
        elif kind not in ("button", "reset", "file"):
            self._add_field(control, attributes.get("value", ""))

    def _add_field(self, control: Control, value: str | None) -> None:
        if (form := self._owner(control)) and (name := control.attributes.get("name")):
            form.names.add(name)
            if value is not None:
                form.add(name, value)

    def handle_data(self, data: str) -> None:
        for control in self._open.values():
            control.text += data
        if not self._open.keys() & {"script", "style", "template"}:
            self.words.append(data)

    def handle_endtag(self, tag: str) -> None:
        control = self._open.pop(tag, None)
        if "template" in self._open:
            return
        if tag == "form":
            self._form = None
        elif control and tag == "textarea":
            self._add_field(control, control.text.removeprefix("\n"))
        elif control and tag == "select" and self._options:
            chosen = next((o for o in self._options if "selected" in o.attributes), self._options[0])
            self._add_field(control, chosen.attributes.get("value", chosen.text.strip()))
            self._options = []
