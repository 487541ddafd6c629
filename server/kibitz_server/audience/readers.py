"""Works out which lines of chat each viewer of a room has yet to get."""

from kibitz_server.audience.feed import Feed
from kibitz_server.audience.frames import frame
from kibitz_server.audience.viewer import Viewer
from kibitz_server.records.chat_log import Line
from kibitz_server.rooms.visibility import still_plays

BACKLOG = 100


class Readers:
    """A reader is a seat, or None for all spectators together."""

    def __init__(self, feed: Feed) -> None:
        self._feed, self._room = feed, feed.room
        self.lines: list[Line] = []
        self._told: dict[str | None, set[str]] = {}
        self._backlog: bytes | None = None
        """The spectators'."""
        self.withholds = False
        """Whether some reader is still to get a line that exists, once the round or the delay allows."""

    def greeting(self, viewer: Viewer, now: int) -> bytes:
        if not self.lines:
            return b""
        if viewer.seat is not None:
            self._told[viewer.seat] = {line.id for line in self._visible(viewer.seat, now)}
            self.withholds = True
            return self._whole(viewer.seat)
        self._backlog = self._backlog or self._whole(None)
        return self._backlog

    def news(self, now: int) -> dict[str | None, bytes]:
        """The frame for each reader who needs one. They count as told from now on."""
        standing, removed = ({line.id for line in self.lines if bool(line.text) == stands} for stands in (True, False))
        built: dict[tuple[str, ...], bytes] = {}
        frames, earlier, self._told, self._backlog = {}, self._told, {}, None
        for reader in (None, *self._feed.players):
            told = earlier.get(reader, set())
            new, gone = [line for line in self._visible(reader, now) if line.id not in told], sorted(told & removed)
            self._told[reader] = (told & standing) | {line.id for line in new}
            if new or gone:
                if (key := (*(line.id for line in new), "", *gone)) not in built:
                    shown = [line.view() for line in (new if reader in earlier else new[-BACKLOG:])]
                    built[key] = frame({"type": "chat", "lines": shown, "removed": gone})
                frames[reader] = built[key]
        self.withholds = any(told != standing for told in self._told.values())
        return frames

    def next_release(self, now: int) -> int | None:
        """When the delay next lets a seat's line through."""
        delay_ms = self._room.profile.audience.delay_ms
        return min((line.at + delay_ms for line in self.lines if line.seat and line.at + delay_ms > now), default=None)

    def _visible(self, reader: str | None, now: int) -> list[Line]:
        current, delay_ms = self._room.round, self._room.profile.audience.delay_ms
        # A line can come before the entry that began its round. Until then, this room cannot tell who may read it.
        lines = [line for line in self.lines if line.text and line.round <= current.number]
        if reader is None:
            return [line for line in lines if line.is_public(now, delay_ms)]
        if not still_plays(reader, current):
            return lines
        return [line for line in lines if line.among == "players" or line.round < current.number]

    def _whole(self, reader: str | None) -> bytes:
        told = self._told.get(reader, ())
        lines = [line.view() for line in self.lines if line.text and line.id in told][-BACKLOG:]
        return frame({"type": "chat", "lines": lines, "removed": [], "whole": True})
