"""Moving between the tool's pages. Playwright does not wait for a page that a click opens in a frame."""

from contextlib import contextmanager

LOADED = "() => document.readyState === 'complete' || new Promise((done) => addEventListener('load', done))"


@contextmanager
def next_page(frame):
    """What is done inside opens another page, which is waited for until its scripts have run."""
    frame.locator("body").evaluate("body => body.dataset.left = ''")
    yield
    frame.locator("body:not([data-left])").evaluate(LOADED)


def follow(frame, name, **options):
    link = frame.get_by_role("link", name=name, **options)
    link.wait_for()
    with next_page(frame):
        link.click()


def submit(frame, name):
    with next_page(frame):
        frame.get_by_role("button", name=name).click()


@contextmanager
def scripts_delayed(page):
    """A page that is opened inside gets its scripts only at the end, as on a slow connection."""
    held = []
    page.route("**/app.js", lambda route: held.append(route))
    yield
    while not held:
        page.wait_for_timeout(20)
    for route in held:
        route.continue_()
    page.unroute("**/app.js")
