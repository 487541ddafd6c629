"""Fan-out: brings each of a room's viewers up to date, players first."""

import asyncio
from collections.abc import Iterable
from math import inf

from kibitz_protocol import merge_diffs
from kibitz_server.audience.frames import frame, header
from kibitz_server.audience.snapshots import Snapshots
from kibitz_server.audience.viewer import Viewer
from kibitz_server.context import Context
from kibitz_server.replicas.journal import Journal
from kibitz_server.rooms.change import Change

SMALL_CROWD = 32
"""This many viewers are written to at once. More are served in passes."""
PASS_SECONDS = 0.05
SLICE_BYTES, WRITE_COST_BYTES = 256 * 1024, 4096
"""So a slice of a pass is at most 64 viewers, and fewer where their frames are large."""


class Audience:
    """Keeps the news that some viewer has yet to get. Each viewer's cursor says how far it is.

    A viewer gets all that it missed in one write, and those with the same cursor share the bytes.
    So a slow pass sends fewer and larger diffs, and nothing queues.
    """

    __slots__ = (
        "_context",
        "_end",
        "_first",
        "_frames",
        "_journal",
        "_news",
        "_passing",
        "_personal",
        "_since",
        "players",
        "snapshots",
        "spectators",
    )

    def __init__(self, context: Context, journal: Journal) -> None:
        self._context, self._journal = context, journal
        self.players: dict[str, Viewer] = {}
        self.spectators: dict[Viewer, None] = {}
        self.snapshots = Snapshots()
        self._news: list[Change | bytes] = []
        self._first = self._end = 0
        self._personal = False
        self._frames: dict[int, bytes | None] = {}
        self._since = 0.0
        self._passing = False

    def __len__(self) -> int:
        return len(self.players) + len(self.spectators)

    def everyone(self) -> list[Viewer]:
        return [*self.players.values(), *self.spectators]

    def join(self, viewer: Viewer) -> None:
        if viewer.seat is None:
            self.spectators[viewer] = None
        else:
            self.players[viewer.seat] = viewer
        self.update(viewer)

    def leave(self, viewer: Viewer) -> None:
        self.spectators.pop(viewer, None)
        if viewer.seat is not None and self.players.get(viewer.seat) is viewer:
            del self.players[viewer.seat]

    def add(self, change: Change) -> None:
        """Call `deliver` once the room is between entries."""
        self.snapshots.forget(change)
        if change.masked is not None or change.hands is not None:
            self._personal = True
        self._append(change)

    def announce(self, notice: bytes) -> None:
        """Sends a frame to everyone. It is only of use now, so a viewer that is skipped never gets it."""
        if self._news or len(self.players) + len(self.spectators) > SMALL_CROWD:
            self._append(notice)
            self.deliver()
            return
        for viewer in (*self.players.values(), *self.spectators):
            if viewer.ready:
                viewer.write(notice)

    def deliver(self) -> None:
        if not self._since:
            return
        players = self.players.values()
        if len(players) + len(self.spectators) <= SMALL_CROWD:
            self._serve((*players, *self.spectators), inf)
            self._delivered(self._end, self._since)
            self._since = 0.0
            return
        if len(players) <= SMALL_CROWD:
            self._serve(tuple(players), inf)
        if not self._passing:
            self._passing = True
            self._context.tasks.spawn(self._pass_while_there_is_news())

    def update(self, viewer: Viewer, answer: bytes = b"") -> int:
        """Writes what a viewer lacks, then an answer that is never skipped. Returns about how many bytes."""
        frames: bytes | None = b""
        if viewer.ready and viewer.cursor != self._end:
            frames, viewer.cursor = self._frames_for(viewer), self._end
        if frames is None:
            head, body = self.snapshots.of(self._journal.room, viewer.seat, self._context.store.now())
            viewer.write_snapshot(header(len(head) + len(body)) + head, body)
            return len(body) + self.update(viewer, answer)
        if frames or answer:
            viewer.write(frames + answer)
        return len(frames)

    def _append(self, news: Change | bytes) -> None:
        self._news.append(news)
        self._end += 1
        self._frames.clear()
        self._since = self._since or self._context.clock.monotonic()

    async def _pass_while_there_is_news(self) -> None:
        try:
            while self._since:
                began, end, since, self._since = self._context.clock.monotonic(), self._end, self._since, 0.0
                viewers = iter(self.everyone())
                while not self._serve(viewers, SLICE_BYTES):
                    await asyncio.sleep(0)
                self._delivered(end, since)
                await asyncio.sleep(began + PASS_SECONDS - self._context.clock.monotonic())
        finally:
            self._passing = False

    def _serve(self, viewers: Iterable[Viewer], budget: float) -> bool:
        """Updates viewers until about this many bytes are written. Returns whether it got through them."""
        end, shared = self._end, self._frames
        for viewer in viewers:
            if viewer.cursor == end:
                continue
            # This is `update` for a spectator whose bytes are built. A crowd's whole cost is in these lines.
            if viewer.ready and viewer.seat is None and (frames := shared.get(viewer.cursor)):
                viewer.cursor = end
                viewer.write(frames)
                budget -= len(frames) + WRITE_COST_BYTES
            else:
                budget -= self.update(viewer) + WRITE_COST_BYTES
            if budget < 0:
                return False
        return True

    def _delivered(self, end: int, since: float) -> None:
        """Everyone who is ready has got this far. The others will need a snapshot."""
        if end > self._first:
            del self._news[: end - self._first]
            self._first = end
            self._frames.clear()
            self._personal = self._personal and bool(self._news)
        if (timing := self._context.metrics.fan_out).due():
            timing.since(since)

    def _frames_for(self, viewer: Viewer) -> bytes | None:
        """None if it needs a snapshot."""
        if viewer.cursor < self._first:
            return None
        if self._personal and viewer.seat is not None:
            return self._build(viewer.cursor, viewer.seat)
        if viewer.cursor not in self._frames:
            self._frames[viewer.cursor] = self._build(viewer.cursor, None)
        return self._frames[viewer.cursor]

    def _build(self, cursor: int, seat: str | None) -> bytes | None:
        diffs, notices = [], b""
        for news in self._news[cursor - self._first :]:
            if isinstance(news, bytes):
                notices += news
            elif news.whole:
                return None
            else:
                diffs.append(news.seen_by(seat))
        diff = diffs[0] if len(diffs) == 1 else merge_diffs(diffs)
        if not diff["boards"] and "room" not in diff:
            return notices
        # Ticks go first, so that none follows the diff that stops the clock.
        return notices + frame({"type": "diff", "seq": self._journal.room.state.seq, **diff})
