"""Carries the server's clocks on between its messages. It is given the local time, in seconds."""

from kibitz_protocol import RoomView
from kibitz_protocol.views import Json


def _is_running(view: RoomView) -> bool:
    main = view.boards.get("main")
    return view.room.get("phase", "playing") == "playing" and (main is None or main.status == "playing")


class Clock:
    def __init__(self) -> None:
        self._offset_ms = 0.0
        self._elapsed_ms = 0
        self._running_since: float | None = None

    def follow(self, message: Json, view: RoomView, local: float) -> None:
        """Takes each message, with the view after it."""
        if "now" in message:
            self._offset_ms = message["now"] - local * 1000
        self._elapsed_ms = message.get("elapsed_ms", self.elapsed_ms(local))
        self._running_since = local if _is_running(view) else None

    def now(self, local: float) -> int:
        return round(local * 1000 + self._offset_ms)

    def elapsed_ms(self, local: float) -> int:
        if self._running_since is None:
            return self._elapsed_ms
        return self._elapsed_ms + round((local - self._running_since) * 1000)
