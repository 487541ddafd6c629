"""A WebSocket whose writes never wait, over whichever ASGI server runs the app."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Protocol

from kibitz_protocol import Close
from kibitz_server.settings import Settings
from kibitz_server.sockets.sizes import is_restart, most_for_host, too_large

EXTENSION = "kibitz.link"
"""Where an ASGI server that has a faster link puts the function that makes it."""
LONGEST_REASON_BYTES = 123
CLOSE_SECONDS = 1.0


class Receiver(Protocol):
    @property
    def is_host(self) -> bool: ...

    def on_open(self) -> None: ...

    def on_message(self, data: bytes, is_text: bool) -> None: ...

    def on_full(self) -> None: ...

    def on_drained(self) -> None: ...

    def on_closed(self) -> None:
        """Comes exactly once, even if `on_open` never did."""


def short_reason(reason: str) -> str:
    return reason.encode()[:LONGEST_REASON_BYTES].decode(errors="ignore")


class Link(ABC):
    __slots__ = ("_holds", "_inbox", "_receiver", "_settings", "_stall_timer", "write")

    write: Callable[[bytes], None]

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._receiver: Receiver | None = None
        self._holds = 0
        self._inbox: list[tuple[bytes, bool]] = []
        self._stall_timer: asyncio.TimerHandle | None = None

    @abstractmethod
    async def run(self, receiver: Receiver) -> None:
        """Starts to call the receiver. It may return before the socket closes."""

    @abstractmethod
    def write_snapshot(self, head: bytes, body: bytes) -> None:
        """Writes one frame, and allows that many more unsent bytes until the next snapshot."""

    @abstractmethod
    def _unsent(self) -> int: ...

    @abstractmethod
    def _update_reading(self) -> None:
        """Stops or resumes reading, as `held` says."""

    @abstractmethod
    def _send_close(self, code: int, reason: str) -> None:
        """Drops the connection if the other end does not answer soon."""

    @property
    def is_open(self) -> bool:
        return self._receiver is not None

    @property
    def held(self) -> bool:
        return self._holds > 0

    @property
    def most_bytes(self) -> int:
        """The most that the next message may have."""
        is_host = self._receiver is not None and self._receiver.is_host
        return most_for_host(self._settings) if is_host else self._settings.max_message_bytes

    def close(self, code: Close, reason: str) -> None:
        if self._receiver is not None:
            self.closed()
            self._send_close(code, short_reason(reason))

    def hold(self) -> None:
        """Delivers no message until `release`. The sender feels it through TCP, so nothing piles up here."""
        self._holds += 1
        if self._holds == 1 and self._receiver is not None:
            self._update_reading()

    def release(self) -> None:
        self._holds -= 1
        while self._inbox and not self._holds:
            self.received(*self._inbox.pop(0))
        if not self._holds and self._receiver is not None:
            self._update_reading()

    def received(self, data: bytes, is_text: bool) -> None:
        if self._receiver is None:
            return
        if self._holds:
            self._inbox.append((data, is_text))
        elif len(data) > self._settings.max_message_bytes and not (len(data) <= self.most_bytes and is_restart(data)):
            self.close(Close.TOO_LARGE, too_large(self._settings))
        else:
            self._receiver.on_message(data, is_text)

    def filled(self) -> None:
        """Answers are never skipped, so a socket that does not read is not read either."""
        if self._receiver is not None and self._stall_timer is None:
            self.hold()
            self._watch_stall()
            self._receiver.on_full()

    def drained(self) -> None:
        if self._receiver is not None and self._stall_timer is not None:
            self._stall_timer.cancel()
            self._stall_timer = None
            self._receiver.on_drained()
            self.release()

    def closed(self) -> None:
        receiver, self._receiver = self._receiver, None
        if self._stall_timer is not None:
            self._stall_timer.cancel()
        if receiver is not None:
            receiver.on_closed()

    def _watch_stall(self) -> None:
        loop = asyncio.get_running_loop()
        self._stall_timer = loop.call_later(self._settings.stall_seconds, self._check_stall, self._unsent())

    def _check_stall(self, unsent_before: int) -> None:
        if self._unsent() < unsent_before:
            self._watch_stall()
        else:
            self.close(Close.TRY_LATER, "This socket has stopped reading (stall_seconds).")
