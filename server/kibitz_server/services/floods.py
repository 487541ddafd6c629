"""Holds each person to a room's `slow_ms`, raises that in a flood, and lowers it again afterwards."""

from math import ceil

from kibitz_engines import Refusal
from kibitz_server.context import Context
from kibitz_server.records.chat_log import Line
from kibitz_server.replicas.replica import Replica
from kibitz_server.rooms.commands import Flood
from kibitz_server.runtime.tasks import Timer

WINDOW_MS, FLOOD_LINES, CALM_LINES = 5_000, 50, 15
FIRST_MS, MOST_MS = 2_000, 128_000


class FloodControl:
    """Each process sees the same lines, and so asks for the same change. To store that twice does no harm."""

    def __init__(self, context: Context, replica: Replica) -> None:
        self._store, self._replica, self._room = context.store, replica, replica.room
        self._said_at: dict[str, int] = {}
        self._lines: list[Line] = []
        self._flood_ms, self._changed_at = 0, 0
        self._timer = Timer()

    def admit(self, speaker: str) -> None:
        """The store checks too, for someone who speaks through several processes."""
        now, slow_ms = self._store.now(), self._room.profile.audience.least_ms_between_lines
        if slow_ms and (left_ms := self._said_at.get(speaker, 0) + slow_ms - now) > 0:
            raise Refusal(
                "rate_limited", f"Chat is slow here. You can speak again in {ceil(left_ms / 1000)} s (slow_ms)."
            )
        self._said_at[speaker] = now

    def review(self, lines: list[Line]) -> None:
        audience, now, self._lines = self._room.profile.audience, self._store.now(), lines
        kept_ms = max(audience.least_ms_between_lines, FIRST_MS)
        recently = {speaker: at for speaker, at in self._said_at.items() if now - at < kept_ms}
        # The store counts lines from before the room was slowed, and their speakers should be told how long to wait.
        self._said_at = {line.speaker[0]: line.at for line in lines} | recently
        if audience.flood_ms != self._flood_ms:
            self._flood_ms, self._changed_at = audience.flood_ms, now
        since = max(now - WINDOW_MS, self._changed_at)
        recent, wanted = sum(line.at > since for line in lines), self._flood_ms
        if recent > FLOOD_LINES:
            wanted = min(max(FIRST_MS, 2 * audience.least_ms_between_lines), MOST_MS)
        elif recent < CALM_LINES and now - self._changed_at > max(2 * WINDOW_MS, self._flood_ms):
            wanted = self._flood_ms // 2 if self._flood_ms > FIRST_MS else 0
        if wanted != self._flood_ms:
            self._changed_at = now
            self._replica.submit(Flood(wanted), lambda _: None)
        if wanted or self._flood_ms:
            self._timer.set(WINDOW_MS / 1000, lambda: self.review(self._lines))

    def stop(self) -> None:
        self._timer.cancel()
