"""WebSocket text frames. A server's frames are not masked, so one frame fits every socket."""

from collections.abc import Iterator

import orjson

from kibitz_engines.diffing import as_json
from kibitz_protocol.views import Json

_SHORT_HEADERS = [bytes((0x81, length)) for length in range(126)]
_HEADER_LENGTHS = {126: 4, 127: 10}


def header(length: int) -> bytes:
    if length < 126:
        return _SHORT_HEADERS[length]
    if length < 65_536:
        return b"\x81\x7e" + length.to_bytes(2)
    return b"\x81\x7f" + length.to_bytes(8)


def frame(message: Json) -> bytes:
    try:
        payload = orjson.dumps(message)
    except TypeError:
        payload = as_json(message)  # Slower, for a game whose cells hold more than plain JSON.
    return header(len(payload)) + payload


def payloads(frames: bytes) -> Iterator[bytes]:
    at = 0
    while at < len(frames):
        start = at + _HEADER_LENGTHS.get(frames[at + 1], 2)
        at = start + (int.from_bytes(frames[at + 2 : start]) or frames[at + 1])
        yield frames[start:at]
