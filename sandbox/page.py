"""A page as the browserless user agent sees it: its words, links and forms."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol
from urllib.parse import urljoin

import requests
from bs4 import BeautifulSoup, Tag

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
    text: str

    def matches(self, label: str) -> bool:
        named = (self.attributes.get("value"), self.attributes.get("aria-label"))
        return label in " ".join(self.text.split()) or label in named


class Form:
    """`fields` is what a browser would submit. `names` also has the boxes that are not ticked."""

    def __init__(self, page: Page, element: Tag, controls: list[Tag]) -> None:
        self.page, self.attributes = page, _control(element).attributes
        self.action = urljoin(page.url, self.attributes.get("action", ""))
        self.buttons = [_control(each) for each in controls if _kind(each) == "submit"]
        values: dict[str, list[str]] = {}
        for each in controls:
            if each.get("name") and _kind(each) not in ("submit", "button", "reset", "file"):
                values.setdefault(str(each["name"]), []).extend(_values(each))
        self.names = set(values)
        self.fields = {name: own if len(own) > 1 else own[0] for name, own in values.items() if own}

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
        is_html = "html" in response.headers.get("Content-Type", "")
        soup = BeautifulSoup(self.text if is_html else "", "html.parser", multi_valued_attributes=None)
        for template in soup("template"):
            template.extract()
        controls = soup(["input", "button", "textarea", "select"], disabled=False)
        self.forms = [Form(self, form, [c for c in controls if _owns(form, c)]) for form in soup("form")]
        self.links = [_control(link) for link in soup("a", href=True)]
        self.words = " ".join(soup.get_text().split())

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


def _control(element: Tag) -> Control:
    return Control({name: str(value) for name, value in element.attrs.items()}, element.get_text())


def _owns(form: Tag, control: Tag) -> bool:
    wanted = control.get("form")
    return wanted == form.get("id") if wanted else any(parent is form for parent in control.parents)


def _kind(control: Tag) -> str:
    return str(control.get("type", "submit" if control.name == "button" else control.name))


def _values(control: Tag) -> list[str]:
    """The one value that a field submits, or none."""
    if control.name == "textarea":
        return [control.get_text().removeprefix("\n")]
    if control.name == "select":
        chosen = control.find("option", selected=True) or control.find("option")
        return [str(chosen.get("value", chosen.get_text().strip()))] if chosen else []
    if _kind(control) in ("checkbox", "radio"):
        return [str(control.get("value", "on"))] if control.has_attr("checked") else []
    return [str(control.get("value", ""))]
