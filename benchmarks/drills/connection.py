"""HTTP/1.1 on loopback. `http.client` spends more on reading a reply's headers than all the rest together."""

import socket
from collections.abc import Mapping
from typing import NamedTuple


class RawReply(NamedTuple):
    status: int
    # With their names in lower case.
    headers: list[tuple[str, str]]
    body: bytes


class Connection:
    """It opens on first use, and again after the server has said that it will close."""

    def __init__(self, port: int, timeout: float) -> None:
        self._port, self._timeout = port, timeout
        self._socket: socket.socket | None = None

    def close(self) -> None:
        if self._socket:
            self._reader.close()
            self._socket.close()
            self._socket = None

    def request(self, method: str, target: str, headers: Mapping[str, str], body: bytes) -> RawReply:
        """Raises `OSError` for a reply that is missing or cut short."""
        if self._socket is None:
            self._socket = socket.create_connection(("127.0.0.1", self._port), self._timeout)
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            self._reader = self._socket.makefile("rb")
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        self._socket.sendall(
            f"{method} {target} HTTP/1.1\r\n{lines}Content-Length: {len(body)}\r\n\r\n".encode() + body
        )
        status = int(self._line().split()[1])
        fields = (line.partition(":") for line in iter(self._line, ""))
        received = [(name.lower(), value.strip()) for name, _, value in fields]
        reply = RawReply(status, received, b"" if status in (204, 304) else self._body(dict(received)))
        if ("connection", "close") in received:
            self.close()
        return reply

    def _body(self, headers: Mapping[str, str]) -> bytes:
        if "content-length" in headers:
            return self._exactly(int(headers["content-length"]))
        if headers.get("transfer-encoding") != "chunked":
            return self._reader.read()
        chunks = []
        while size := int(self._line(), 16):
            chunks.append(self._exactly(size + 2)[:-2])
        self._line()
        return b"".join(chunks)

    def _line(self) -> str:
        if not (line := self._reader.readline()).endswith(b"\n"):
            raise ConnectionResetError
        return line.decode("latin-1").rstrip()

    def _exactly(self, size: int) -> bytes:
        if len(data := self._reader.read(size)) < size:
            raise ConnectionResetError
        return data
