"""One socket in a room. By itself it is a spectator."""

from collections.abc import Callable
from functools import partial

import msgspec
from msgspec import Struct

from kibitz_engines import Refusal
from kibitz_protocol import Close
from kibitz_protocol.messages import ClientMessage, Hello, Move, MoveId, Ping, React, Say, Vote
from kibitz_protocol.views import Json
from kibitz_server.access.allowance import Allowance
from kibitz_server.access.bucket import Bucket
from kibitz_server.access.decoding import UNREADABLE, refusal_of
from kibitz_server.access.limits import BYTES_PER_MESSAGE
from kibitz_server.audience.frames import frame
from kibitz_server.audience.viewer import Viewer
from kibitz_server.context import Context
from kibitz_server.services.registry import OpenRoom
from kibitz_server.services.speakers import Visitor, speaker_of
from kibitz_server.sockets.link import Link

WITHOUT_IDS = ("say", "react", "vote")
"""An error names these by their type."""


class _Label(Struct):
    """What is read of a message that is refused."""

    id: MoveId | None = None
    type: object = None


_messages: "msgspec.json.Decoder[ClientMessage]" = msgspec.json.Decoder(ClientMessage)
_labels = msgspec.json.Decoder(_Label)


def parse(data: bytes, is_text: bool) -> ClientMessage:
    if not is_text:
        raise Refusal("bad_message", "Send JSON in a text frame, not a binary one.")
    try:
        return _messages.decode(data)
    except UNREADABLE as error:
        raise refusal_of(error, "message") from None


def _label_of(data: bytes) -> _Label:
    try:
        return _labels.decode(data)
    except UNREADABLE:
        return _Label()


class Session(Viewer):
    __slots__ = (
        "_allowance",
        "_bans",
        "_bucket",
        "_limits",
        "_metrics",
        "_on_gone",
        "_opened",
        "_patience",
        "_presence",
        "link",
        "visitor",
    )

    def __init__(
        self,
        context: Context,
        opened: OpenRoom,
        link: Link,
        bucket: Bucket | None,
        allowance: Allowance | None,
        on_gone: Callable[[], None],
    ) -> None:
        super().__init__(link.write)
        self._limits, self._metrics, self._bans = context.limits, context.metrics, context.bans
        self._opened, self.feed, self._presence = opened, opened.feed, opened.presence
        self.visitor: Visitor | None = None
        self.link, self._bucket, self._allowance, self._on_gone = link, bucket, allowance, on_gone
        self._patience: Bucket | None = None

    @property
    def is_host(self) -> bool:
        return False

    def write_snapshot(self, head: bytes, body: bytes) -> None:
        self.link.write_snapshot(head, body)

    def close(self, code: Close, reason: str) -> None:
        self.link.close(code, reason)

    def on_open(self) -> None:
        self._presence.join(self)

    def on_message(self, data: bytes, is_text: bool) -> None:
        if self._allowance is None or self._allowance.spacing.lets_through():
            self._take(data, is_text)
        else:
            self.link.hold()
            self._allowance.spacing.wait(partial(self._take_late, data, is_text))

    def _take_late(self, data: bytes, is_text: bool) -> None:
        try:
            if self.link.is_open:
                self._take(data, is_text)
        finally:
            self.link.release()

    def _take(self, data: bytes, is_text: bool) -> None:
        try:
            if self._bucket is not None and self._allowance is not None:
                self._bucket.spend(_cost(len(data), self._bucket))
                self._allowance.messages.spend(1 + len(data) // BYTES_PER_MESSAGE)
            message = parse(data, is_text)
            if isinstance(message, Move):
                self.on_move(message)
            elif isinstance(message, Ping):
                feed = self._opened.feed
                self.write(frame({"type": "pong", "now": (feed.public if self.seat is None else feed).now()}))
            elif isinstance(message, Hello):
                raise Refusal("bad_message", "This socket has already said hello.")
            else:
                self._on_audience_message(message)
        except Refusal as refusal:
            label = _label_of(data) if is_text else _Label()
            if label.type == "move" and label.id is not None:
                self.spend(label.id)
            self.refuse(label.id, refusal, size=len(data), kind=label.type)

    def _on_audience_message(self, message: Say | React | Vote) -> None:
        extras, speaker = self._opened.extras, speaker_of(self._opened.room, self.seat, self.visitor, self._allowance)
        self._bans.check(speaker.player, speaker.user)
        if isinstance(message, Vote):
            extras.open_polls().vote(speaker, message, self.address)
        elif isinstance(message, Say):
            extras.open_chat().say(speaker, message.text, partial(self.refuse, None, kind="say"))
        else:
            extras.open_chat().react(speaker, message.emoji)

    def spend(self, move_id: int) -> None:
        """A refused move's id cannot be used again."""

    def on_move(self, move: Move) -> None:
        raise Refusal("not_allowed", "A spectator cannot move. Say hello with a seat's token.")

    def on_full(self) -> None:
        self.ready = False
        self._metrics.skipped_viewers.inc()

    def on_drained(self) -> None:
        self.ready = True
        self.feed.update(self)
        self._presence.count_soon(tell_anyway=True)

    def on_closed(self) -> None:
        self.ready, self.write = False, _discard
        self._presence.leave(self)
        self._on_gone()

    def refuse(self, move_id: int | None, refusal: Refusal, *, size: int = 0, kind: object = None) -> None:
        """`kind` is the refused message's `type`."""
        self._metrics.count_refusal(refusal.code)
        named: Json = {} if move_id is None else {"id": move_id}
        if kind in WITHOUT_IDS:
            named["refuses"] = kind
        self.feed.update(self, frame({"type": "error", **named, "code": refusal.code, "message": refusal.message}))
        if refusal.code == "rate_limited":
            # Close the socket once a whole second burst has been refused.
            self._patience = self._patience or self._limits.message_bucket()
            if self._patience is not None and not self._patience.take(_cost(size, self._patience)):
                self.close(Close.RATE_LIMITED, refusal.message)


def _cost(size: int, bucket: Bucket) -> float:
    """At most half a burst, so that a seat can afford the largest message that it may send."""
    return 1 + min(size // BYTES_PER_MESSAGE, bucket.burst / 2)


def _discard(frames: bytes) -> None:
    pass
