"""A user agent without a browser: it launches as a person would, but runs no scripts."""

from typing import Any
from urllib.parse import urlsplit

import requests

from sandbox import registration
from sandbox.canvas import CanvasSite
from sandbox.courses import Activity, Course
from sandbox.loopback import LoopbackSession
from sandbox.moodle import MoodleSite
from sandbox.page import Form, Page, Values
from sandbox.records import Person, Tool
from sandbox.site import Site

AUTH_PATHS = (MoodleSite.paths["auth"], CanvasSite.paths["auth"])
MOST_AUTOMATIC_POSTS = 10


class Browser(LoopbackSession):
    """One person's browser. With `cookies=False` it blocks them all, as Safari does in a frame."""

    def __init__(self, cookies: bool = True) -> None:
        super().__init__()
        self.accepts_cookies = cookies
        self.headers["Accept"] = "text/html,*/*;q=0.8"

    def launch(self, activity: Activity, person: Person, as_student: bool = False) -> Page:
        """Open an activity. `as_student` is Moodle's "Switch role to student"."""
        return self.open(_launch_url(activity, person) + ("?view=student" if as_student else ""))

    def review(self, activity: Activity, viewer: Person, student: Person) -> Page:
        """Follow Moodle's grade-analysis link, or open the submission in Canvas's SpeedGrader."""
        return self.open(f"{_launch_url(activity, viewer)}?student={student.id}")

    def deep_link(self, course: Course, teacher: Person) -> Page:
        """Open the tool's page for adding an activity. Completing it adds to `course.activities`."""
        return self.open(course.site.page_url(teacher, course, "/choose/launch"))

    def signed_launch(self, activity: Activity, person: Person) -> Form:
        """Launch as far as the form that would post the `id_token`, to be altered, held or replayed."""
        page = self.follow_forms(self.navigate("GET", _launch_url(activity, person)), stop_at="id_token")
        for form in page.forms:
            if "id_token" in form.fields:
                return form
        raise LookupError(f"The login did not lead to a signed launch: {page!r}")

    def register(self, site: Site, invitation_url: str, activate: bool = True) -> Tool:
        """Complete Dynamic Registration, confirming if the tool asks, and activate the tool."""
        known = len(site.tools)
        page = self.open(registration.begin(site, invitation_url))
        if len(site.tools) == known and page.response.ok and page.forms:
            page = page.submit()
        if len(site.tools) == known or not page.response.ok:
            raise LookupError(f"The tool did not register: {page!r}")
        site.tools[-1].active |= activate
        return site.tools[-1]

    def open(self, url: str, referrer: str | None = None) -> Page:
        return self.follow_forms(self.navigate("GET", url, None, referrer))

    def navigate(
        self, method: str, url: str, data: Values | None = None, referrer: str | None = None
    ) -> Page:
        headers = {"Sec-Fetch-Mode": "navigate", "Sec-Fetch-Dest": "iframe", "Sec-Fetch-Site": "none"}
        if referrer:
            headers["Sec-Fetch-Site"] = "same-origin" if _origin(referrer) == _origin(url) else "cross-site"
            headers |= {"Origin": _origin(referrer)} if method == "POST" else {}
        if method == "POST":
            return Page(self, self.post(url, data=data, headers=headers))
        # A GET form's fields replace the query of its action.
        return Page(self, self.get(url.partition("?")[0] if data else url, params=data, headers=headers))

    def follow_forms(self, page: Page, stop_at: str | None = None) -> Page:
        """Post the forms that a script would post, until a page waits for the person."""
        for _ in range(MOST_AUTOMATIC_POSTS):
            form = next(filter(_posts_itself, page.forms), None)
            if form is None or stop_at in form.fields:
                return page
            page = form.send()
        raise requests.TooManyRedirects(f"Forms keep posting themselves at {page!r}")

    def send(self, request: requests.PreparedRequest, **kwargs: Any) -> requests.Response:
        if not self.accepts_cookies:
            self.cookies.clear()
        # Chromium treats loopback as a secure context, and so sends Secure cookies over plain HTTP.
        for cookie in self.cookies:
            cookie.secure = False
        request.headers.pop("Cookie", None)
        request.prepare_cookies(self.cookies)
        return super().send(request, **kwargs)


def _launch_url(activity: Activity, person: Person) -> str:
    return activity.course.site.page_url(person, activity.course, f"/activities/{activity.id}/launch")


def _origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def _posts_itself(form: Form) -> bool:
    if form.attributes.get("target") == "_blank":
        return False
    carries_token = bool(form.fields.keys() & {"id_token", "JWT"})
    return (
        "data-autosubmit" in form.attributes
        or carries_token
        or urlsplit(form.action).path.endswith(AUTH_PATHS)
    )
