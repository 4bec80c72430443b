import threading
import traceback

import pytest
from pydantic import ValidationError
from werkzeug import Response

from jobs.language_model.client import MAX_BYTES, LanguageModelClient
from runtime.settings import LanguageModelSettings
from scoring.language_model.request import LanguageModelError
from tests.language_models import PATH

KEY = "sk-very-secret"


def client_of(model_server, **settings):
    return LanguageModelClient(LanguageModelSettings(**model_server.settings, **settings))


def test_it_names_the_model_and_sends_the_key_only_if_there_is_one(model_server):
    model_server.serve(lambda request: f"I am {request['model']}")
    assert (
        client_of(model_server, language_model_key=KEY).ask({})
        == client_of(model_server).ask({})
        == "I am pretend"
    )
    assert [each.headers.get("Authorization") for each in model_server.requests] == [f"Bearer {KEY}", None]


@pytest.mark.parametrize(
    ("status", "body", "advice"),
    [
        (401, f"bad key {KEY}", "MARKALIGN_LANGUAGE_MODEL_KEY"),
        (404, "", "ends in /v1"),
        (400, "no schemas here", "must accept `response_format`"),
        (429, "", "answered 429"),
        (503, KEY, "answered 503"),
        (307, "", "Redirects are not followed"),
        (200, f"<html>{KEY}", "not a chat completion"),
        (200, {"choices": []}, "not a chat completion"),
        (200, {"choices": [{"message": 3}]}, "not a chat completion"),
        pytest.param(200, " " * (MAX_BYTES + 1), "far too long", id="huge"),
    ],
)
def test_a_failure_says_what_to_check_and_repeats_nothing(model_server, status, body, advice):
    model_server.say(PATH, body, status, {"Location": f"{model_server.url}/elsewhere"})
    with pytest.raises(LanguageModelError, match=advice) as caught:
        client_of(model_server, language_model_key=KEY).ask({})
    assert KEY not in "".join(traceback.format_exception(caught.value))
    assert {each.path for each in model_server.requests} == {PATH}


@pytest.mark.parametrize("status", [400, 500])
def test_a_request_that_a_working_server_cannot_manage_gets_an_empty_reply(model_server, status):
    model_server.serve(lambda request: "fine")
    usual = model_server.routes[PATH]
    model_server.routes[PATH] = lambda request: (
        Response(status=status) if "odd" in request.json else usual(request)
    )
    assert client_of(model_server).ask({"odd": True}) == ""


def test_it_gives_up_on_a_slow_model(model_server):
    done = threading.Event()
    model_server.routes[PATH] = lambda request: done.wait(30) and Response()
    with pytest.raises(LanguageModelError, match="more than 1 seconds"):
        client_of(model_server, language_model_seconds=1).ask({})
    done.set()


def test_no_model_is_connected_by_default():
    assert LanguageModelSettings().language_model_url is None


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("url", "http://llm.example.edu/v1", "use https"),
        ("url", f"https://me:{KEY}@llm.example.edu/v1", "no password"),
        ("url", f"https://llm.example.edu/v1?key={KEY}", "no password or query"),
        ("url", "llm.example.edu", "give an address"),
        ("name", None, "name the model"),
        ("key", f"{KEY}\n", "no spaces"),
    ],
)
def test_a_wrong_setting_is_explained_and_not_repeated(name, value, advice):
    given = {"url": "https://llm.example.edu/v1", "name": "model", name: value}
    with pytest.raises(ValidationError, match=advice) as caught:
        LanguageModelSettings(**{f"language_model_{k}": v for k, v in given.items() if v})
    assert KEY not in str(caught.value)
