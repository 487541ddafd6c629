"""Fan-out: brings each viewer of a room up to date, players first."""

import asyncio
from collections.abc import Callable, Iterable
from math import inf

from kibitz_protocol import Close, merge_diffs
from kibitz_server.audience import ticks
from kibitz_server.audience.asides import Aside, Greeter
from kibitz_server.audience.frames import frame, header
from kibitz_server.audience.snapshots import Snapshots
from kibitz_server.audience.viewer import BEHIND, SEATED, SPECTATORS, WHY_EVICTED, Viewer
from kibitz_server.context import Context
from kibitz_server.games.errors import Halted
from kibitz_server.replicas.follower import Follower
from kibitz_server.rooms.change import Answer, Change
from kibitz_server.rooms.room import Room
from kibitz_server.rooms.visibility import diff_for
from kibitz_server.runtime.beats import RoughTimer

SMALL_CROWD = 32
"""This many viewers are written to at once. More are served in passes."""
PASS_SECONDS = 0.05
SLICE_BYTES, WRITE_COST_BYTES = 256 * 1024, 4096
"""A pass yields after each slice, which is at most 64 viewers, and fewer where their frames are large."""
RESTS_PER_PASS, REST_SECONDS = 5, 0.001
"""A move takes several turns of the loop, and would wait for a slice in each. So a pass stands back for it."""
TICK_BEAT_MS = 10


class Feed(Follower):
    """Shows the room that it is given, at the time that `now` says. It need not be the room as it is at present.

    It keeps the news that some viewer has yet to get, and each viewer's cursor says how far that viewer is. A viewer
    gets all that it missed in one write, and those with the same cursor share the bytes. So under load a feed sends
    fewer and larger diffs, and nothing queues.
    """

    def __init__(
        self, context: Context, room: Room, now: Callable[[], int], moves_in_flight: Callable[[], int] = lambda: 0
    ) -> None:
        self._tasks, self._monotonic, self._timing = context.tasks, context.clock.monotonic, context.metrics.fan_out
        self.room, self.now, self._moves_in_flight = room, now, moves_in_flight
        self.players: dict[str, Viewer] = {}
        self.spectators: dict[Viewer, None] = {}
        self._snapshots, self._tick_timer = Snapshots(room), RoughTimer(context.beats, TICK_BEAT_MS)
        self.delayed: Feed | None = None
        """While the room has a delay, the feed that its spectators are on."""
        self.greeters: list[Greeter] = []
        self._news: list[Change | Aside | bytes] = []
        """Changes, asides, and notices that are already frames."""
        self._first = self._end = 0
        """The cursors of the first item of the news, and of the next one to come."""
        self._differs_by_seat = False
        self._frames: dict[tuple[int, int], tuple[bytes, bool]] = {}
        """By cursor and group: what `_build` gave for a spectator."""
        self._undelivered_since = 0.0
        self._passing = False

    def __len__(self) -> int:
        return len(self.players) + len(self.spectators)

    @property
    def public(self) -> "Feed":
        """The feed of whoever has no seat."""
        return self if self.delayed is None else self.delayed

    def join(self, viewer: Viewer) -> None:
        feed = viewer.feed = self.public if viewer.seat is None else self
        if viewer.seat is None:
            feed.spectators[viewer] = None
        else:
            feed.players[viewer.seat], viewer.group = viewer, SEATED
        feed.update(viewer)
        feed._keep_ticking()

    def take_spectators(self, other: "Feed") -> None:
        """Each gets a snapshot with the next news."""
        self.spectators, other.spectators = other.spectators, {}
        for viewer in self.spectators:
            viewer.feed, viewer.cursor = self, BEHIND

    def leave(self, viewer: Viewer) -> None:
        self.public.spectators.pop(viewer, None)
        if viewer.seat is not None and self.players.get(viewer.seat) is viewer:
            del self.players[viewer.seat]

    @property
    def payer(self) -> str | None:
        """The address of the host if it is connected here, or else of another player who is."""
        player = self.players.get(self.room.host) or next(iter(self.players.values()), None)
        return None if player is None else player.address

    def public_snapshot(self) -> bytes:
        return b"".join(self._snapshots.of(None, self.now()))

    def announce(self, notice: bytes) -> None:
        """Sends a frame to everyone. It is only of use now, so a viewer that is skipped never gets it."""
        if self._news or len(self) > SMALL_CROWD:
            self._append(notice)
            self._deliver()
            return
        for viewer in self._everyone():
            if viewer.ready:
                viewer.write(notice)

    def announce_to_all(self, notice: bytes) -> None:
        """To delayed spectators too, at once."""
        self.announce(notice)
        if self.delayed is not None:
            self.delayed.announce(notice)

    def tell(self, aside: Aside) -> None:
        """Sends it to everyone, delayed or not. A viewer that is skipped is greeted afresh instead."""
        self._differs_by_seat = self._differs_by_seat or aside.for_seats is not None
        self._append(aside)
        self._deliver()
        if self.delayed is not None:
            self.delayed.tell(aside)

    def update(self, viewer: Viewer, answer: bytes = b"") -> int:
        """Writes what a viewer lacks, then an answer that is never skipped. Returns about how many bytes."""
        frames = b""
        if viewer.ready and viewer.cursor != self._end:
            (frames, needs_snapshot), was_at, viewer.cursor = self._frames_for(viewer), viewer.cursor, self._end
            if needs_snapshot:
                if frames:
                    viewer.write(frames)
                try:
                    head, body = self._snapshots.of(viewer.seat, self.now())
                except Halted:
                    return 0  # The room's replica has heard of it, and closed every viewer.
                viewer.write_snapshot(header(len(head) + len(body)) + head, body)
                greeting = b"".join(greet(viewer, was_at < self._first) for greet in self.greeters)
                return len(body) + len(greeting) + self.update(viewer, greeting + answer)
        if frames or answer:
            viewer.write(frames + answer)
        return len(frames)

    def on_change(self, change: Change) -> None:
        if self._snapshots.has_cache:
            self._snapshots.forget(change)
        if change.whole:
            self._tick_timer.cancel()  # The clock may be another one now.
        if change.masked is not None or change.hands is not None:
            self._differs_by_seat = True
        self._append(change)

    def on_applied(self, answer: Answer | None) -> None:
        if answer is not None and answer.evicts is not None:
            seat, code = answer.evicts
            if evicted := self.players.get(seat):
                evicted.close(code, WHY_EVICTED[code])
        self._deliver()
        self._keep_ticking()

    def on_reloaded(self) -> None:
        for seat_id, player in list(self.players.items()):
            if (seat := self.room.seat(seat_id)) is None or seat.holder != player.sender:
                player.close(Close.TRY_LATER, "The room was reloaded. Take the seat again.")

    def on_closed(self, code: Close, reason: str) -> None:
        self._tick_timer.cancel()
        for viewer in self._everyone():
            viewer.close(code, reason)

    def is_busy(self) -> bool:
        return bool(self or self.delayed)

    def _everyone(self) -> list[Viewer]:
        return [*self.players.values(), *self.spectators]

    def _keep_ticking(self) -> None:
        if self._tick_timer.beat is None and self and (clock := self.room.clock).running:
            self._tick_timer.set(ticks.seconds_to_tick(self.room, clock.read(self.now())), self._tick)

    def _tick(self) -> None:
        if self and (clock := self.room.clock).running:
            elapsed_ms = clock.read(now := self.now())
            self._tick_timer.set(ticks.seconds_to_tick(self.room, elapsed_ms, ticks.EARLY_MS), self._tick)
            self.announce(ticks.tick(self.room, now, elapsed_ms))

    def _append(self, news: Change | Aside | bytes) -> None:
        self._news.append(news)
        self._end += 1
        self._frames.clear()
        self._undelivered_since = self._undelivered_since or self._monotonic()

    def _deliver(self) -> None:
        if not self._undelivered_since:
            return
        players = self.players.values()
        if len(players) + len(self.spectators) <= SMALL_CROWD:
            self._serve((*players, *self.spectators), inf)
            self._delivered(self._end, self._undelivered_since)
            self._undelivered_since = 0.0
            return
        if len(players) <= SMALL_CROWD:
            self._serve(tuple(players), inf)
        if not self._passing:
            self._passing = True
            self._tasks.spawn(self._pass_while_there_is_news())

    async def _pass_while_there_is_news(self) -> None:
        try:
            while since := self._undelivered_since:
                began, end, self._undelivered_since = self._monotonic(), self._end, 0.0
                viewers = (viewer for viewer in self._everyone() if viewer.feed is self)
                rests = RESTS_PER_PASS
                while not self._serve(viewers, SLICE_BYTES):
                    await asyncio.sleep(0)
                    while rests and self._moves_in_flight():
                        rests -= 1
                        await asyncio.sleep(REST_SECONDS)
                self._delivered(end, since)
                await asyncio.sleep(began + PASS_SECONDS - self._monotonic())
        finally:
            self._passing = False

    def _serve(self, viewers: Iterable[Viewer], budget: float) -> bool:
        """Updates viewers until about this many bytes are written. Returns whether it got through them."""
        end, cursor, group, frames = self._end, None, SPECTATORS, b""
        for viewer in viewers:
            if viewer.cursor == end:
                continue
            if viewer.ready and viewer.cursor == cursor and viewer.group == group:
                # `update`, for a spectator who needs the same bytes as the one before. A crowd's whole cost is here.
                viewer.cursor = end
                viewer.write(frames)
                budget -= len(frames) + WRITE_COST_BYTES
            else:
                was_at = viewer.cursor
                budget -= self.update(viewer) + WRITE_COST_BYTES
                if (built := self._frames.get((was_at, viewer.group))) and built[0] and not built[1]:
                    cursor, group, frames = was_at, viewer.group, built[0]
            if budget < 0:
                return False
        return True

    def _delivered(self, end: int, since: float) -> None:
        """Everyone who is ready has got this far, so that news is dropped. The others will need a snapshot."""
        if end > self._first:
            del self._news[: end - self._first]
            self._first = end
            self._frames.clear()
            self._differs_by_seat = self._differs_by_seat and bool(self._news)
        if self._timing.due():
            self._timing.end(since)

    def _frames_for(self, viewer: Viewer) -> tuple[bytes, bool]:
        if viewer.cursor < self._first:
            return b"", True
        if self._differs_by_seat and viewer.seat is not None:
            return self._build(viewer.cursor, viewer.seat, SEATED)
        key = viewer.cursor, viewer.group if viewer.seat is None else SPECTATORS
        if key not in self._frames:
            self._frames[key] = self._build(viewer.cursor, None, key[1])
        return self._frames[key]

    def _build(self, cursor: int, seat: str | None, group: int) -> tuple[bytes, bool]:
        """The frames for the news after a cursor, and whether a snapshot must follow them in place of a diff."""
        diffs, notices, asides, needs_snapshot = [], b"", b"", False
        for news in self._news[cursor - self._first :]:
            if isinstance(news, bytes):
                notices += news
            elif isinstance(news, Aside):
                asides += news.frames(seat, group)
            elif news.whole:
                needs_snapshot = True
            else:
                diffs.append(diff_for(seat, news))
        # Notices go first, so that no tick follows the change that stops the clock. Asides speak of the board
        # as it is after the diff.
        if needs_snapshot:
            return notices + asides, True
        diff = diffs[0] if len(diffs) == 1 else merge_diffs(diffs)
        if not diff["boards"] and "room" not in diff:
            return notices + asides, False
        return notices + frame({"type": "diff", "seq": self.room.seq, **diff}) + asides, False
