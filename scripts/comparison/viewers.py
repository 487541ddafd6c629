"""One socket of the client. It decodes each message and times each revealed cell, but keeps no board, to stay cheap."""

import asyncio
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

import msgspec
import orjson
from picows import WSFrame, WSListener, WSMsgType, WSTransport

from comparison.board import Board, Cell

Message = dict[str, Any]
TEXT, BINARY = WSMsgType.TEXT, WSMsgType.BINARY


@dataclass
class Received:
    """By all sockets together."""

    latencies: list[float] = field(default_factory=list)
    ticks: int = 0
    errors: list[Message] = field(default_factory=list)


class Viewer(WSListener):
    """Sends and receives plain JSON, and is in its room as soon as it connects."""

    transport: WSTransport

    def __init__(self, received: Received, sent_at: dict[Cell, float], credentials: Message) -> None:
        """`sent_at` is shared by the sockets of one room."""
        self.received, self.sent_at, self.credentials = received, sent_at, credentials
        self.joined = asyncio.Event()

    def on_ws_connected(self, transport: WSTransport) -> None:
        self.transport = transport
        self.begin()

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        if frame.msg_type in (TEXT, BINARY):
            self.read(frame.get_payload_as_bytes())

    def begin(self) -> None:
        self.joined.set()

    def read(self, payload: bytes) -> None:
        self.record(orjson.loads(payload))

    def send(self, message: Message) -> None:
        self.transport.send(TEXT, orjson.dumps(message))

    def restart_action(self, board: Board) -> Message:
        """A peer has no rounds. It gets a move in place of the restart, on a cell that is not timed."""
        return {"kind": "reveal", "row": 0, "col": 0}

    def record(self, message: Message) -> None:
        match message["type"]:
            case "diff" if boards := message.get("boards"):
                now = perf_counter()
                for cell in boards["main"].get("cells", ()):
                    # A win also shows the mines, which nobody revealed.
                    if sent_at := self.sent_at.get((cell["row"], cell["col"])):
                        self.received.latencies.append(now - sent_at)
            case "tick":
                self.received.ticks += 1
            case "snapshot":
                self.joined.set()
            case "error":
                self.received.errors.append(message)


class KibitzViewer(Viewer):
    def begin(self) -> None:
        self.send({"type": "hello", "protocol": 1} | self.credentials)

    def restart_action(self, board: Board) -> Message:
        return {"kind": "room.restart", "options": board.options}


class SocketIoViewer(Viewer):
    """Each packet is some digits that give its kind, and then JSON."""

    OPEN, CONNECT, EVENT = b"0", b"40", b"42"

    def begin(self) -> None:
        """The server speaks first."""

    def read(self, payload: bytes) -> None:
        if payload.startswith(self.EVENT):
            _, message = orjson.loads(payload.removeprefix(self.EVENT))
            self.record(message)
        elif payload.startswith(self.OPEN):
            self.transport.send(TEXT, self.CONNECT + orjson.dumps(self.credentials))
        elif payload.startswith(self.CONNECT):
            self.joined.set()

    def send(self, message: Message) -> None:
        self.transport.send(TEXT, self.EVENT + orjson.dumps(["m", message]))


class ColyseusViewer(Viewer):
    """Each frame is a byte that gives its kind. A room's data goes on with a name and a body, both in MessagePack."""

    JOIN_ROOM, ROOM_DATA = bytes([10]), bytes([13]) + msgspec.msgpack.encode("m")

    def begin(self) -> None:
        """The server speaks first."""

    def read(self, payload: bytes) -> None:
        if payload.startswith(self.ROOM_DATA):
            self.record(msgspec.msgpack.decode(payload.removeprefix(self.ROOM_DATA)))
        elif payload.startswith(self.JOIN_ROOM):
            self.transport.send(BINARY, self.JOIN_ROOM)
            self.joined.set()

    def send(self, message: Message) -> None:
        self.transport.send(BINARY, self.ROOM_DATA + msgspec.msgpack.encode(message))
