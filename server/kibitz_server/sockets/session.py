"""One socket in a room. By itself it is a spectator."""

import msgspec
from msgspec import Struct

from kibitz_engines import Refusal
from kibitz_protocol import Close
from kibitz_protocol.messages import ClientMessage, Move, MoveId, Ping
from kibitz_server.access.decoding import decode
from kibitz_server.access.limits import Bucket
from kibitz_server.audience.frames import frame
from kibitz_server.audience.viewer import Viewer
from kibitz_server.context import Context
from kibitz_server.replicas.replica import LiveRoom
from kibitz_server.sockets.link import Link


class _Label(Struct):
    """What is read of a message that is refused."""

    id: MoveId | None = None
    type: object = None


_messages: "msgspec.json.Decoder[ClientMessage]" = msgspec.json.Decoder(ClientMessage)
_labels = msgspec.json.Decoder(_Label)


def parse(data: bytes, is_text: bool) -> ClientMessage:
    if not is_text:
        raise Refusal("bad_message", "Send JSON in a text frame, not a binary one.")
    return decode(_messages, data, "message")


def _label_of(data: bytes) -> _Label:
    try:
        return decode(_labels, data, "message")
    except Refusal:
        return _Label()


class Session(Viewer):
    __slots__ = ("_patience", "address", "bucket", "link", "live")

    def __init__(self, live: LiveRoom, link: Link, address: str, seat: str | None = None, key: str = "") -> None:
        super().__init__(link.write, seat, key)
        self.live, self.link, self.address = live, link, address
        self.bucket = live.context.limits.message_bucket() if seat is None else live.seat_buckets[seat]
        self._patience: Bucket | None = None

    def write_snapshot(self, head: bytes, body: bytes) -> None:
        self.link.write_snapshot(head, body)

    def close(self, code: Close, reason: str) -> None:
        self.link.close(code, reason)

    def on_open(self) -> None:
        if self.live.closed:
            self.close(*self.live.closed)
        else:
            self.live.join(self)

    def on_message(self, data: bytes, is_text: bool) -> None:
        try:
            if self.bucket is not None and not self.bucket.take():
                raise self.live.context.limits.too_fast()
            message = parse(data, is_text)
            if isinstance(message, Move):
                self.on_move(message)
            elif isinstance(message, Ping):
                self.write(frame({"type": "pong", "now": self.live.context.store.now()}))
            else:
                raise Refusal("bad_message", "This socket has already said hello.")
        except Refusal as refusal:
            label = _label_of(data) if is_text else _Label()
            if label.type == "move" and label.id is not None:
                self.spend(label.id)
            self.refuse(label.id, refusal)

    def spend(self, move_id: int) -> None:
        """A refused move's id cannot be used again."""

    def on_move(self, move: Move) -> None:
        raise Refusal("not_allowed", "A spectator cannot move. Say hello with a seat's token.")

    def on_full(self) -> None:
        self.ready = False
        self.live.context.metrics.skipped_viewers.inc()

    def on_drained(self) -> None:
        self.ready = True
        self.live.audience.update(self)
        self.live.presence.changed(newcomer=True)

    def on_closed(self) -> None:
        self.ready, self.write = False, _discard
        self.live.leave(self)
        disconnected(self.live.context, self.address)

    def refuse(self, move_id: int | None, refusal: Refusal) -> None:
        context = self.live.context
        context.metrics.refusals.labels(refusal.code).inc()
        named = {} if move_id is None else {"id": move_id}
        self.live.audience.update(
            self, frame({"type": "error", **named, "code": refusal.code, "message": refusal.message})
        )
        if refusal.code == "rate_limited":
            # It may overstep by as much again as the limit allows.
            self._patience = self._patience or context.limits.message_bucket()
            if self._patience is not None and not self._patience.take():
                self.close(Close.RATE_LIMITED, refusal.message)


def disconnected(context: Context, address: str) -> None:
    context.limits.disconnect(address)
    context.metrics.connections.dec()


def _discard(frames: bytes) -> None:
    pass
