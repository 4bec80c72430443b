"""The one way out to a language model: its own address only, within a total time and a size."""

import json
from collections.abc import Mapping
from contextlib import suppress
from threading import Lock
from typing import Any

from lti.addresses import origin_of
from lti.errors import LmsError, Reason
from lti.transport import Transport
from runtime.settings import LanguageModelSettings
from scoring.judges.judge import digest
from scoring.language_model.check import labelled_answers
from scoring.language_model.request import LanguageModelError, request_for

MAX_BYTES = 2**18
# The server will not take this one request, as when it is too long for the model.
REFUSALS = (400, 413, 422)
ADVICE = {
    401: "Check MARKALIGN_LANGUAGE_MODEL_KEY.",
    403: "Check MARKALIGN_LANGUAGE_MODEL_KEY.",
    404: "Check MARKALIGN_LANGUAGE_MODEL_NAME, and the address, which usually ends in /v1.",
}


class LanguageModelClient:
    """Asks one thing at a time, since a small server's queue would use up each request's time."""

    def __init__(self, settings: LanguageModelSettings) -> None:
        assert settings.language_model_url and settings.language_model_name
        self.name = settings.language_model_name
        self.model = digest(settings.language_model_url, self.name)
        self._url = f"{settings.language_model_url}/chat/completions"
        self._seconds = settings.language_model_seconds
        key = settings.language_model_key
        self._headers = {"Authorization": f"Bearer {key.get_secret_value()}"} if key else {}
        self._transport = Transport(self._seconds, MAX_BYTES)
        self._turn = Lock()

    def ask(self, request: Mapping[str, Any]) -> str:
        """What the model wrote. Nothing, if a server that otherwise works cannot manage this request."""
        with suppress(LanguageModelError):
            if reply := self._send(request):
                return reply
        self.probe()
        with suppress(LanguageModelError):
            return self._send(request)
        return ""

    def probe(self) -> None:
        """Raises `LanguageModelError` unless the server replies to an answer from the check."""
        sample = labelled_answers()[0]
        if not self._send(request_for(sample.question, sample.text)):
            raise LanguageModelError(
                "The language model's server refused a sample, or its reply was empty. It must accept "
                "`response_format` with a JSON schema, `temperature`, `seed` and `max_tokens`. See its log."
            )

    def _send(self, request: Mapping[str, Any]) -> str:
        """Errors quote no reply, which could echo the answer or the key."""
        try:
            with self._turn:
                reply = self._transport.request(
                    "POST",
                    self._url,
                    [origin_of(self._url) or ""],
                    json={"model": self.name, **request},
                    headers=self._headers,
                )
        except LmsError as error:
            if error.reason is Reason.BAD_REPLY:
                raise LanguageModelError("The language model's reply was far too long.") from None
            raise LanguageModelError(
                f"The language model could not be reached, or took more than {self._seconds} seconds. Check "
                "its server, MARKALIGN_LANGUAGE_MODEL_URL and MARKALIGN_LANGUAGE_MODEL_SECONDS."
            ) from None
        if reply.status in REFUSALS:
            return ""
        if not reply.ok:
            usual = "Redirects are not followed." if reply.status < 400 else "See its log."
            advice = ADVICE.get(reply.status, usual)
            raise LanguageModelError(f"The language model's server answered {reply.status}. {advice}")
        try:
            content = json.loads(reply.body)["choices"][0]["message"].get("content")
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise LanguageModelError(
                "The reply was not a chat completion. Check MARKALIGN_LANGUAGE_MODEL_URL."
            ) from None
        return content if isinstance(content, str) else ""
