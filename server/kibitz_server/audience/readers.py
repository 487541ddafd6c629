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
        self._told: dict[str | None, frozenset[str]] = {}
        """A reader who is not here may hold any lines, from another process or from before chat was turned off."""
        self._backlog: bytes | None = None
        """The spectators'."""
        self.withholds = True
        """Whether some reader is still to get a line that exists, once the round or the delay allows."""

    def greeting(self, viewer: Viewer, now: int) -> bytes:
        if None not in self._told:
            return b""  # The first news is a greeting for everyone.
        if viewer.seat is not None:
            told = self._told[viewer.seat] = _ids(self._visible(viewer.seat, now))
            self.withholds = self.withholds or bool(self.lines)
            return self._whole(told)
        self._backlog = self._backlog or self._whole(self._told[None])
        return self._backlog

    def start_over(self) -> None:
        self._told, self.withholds = {}, True

    def news(self, now: int) -> dict[str | None, bytes]:
        """The frame for each reader who needs one. They count as told from now on."""
        earlier, self._told, self._backlog = self._told, {}, None
        frames, worked_out = {}, dict[object, tuple[frozenset[str], bytes]]()
        for reader in (None, *self._feed.players):
            # A large race has only a few kinds of reader.
            told = earlier.get(reader)
            if (kind := (told, None if reader is None else still_plays(reader, self._room.round))) not in worked_out:
                worked_out[kind] = self._catch_up(told, self._visible(reader, now))
            self._told[reader], news = worked_out[kind]
            if news:
                frames[reader] = news
        standing = sum(bool(line.text) for line in self.lines)
        self.withholds = any(len(told) < standing for told in self._told.values())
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
        # A process that is behind gives a line an earlier round than it was said in, so its time must agree.
        number, began_at = current.number, current.state.began_at
        return [line for line in lines if line.among == "players" or (line.round < number and line.at <= began_at)]

    def _catch_up(self, told: frozenset[str] | None, visible: list[Line]) -> tuple[frozenset[str], bytes]:
        if told is None:
            return _ids(visible), self._whole(_ids(visible))
        new = [line for line in visible if line.id not in told]
        gone = [line.id for line in self.lines if not line.text and line.id in told]
        news = frame({"type": "chat", "lines": [line.view() for line in new], "removed": gone}) if new or gone else b""
        return (told & _ids(self.lines)).difference(gone) | _ids(new), news

    def _whole(self, told: frozenset[str]) -> bytes:
        lines = [line.view() for line in self.lines if line.text and line.id in told][-BACKLOG:]
        return frame({"type": "chat", "lines": lines, "removed": [], "whole": True}) if self.lines else b""


def _ids(lines: list[Line]) -> frozenset[str]:
    return frozenset(line.id for line in lines)
