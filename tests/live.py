"""The whole system on loopback: the tool on localhost, and a practice LMS on another site, 127.0.0.1."""

import threading
import time

from axe_playwright_python.sync_playwright import Axe
from sqlalchemy import select
from werkzeug.exceptions import ServiceUnavailable
from werkzeug.serving import make_server

from app import create_app
from coursework.tables import Activity, Member, Passback
from jobs.services import Services
from jobs.worker import Worker
from lti import invitations
from lti.vocabulary import RESIZE_SCOPE
from runtime.database import now
from sandbox import Browser, PracticeLMS
from tests.world import PLANTS, Maker

WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]


class Live(Maker):
    def __init__(self, settings, listener, scorer):
        self.url = f"http://localhost:{listener.getsockname()[1]}"
        self.settings = settings.model_copy(update={"public_url": self.url})
        super().__init__(Services(self.settings))
        self.app = create_app(self.settings)
        self.server = make_server("127.0.0.1", 0, self._serve, threaded=True, fd=listener.fileno())
        self.worker = Worker(self.services, scorer)
        self.lms = PracticeLMS()
        self._stopped, self._serving = False, []

    def _serve(self, environ, start_response):
        """A page can still be calling as its test ends, and must not reopen the database."""
        self._serving.append(None)
        try:
            return (ServiceUnavailable() if self._stopped else self.app)(environ, start_response)
        finally:
            self._serving.pop()

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        self.lms.start()
        self.worker.start()
        return self

    def __exit__(self, *_):
        self.worker.stop()
        self.lms.stop()
        self.server.shutdown()
        self.server.server_close()
        self._stopped = True
        self.until(lambda: not self._serving)
        self.session.close()
        for services in (self.services, self.app.extensions["markalign"]):
            services.close()

    def site(self, platform="moodle", **options):
        """A practice site, connected by Dynamic Registration."""
        site = self.lms.add_site(platform, **options)
        Browser().register(site, invitations.invite(self.services.database, self.settings, platform))
        return site

    def classroom(self, platform="moodle", questions=(PLANTS,), resizable=False, **fields):
        """The LMS's activity and teacher, and the tool's activity, open for answers.

        The column is out of 10, and stays so unless it is `resizable`.
        """
        course = self.site(platform).add_course("Biology")
        if not resizable:
            course.site.tool.scopes = tuple(set(course.site.tool.scopes) - {RESIZE_SCOPE})
        teacher, lms_activity = (
            course.enrol("Tess Teacher", "teacher"),
            course.add_activity("Plants", maximum=10),
        )
        Browser().launch(lms_activity, teacher)
        self.refresh()
        activity = self.session.scalars(select(Activity).order_by(Activity.id.desc())).first()
        self.set(activity, **{"opened_at": now(), "passback": Passback.HOLD} | fields)
        self.ask(activity, *questions)
        return lms_activity, teacher, activity

    def member_of(self, activity, person):
        """The tool's row for one of the LMS's people, made if they have not launched."""
        self.refresh()
        known = self.session.scalar(select(Member).filter_by(course_id=activity.course_id, sub=person.sub))
        return known or self.member(activity.course, sub=person.sub, name=person.name, email=person.email)

    def open(self, page, lms_activity, person, until="load"):
        """Launch in Chromium, and return the tool's frame once its scripts have run."""
        course = lms_activity.course
        page.goto(course.site.page_url(person, course, f"/activities/{lms_activity.id}"), wait_until=until)
        page.frame_locator("#tool").locator("body[data-form-token]:not([data-form-token=''])").wait_for()
        frame = page.locator("#tool").element_handle().content_frame()
        if until == "load":
            frame.wait_for_load_state()
        return frame

    def until(self, condition, patience=60):
        """Wait for background work. The patience only stops a hung test."""
        ends = time.monotonic() + patience
        while time.monotonic() < ends:
            self.refresh()
            if result := condition():
                return result
            time.sleep(0.05)
        raise AssertionError("it never happened")


def assert_accessible(page, frame):
    """The frame's page passes axe-core for WCAG 2.2 AA and fits, both as it is and at 360 px."""
    frame.wait_for_load_state()
    size = page.viewport_size
    for width in (size["width"], 360):
        page.set_viewport_size({"width": width, "height": size["height"]})
        # To preload style sheets, axe writes inline ones, which the content security policy reports.
        results = Axe().run(frame, options={"runOnly": WCAG, "preload": False, "resultTypes": ["violations"]})
        assert not results.violations_count, results.generate_report()
        assert frame.evaluate("document.documentElement.scrollWidth <= window.innerWidth"), (
            "it scrolls sideways"
        )
    page.set_viewport_size(size)
