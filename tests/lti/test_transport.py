"""The limits on outbound requests. Every address that is called here is a stub that the test started."""

import gzip
import itertools
import time

import pytest
from werkzeug import Response

from lti.addresses import origin_of, safe_origin
from lti.errors import LmsError, Reason
from lti.transport import Transport
from tests.lti.stub import Stub


def refusal(transport, stub, path):
    with pytest.raises(LmsError) as caught:
        transport.request("GET", stub.url + path, [stub.url])
    return caught.value.reason


def test_nothing_is_sent_to_another_origin(stub, lms, database, settings):
    site = stub.connect(database, settings)
    with Stub() as other:
        stub.say("/moved", "", 302, {"Location": f"{other.url}/roster"})
        stub.say("/paged", {"members": []}, 200, {"Link": f'<{other.url}/roster>; rel="next"'})
        disguised = f"{stub.url}@{other.url.removeprefix('http://')}/roster"
        for url in (f"{other.url}/roster", f"{stub.url}/moved", f"{stub.url}/paged", disguised):
            with pytest.raises(LmsError, match=Reason.FORBIDDEN_ADDRESS):
                lms.roster(site, url)
        assert not other.requests


def test_only_a_get_follows_a_redirect_and_not_for_ever(stub):
    stub.say("/old", "", 302, {"Location": "/new"})
    stub.say("/new", "here")
    stub.say("/loop", "", 302, {"Location": "/loop"})
    assert Transport().request("GET", f"{stub.url}/old", [stub.url]).body == b"here"
    assert Transport().request("POST", f"{stub.url}/old", [stub.url]).status == 302
    assert refusal(Transport(), stub, "/loop") is Reason.BAD_REPLY


def test_a_reply_that_drips_is_cut_off(stub):
    stub.routes["/"] = lambda _: Response(time.sleep(0.02) or b" " for _ in itertools.count())
    assert refusal(Transport(seconds=0.2), stub, "/") is Reason.UNREACHABLE


@pytest.mark.parametrize("status", [200, 302])
def test_size_counts_after_decompression(stub, status):
    headers = {"Content-Encoding": "gzip", "Location": "/elsewhere"}
    stub.routes["/"] = lambda _: Response(gzip.compress(b" " * 10**6), status, headers)
    assert refusal(Transport(max_bytes=10**4), stub, "/") is Reason.BAD_REPLY


def test_cookies_are_not_kept(stub):
    stub.say("/", "", 200, {"Set-Cookie": "school=first"})
    transport = Transport()
    for _ in range(2):
        transport.request("GET", stub.url, [stub.url])
    assert not stub.requests[-1].cookies


def test_page_cursors_keep_their_case_and_cannot_loop(stub, lms, database, settings):
    site = stub.connect(database, settings)
    link = {"Link": f'<{stub.url}/roster>; rel="first", <{stub.url}/roster?page=AbC>; rel="next"'}
    stub.say("/roster", {"members": [{"user_id": 1, "status": "Inactive"}]}, 200, link)
    stub.say("/roster?page=AbC", {"members": [{"user_id": 2}]})
    roster = lms.roster(site, f"{stub.url}/roster")
    assert [(member.sub, member.active) for member in roster] == [("1", False), ("2", True)]
    stub.say("/roster?page=AbC", {"members": []}, 200, link)
    with pytest.raises(LmsError, match=Reason.BAD_REPLY):
        lms.roster(site, f"{stub.url}/roster")


@pytest.mark.parametrize(
    "body", ["<html>Down for maintenance", "{}", '[{"userId": "5", "resultScore": NaN}]']
)
def test_an_unreadable_reply_is_never_taken_for_an_empty_gradebook(stub, lms, database, settings, body):
    stub.say("/column/results", body)
    with pytest.raises(LmsError, match=Reason.BAD_REPLY):
        lms.read_result(stub.connect(database, settings), f"{stub.url}/column", "5")


def test_a_token_that_is_always_refused_is_renewed_once(stub, lms, database, settings):
    stub.say("/roster", "", 401)
    with pytest.raises(LmsError, match=Reason.NOT_AUTHORISED):
        lms.roster(stub.connect(database, settings), f"{stub.url}/roster")
    assert (stub.count("/mod/lti/token.php"), stub.count("/roster")) == (2, 2)


def test_origins_are_plain(settings):
    assert origin_of("HTTPS://Lms.Example:443/a?b") == "https://lms.example"
    for odd in (
        "https://a.example; script-src *",
        "https://a.example\\@b.example",
        "https://a.example\n",
        "//a",
    ):
        assert origin_of(odd) is None
    live = settings.model_copy(update={"public_url": "https://marks.example"})
    assert safe_origin("https://192.0.2.7:8443/moodle", live) == "https://192.0.2.7:8443"
    assert safe_origin("http://lms.example", settings) is None
    assert safe_origin("http://localhost:1", live) is None
