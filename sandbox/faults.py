"""Seeded faults for a site's endpoints."""

import random
import threading
from dataclasses import dataclass
from typing import Literal, get_args

Endpoint = Literal["token", "jwks", "roster", "lineitems", "scores", "results", "registration", "*"]
Kind = Literal["timeout", "throttle", "throttle_403", "error", "drop_reply"]


@dataclass
class PlannedFault:
    endpoint: Endpoint
    kind: Kind
    times: int | None
    rate: float
    seconds: float


class Faults:
    def __init__(self, seed: str) -> None:
        self.fired: list[tuple[Endpoint, Kind]] = []
        self.stopping = threading.Event()
        self._planned: list[PlannedFault] = []
        self._random = random.Random(seed)
        self._lock = threading.Lock()

    def add(
        self,
        endpoint: Endpoint,
        kind: Kind,
        *,
        times: int | None = None,
        rate: float = 1,
        seconds: float | None = None,
    ) -> None:
        """Spoil a share (`rate`) of the requests to an endpoint, `times` times or until `clear`.

        `seconds` is how long a time-out stays silent (60) or a throttle's Retry-After (1).
        """
        if endpoint not in get_args(Endpoint) or kind not in get_args(Kind):
            raise ValueError(f"Choose an endpoint from {get_args(Endpoint)} and a kind from {get_args(Kind)}")
        if seconds is None:
            seconds = 60 if kind == "timeout" else 1
        with self._lock:
            self._planned.append(PlannedFault(endpoint, kind, times, rate, seconds))

    def clear(self) -> None:
        with self._lock:
            self._planned.clear()

    def draw(self, endpoint: Endpoint) -> PlannedFault | None:
        """The fault, if any, that the request now arriving meets."""
        with self._lock:
            for fault in self._planned:
                due = fault.endpoint in (endpoint, "*") and fault.times != 0
                if due and self._random.random() < fault.rate:
                    if fault.times is not None:
                        fault.times -= 1
                    self.fired.append((endpoint, fault.kind))
                    return fault
        return None
