"""Reads HTTP requests ahead of uvicorn, and writes them out again within limits that uvicorn does not have.

It also takes out any offer of an upgrade other than to a WebSocket. Java's HttpClient and `curl --http2` offer HTTP/2
with every request, and uvicorn's parser then drops the body.
"""

from collections.abc import Callable
from http import HTTPStatus

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser

MOST_HEAD_BYTES = 64 * 1024
MOST_REQUESTS = 100
"""On one connection. uvicorn would queue any number of requests that are sent without waiting for their answers."""


class BadRequest(Exception):
    def __init__(self, status: HTTPStatus, text: str) -> None:
        self.response = plain_response(status, text)


def plain_response(status: HTTPStatus, text: str) -> bytes:
    headers = f"content-type: text/plain; charset=utf-8\r\ncontent-length: {len(text)}\r\nconnection: close"
    return f"HTTP/1.1 {status.value} {status.phrase}\r\n{headers}\r\n\r\n{text}".encode()


class RequestReader:
    """The methods named `on_…` are called by httptools."""

    def __init__(self, on_begin: Callable[[], None], on_end: Callable[[], None]) -> None:
        self._on_begin, self._on_end = on_begin, on_end
        self._parser = HttpRequestParser(self)
        self._output: list[bytes] = []
        self._url = b""
        self._headers: list[tuple[bytes, bytes]] = []
        self._head_bytes = self.requests = 0
        self.asks_for_socket = False
        self._chunked = self._is_last = self._finished = False
        self._to_read_again = b""
        """A head without its offer of an upgrade. The parser skips the body of a request that has one."""

    def read(self, data: bytes) -> bytes:
        """Returns what to give uvicorn, or raises `BadRequest`."""
        self._head_bytes += len(data)
        while data and not self._finished:
            try:
                self._parser.feed_data(data)
                break
            except HttpParserUpgrade as upgrade:
                data, self._to_read_again = self._to_read_again + data[upgrade.args[0] :], b""
                self._parser = HttpRequestParser(self)
            except HttpParserError:
                if not self._finished:
                    raise BadRequest(HTTPStatus.BAD_REQUEST, "That is not an HTTP request.") from None
        if self._head_bytes > MOST_HEAD_BYTES and not self._finished:
            text = f"A request's address and headers may have at most {MOST_HEAD_BYTES} bytes."
            raise BadRequest(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, text)
        output, self._output = self._output, []
        return b"".join(output)

    def close(self) -> None:
        del self._parser  # It refers back here, which would leave both to the garbage collector.

    def on_message_begin(self) -> None:
        if self._finished:
            raise EOFError  # Stops the parser.
        self._url, self._headers = b"", []
        self._on_begin()

    def on_url(self, part: bytes) -> None:
        self._url += part

    def on_header(self, name: bytes, value: bytes) -> None:
        self._headers.append((name.lower(), value))

    def on_headers_complete(self) -> None:
        parser, named = self._parser, dict(self._headers)
        if parser.should_upgrade() and named.get(b"upgrade", b"websocket").strip().lower() != b"websocket":
            self._headers = [header for header in self._headers if header[0] != b"upgrade"]
            self._to_read_again = self._head()
            return
        self.requests += 1
        self.asks_for_socket = parser.should_upgrade()
        self._chunked = b"transfer-encoding" in named
        self._is_last = self.asks_for_socket or not parser.should_keep_alive()
        if self.requests == MOST_REQUESTS and not self._is_last:
            self._is_last = True
            self._headers.append((b"connection", b"close"))
        self._output.append(self._head())

    def on_body(self, part: bytes) -> None:
        self._head_bytes = 0
        self._output.append(b"%x\r\n%b\r\n" % (len(part), part) if self._chunked else part)

    def on_message_complete(self) -> None:
        if self._to_read_again:
            return
        if self._chunked:
            self._output.append(b"0\r\n\r\n")
        self._head_bytes, self._finished = 0, self._is_last
        if not self.asks_for_socket:  # An upgrade is not done until uvicorn has taken it for one.
            self._on_end()

    def _head(self) -> bytes:
        start = b"%b %b HTTP/%b" % (self._parser.get_method(), self._url, self._parser.get_http_version().encode())
        return b"\r\n".join([start, *map(b": ".join, self._headers), b"\r\n"])
