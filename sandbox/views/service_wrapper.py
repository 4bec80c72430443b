"""Wraps a service endpoint: counts the call, injects its faults and words its refusals."""

import contextlib
import functools
import socket
from collections.abc import Callable
from typing import Any

from flask import Response, request

from sandbox.faults import Endpoint, PlannedFault
from sandbox.records import RefusalError
from sandbox.views.current_request import current_site

View = Callable[..., Response]


def service(endpoint: Endpoint) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @functools.wraps(view)
        def wrapped(**values: Any) -> Response:
            site = current_site()
            with site.lock:
                site.calls[endpoint] += 1
            request.get_data()  # A reply sent before the body is read can reach the client as a reset.
            fault = site.faults.draw(endpoint)
            if fault and fault.kind != "drop_reply":
                return _fail(fault)
            try:
                reply = view(**values)
            except RefusalError as refusal:
                reply = site.refusal_reply(refusal)
            return _hang_up() if fault else reply

        return wrapped

    return decorate


def _fail(fault: PlannedFault) -> Response:
    if fault.kind == "timeout":
        current_site().faults.stopping.wait(fault.seconds)
        return _hang_up()
    if fault.kind == "error":
        return Response("<h1>Internal Server Error</h1>", 500)
    headers = {"X-Rate-Limit-Remaining": "0.0"}
    if fault.kind == "throttle_403":
        return Response("403 Forbidden (Rate Limit Exceeded)", 403, headers)
    return Response("Rate Limit Exceeded", 429, headers | {"Retry-After": f"{fault.seconds:.0f}"})


def _hang_up() -> Response:
    with contextlib.suppress(OSError):  # The client may have given up first.
        request.environ["werkzeug.socket"].shutdown(socket.SHUT_RDWR)
    return Response(status=500)
