"""One room's chat and reactions at this process. They are gathered, and go out a few times a second."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

import orjson

from kibitz_engines import Refusal
from kibitz_protocol import Close
from kibitz_protocol.messages import LONGEST_LINE, REACTIONS
from kibitz_server.access.allowance import ENTRY_BYTES
from kibitz_server.access.names import clean_line, distinct_name
from kibitz_server.audience.asides import Aside, seconds_between_asides
from kibitz_server.audience.feed import Feed
from kibitz_server.audience.frames import frame
from kibitz_server.audience.readers import Readers
from kibitz_server.audience.viewer import Viewer
from kibitz_server.context import Context
from kibitz_server.hooks import ChatLine
from kibitz_server.records import chat_log, listings
from kibitz_server.records.chat_log import BURST, HOSTS_SHARE, Line
from kibitz_server.replicas.follower import Follower, Roll
from kibitz_server.replicas.replica import Replica
from kibitz_server.rooms.change import Answer
from kibitz_server.rooms.visibility import speaks_among
from kibitz_server.runtime.tasks import Throttle, Timer
from kibitz_server.services.floods import FloodControl
from kibitz_server.services.speakers import PersonalRate, Speaker
from kibitz_server.settings import Settings
from kibitz_server.stores.errors import RoomGone, StoreError, as_refusal

log = logging.getLogger("kibitz")

CHANGED = "chat"
"""The signal that the lines have changed. A signal of reactions is JSON, with their counts and its sender."""
HOOK_SECONDS = 5
HOSTS_TITLES = ("Host", "The host", "Moderator")
OPERATORS_TITLES = ("Operator", "The operator", "Admin", "Kibitz", "Server")
"""Anyone else with such a name gets a number after it, as does a spectator with a seat's."""

OnRefused = Callable[[Refusal], None]


def check_chat_allowed(is_asked_for: bool | None, settings: Settings) -> None:
    if is_asked_for and not settings.chat:
        raise Refusal("not_allowed", "This server has no chat.")


def _too_fast() -> Refusal:
    return Refusal("rate_limited", "This room's chat is too busy for that line. Say it again in a moment.")


class Chat(Follower):
    def __init__(self, context: Context, replica: Replica, feed: Feed) -> None:
        self._store, self._ids, self._tasks, self._on_chat = context.store, context.ids, context.tasks, context.on_chat
        self._replica, self._room, self._feed = replica, replica.room, feed
        self._longest_name = context.settings.max_name_length
        self._readers, self._floods = Readers(feed), FloodControl(context, replica)
        self._line_rate = PersonalRate(context.clock, 1, 5, "lines")
        self._reaction_rate = PersonalRate(context.clock, 2, 10, "reactions")
        self._throttle, self._release = Throttle(context.tasks, context.clock), Timer()
        self._unstored: list[tuple[Line, OnRefused]] = []
        self._with_hook = 0
        self._noted: set[str] = set()
        """The players with a line in the log, of whom this process has noted that they spoke here."""
        self._own_reactions, self._reactions = Counter[str](), Counter[str]()
        self._is_stale, self._has_read = True, False
        feed.greeters.append(self._greet)
        self._flush_soon()

    def say(self, speaker: Speaker, text: str, on_refused: OnRefused) -> None:
        """It raises what it can tell at once. `on_refused` hears of anything later."""
        text, is_host = clean_line(text, LONGEST_LINE), speaker.seat == self._room.host
        self._line_rate.spend(speaker)
        if not is_host:
            self._floods.admit(speaker.id)
        if len(self._unstored) + self._with_hook >= BURST + HOSTS_SHARE * is_host:
            raise _too_fast()
        if speaker.allowance:
            speaker.allowance.storage.spend(ENTRY_BYTES + len(text))
        seats = () if speaker.seat else self._room.seats.names().values()
        taken = (*OPERATORS_TITLES, *(() if is_host else HOSTS_TITLES), *seats)
        name, among = distinct_name(speaker.name, taken, self._longest_name), speaks_among(speaker.seat, self._room)
        line = Line(self._ids.short_id(), name, text, self._store.now(), among, self._room.round.number)
        line.seat, line.player, line.host = speaker.seat, speaker.player, is_host
        if self._on_chat is None:
            self._keep(line, on_refused)
        else:
            self._with_hook += 1
            self._tasks.spawn(self._ask_site(line, speaker.user, on_refused))

    def react(self, speaker: Speaker, emoji: str) -> None:
        if emoji not in REACTIONS:
            raise Refusal("bad_message", f"`emoji` must be one of {' '.join(REACTIONS)}.")
        if speaker.seat is not None and self._room.profile.audience.delay_ms:
            raise Refusal("not_allowed", "A seat's reaction would reach the spectators before the move that it is for.")
        self._reaction_rate.spend(speaker)
        self._own_reactions[emoji] += 1
        self._flush_soon()

    async def line(self, line_id: str) -> Line | None:
        return next((line for line in await chat_log.read(self._store, self._room.id) if line.id == line_id), None)

    async def unsay(self, line_id: str) -> None:
        await chat_log.remove(self._store, self._room.id, line_id)
        self.on_signal(CHANGED)
        await self._store.signal(self._room.id, CHANGED)

    def on_signal(self, signal: str) -> None:
        if signal.startswith("{"):
            sent = orjson.loads(signal)
            if sent["process"] == self._store.process:
                return  # Redis gives a signal to its sender too, who has counted these.
            self._reactions.update(sent["counts"])
        elif signal in (CHANGED, ""):
            self._is_stale = True
        else:
            return
        self._flush_soon()

    def on_roll(self, roll: Roll) -> None:
        """A signal can be lost. While people talk, the next one makes up for it, and after that this does."""
        if self._readers.lines or not self._has_read:
            self.on_signal(CHANGED)

    def on_applied(self, answer: Answer | None) -> None:
        if not self._room.profile.audience.chat:
            self._readers.start_over()
        elif self._readers.withholds:
            self._flush_soon()

    def on_closed(self, code: Close, reason: str) -> None:
        self._throttle.stop()
        self._release.cancel()
        self._floods.stop()
        self._feed.greeters.clear()

    def _greet(self, viewer: Viewer, has_missed: bool) -> bytes:
        is_on = self._room.profile.audience.chat
        return self._readers.greeting(viewer, self._store.now()) if has_missed and is_on else b""

    async def _ask_site(self, line: Line, user: str | None, on_refused: OnRefused) -> None:
        assert self._on_chat is not None
        asked = ChatLine(
            room=self._room.id, text=line.text, name=line.name, seat=line.seat, player=line.player, user=user
        )
        try:
            async with asyncio.timeout(HOOK_SECONDS):
                text = await self._on_chat(asked)
            line.text = clean_line(text[:LONGEST_LINE], LONGEST_LINE) if text else ""
        except Exception:
            log.exception("The on_chat hook failed")
            on_refused(Refusal("unavailable", "The site could not check that line."))
        else:
            if line.text:
                self._keep(line, on_refused)
            else:
                on_refused(Refusal("not_allowed", "The site refused that line."))
        finally:
            self._with_hook -= 1

    def _keep(self, line: Line, on_refused: OnRefused) -> None:
        self._unstored.append((line, on_refused))
        self._flush_soon()

    def _flush_soon(self) -> None:
        self._throttle.request(self._flush, seconds_between_asides(len(self._feed.public)))

    async def _flush(self) -> None:
        own, self._own_reactions = self._own_reactions, Counter()
        self._reactions.update(own)
        with suppress(StoreError):
            await self._store_lines()
            if self._is_stale:
                self._is_stale = False
                self._readers.lines, self._has_read = await chat_log.read(self._store, self._room.id), True
            if own:
                sent = {"process": self._store.process, "counts": own}
                await self._store.signal(self._room.id, orjson.dumps(sent).decode())
        if not self._replica.closed and self._room.profile.audience.chat:
            self._floods.review(self._readers.lines)
            self._deliver()

    async def _store_lines(self) -> None:
        batch, self._unstored = self._unstored, []
        if not batch:
            return
        store, room, slow_ms = self._store, self._room, self._room.profile.audience.least_ms_between_lines
        try:
            self._is_stale = False
            self._readers.lines = await chat_log.add(store, room.id, [line for line, _ in batch], slow_ms)
        except StoreError as error:
            self._is_stale = True
            for _, on_refused in batch:
                on_refused(as_refusal(error))
            raise
        self._has_read = True
        kept = {line.id for line in self._readers.lines}
        for line, on_refused in batch:
            if line.id not in kept:
                on_refused(_too_fast())
        speakers = {line.player for line, _ in batch if line.player and line.id in kept}
        await asyncio.gather(*(chat_log.note_speaker(store, room.id, player) for player in speakers - self._noted))
        self._noted = (self._noted | speakers) & {line.player for line in self._readers.lines}
        try:
            await store.signal(room.id, CHANGED)
        except RoomGone:
            await listings.erase_room(store, room.id)

    def _deliver(self) -> None:
        now, counts, self._reactions = self._store.now(), self._reactions, Counter()
        reactions = frame({"type": "reactions", "counts": counts}) if counts else b""
        news = self._readers.news(now) if self._has_read else {}
        if reactions or news:
            for_seats = {seat: news.get(seat, b"") + reactions for seat in self._feed.players}
            self._feed.tell(Aside(news.get(None, b"") + reactions, for_seats=for_seats))
        if (release_at := self._readers.next_release(now)) is not None:
            self._release.set((release_at - now) / 1000, self._flush_soon)
