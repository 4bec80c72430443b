"""Every wait in a drill has an end."""

import socket
import time
from collections.abc import Callable


class GaveUpError(Exception):
    """Something that should have happened did not."""


def wait_until(condition: Callable[[], object], seconds: float, what: str, pause: float = 0.1) -> None:
    ends = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > ends:
            raise GaveUpError(f"waited {seconds:.0f} s for {what}")
        time.sleep(pause)


def sleep_until(moment: float) -> None:
    time.sleep(max(0, moment - time.monotonic()))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])
