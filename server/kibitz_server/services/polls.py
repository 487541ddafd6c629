"""Runs a crowd's polls at this process: takes votes, shares them through the store, and plays the winner.

`vote` checks a vote and keeps it. A few times a second, `_exchange` stores this process's new votes as a batch, reads
the others' batches into the tally, and has that shown. Once the time is up it calls `_decide`, on every process that
has the room open. A decision names its poll, so `rooms/polls.py` plays only the first.
"""

from contextlib import suppress

import orjson
from msgspec import Raw

from kibitz_engines import Refusal
from kibitz_protocol import Close
from kibitz_protocol.messages import Move, Vote
from kibitz_server.audience.asides import LEAST_SECONDS, Aside, seconds_between_asides
from kibitz_server.audience.feed import Feed
from kibitz_server.audience.frames import frame
from kibitz_server.audience.tally import Tally
from kibitz_server.audience.viewer import Viewer
from kibitz_server.context import Context
from kibitz_server.games.ballots import Ballot
from kibitz_server.records import votes
from kibitz_server.records.listings import audience_table
from kibitz_server.replicas.follower import Follower, Roll
from kibitz_server.replicas.replica import Replica
from kibitz_server.rooms.change import MAIN, Answer
from kibitz_server.rooms.commands import Candidate, Decision
from kibitz_server.rooms.seats import FIRST_SEAT
from kibitz_server.rooms.visibility import public_view
from kibitz_server.runtime.tasks import Throttle, Timer
from kibitz_server.services.moves import Moves
from kibitz_server.services.next_rounds import NextRounds
from kibitz_server.services.speakers import Speaker
from kibitz_server.stores.errors import RoomGone, StoreError

OPENED = "votes"
"""The signal that a poll has votes. From then on each process reads them by itself."""
SHOWN, TRIED = 10, 3
"""How many of the best actions viewers see, and how many a decision holds in case the rules refuse the winner."""
VOTE_BYTES = 50
LEAST_GRACE_MS, MOST_GRACE_MS = 50, 700
"""After a poll's end: the wait for a process that had sent no votes yet, and for one that has not sent its last."""
OVERLAP_MS = 1_000
"""A batch can be stored after one with a later time, so each read goes back this far. `_decide` reads them all."""


class _Poll:
    def __init__(self, round_number: int, number: int, vote_ms: int) -> None:
        self.round, self.number, self.tally = round_number, number, Tally(vote_ms)
        self.ballot: Ballot | None = None
        self.unsent: dict[str, votes.CastVote] = {}
        self.has_sent = self.has_sent_last = False
        self.read_at = 0


class Polls(Follower):
    def __init__(self, context: Context, moves: Moves, replica: Replica, feed: Feed, next_rounds: NextRounds) -> None:
        self._store, self._ids, self._faults = context.store, context.ids, context.faults
        self._moves, self._replica, self._room, self._feed = moves, replica, replica.room, feed
        self._next_rounds = next_rounds
        self._exchanging, self._telling = (Throttle(context.tasks, context.clock) for _ in range(2))
        self._end_timer = Timer()
        self._poll, self._told, self._has_old_votes = self._new_poll(), b"", True
        self._shown: bytes | None = None
        feed.greeters.append(self._greet)
        self._exchange_soon()

    def vote(self, speaker: Speaker, vote: Vote, address: str | None) -> None:
        poll, current, now = self._poll, self._room.round, self._store.now()
        is_open = current.phase == "playing" and now < (poll.tally.ends_at or now + 1)
        if vote.poll != poll.number or not is_open or current.rules is None:
            raise Refusal("stale_poll", "That poll is not open.")
        with self._faults.as_refusal(self._room.profile.game):
            poll.ballot = poll.ballot or Ballot(current.rules, public_view(current, MAIN))
            action = poll.ballot.read(vote.action)
        if speaker.allowance:
            speaker.allowance.storage.spend(VOTE_BYTES + len(action))
        poll.unsent.pop(speaker.id, None)
        poll.unsent[speaker.id], self._next_rounds.payer = (now, action), address
        if poll.has_sent:
            self._exchange_soon()
        elif len(poll.unsent) == 1:
            poll.tally.start_clock(now)
            # The first batch goes at once. It tells whichever process ends the poll to wait for this one's last.
            self._exchanging.run_now(self._exchange)

    def on_applied(self, answer: Answer | None) -> None:
        old, room = self._poll, self._room
        if (old.round, old.number) != (room.round.number, room.state.poll) or old.tally.ends_at is None:
            self._open_next()

    def on_signal(self, signal: str) -> None:
        if signal in (OPENED, ""):
            self._exchange_soon()

    def on_roll(self, roll: Roll) -> None:
        """Presence is counted now and then, which is a chance to find a poll whose `OPENED` signal was lost."""
        self._exchange_soon()

    def on_closed(self, code: Close, reason: str) -> None:
        self._exchanging.stop()
        self._telling.stop()
        self._end_timer.cancel()
        self._feed.greeters.clear()

    def is_busy(self) -> bool:
        return self._is_running(self._poll)

    def _is_running(self, poll: _Poll) -> bool:
        return poll is self._poll and poll.tally.ends_at is not None and self._room.round.phase == "playing"

    def _new_poll(self) -> _Poll:
        return _Poll(self._room.round.number, self._room.state.poll, self._room.profile.audience.vote_ms)

    def _open_next(self) -> None:
        """Also replaces a poll that has no vote yet, so that it takes up any change to `vote_ms`."""
        self._has_old_votes = self._has_old_votes or self._poll.tally.ends_at is not None
        self._poll, self._shown = self._new_poll(), None
        self._end_timer.cancel()
        self._telling.request(self._tell, LEAST_SECONDS)
        self._exchange_soon()

    def _greet(self, viewer: Viewer, has_missed: bool) -> bytes:
        if (self._poll.round, self._poll.number) != (self._room.round.number, self._room.state.poll):
            self._open_next()  # The feed hears of an entry before `on_applied` does, and must not send the old poll.
        return self._frame()

    def _frame(self) -> bytes:
        if self._shown is None:
            poll = self._poll
            top = [{"action": orjson.Fragment(action), "votes": count} for action, count in poll.tally.best(SHOWN)]
            message = {
                "type": "poll",
                "poll": poll.number,
                "ends_at": poll.tally.ends_at,
                "voters": poll.tally.voters,
                "top": top,
            }
            next_at = self._next_rounds.due_at()
            self._shown = frame(message if next_at is None else {**message, "next_round_at": next_at})
        return self._shown

    async def _tell(self) -> None:
        if self._frame() != self._told:
            self._told = self._frame()
            self._feed.tell(Aside(self._told))

    def _exchange_soon(self) -> None:
        self._exchanging.request(self._exchange, LEAST_SECONDS)

    async def _exchange(self) -> None:
        poll, store = self._poll, self._store
        try:
            with suppress(StoreError):
                await self._send(poll)
                await self._read(poll, max(0, poll.read_at - OVERLAP_MS))
                if self._is_due(poll):
                    await self._decide(poll)
                elif self._has_old_votes:
                    self._has_old_votes = False
                    await votes.clear_before(store, self._room.id, poll.number)
        finally:
            if self._is_running(poll) and not self._replica.closed:
                self._exchange_soon()
                if (left_ms := (poll.tally.ends_at or 0) - store.now()) > -MOST_GRACE_MS:
                    wait_ms = left_ms + 1 if left_ms > 0 else LEAST_GRACE_MS
                    self._end_timer.set(wait_ms / 1000, lambda: self._exchanging.run_now(self._exchange))

    async def _send(self, poll: _Poll) -> None:
        store, room, ends_at = self._store, self._room.id, poll.tally.ends_at
        is_last = ends_at is not None and store.now() >= ends_at
        if not poll.unsent and not (is_last and poll.has_sent and not poll.has_sent_last):
            return
        batch, key, was_first = (
            votes.Batch(store.process, poll.unsent, is_last),
            self._ids.short_id(),
            not poll.has_sent,
        )
        poll.unsent, poll.has_sent, poll.has_sent_last = {}, True, is_last
        try:
            await votes.add(store, room, poll.number, key, batch)
        except StoreError:
            poll.unsent = batch.votes | poll.unsent
            raise
        try:
            if was_first or self._replica.closed:
                await store.signal(room, OPENED)
        except RoomGone:
            await store.drop(audience_table(room))

    async def _read(self, poll: _Poll, since: int) -> None:
        began = self._store.now()
        batches = await votes.read(self._store, self._room.id, poll.number, since, poll.tally.batches)
        poll.read_at = began
        for key, batch in batches.items():
            poll.tally.add(key, batch)
        if batches and poll is self._poll and not self._is_over(poll):
            self._shown = None
            self._telling.request(self._tell, seconds_between_asides(len(self._feed)))

    def _is_over(self, poll: _Poll) -> bool:
        return poll.tally.ends_at is not None and self._store.now() >= poll.tally.ends_at

    def _is_due(self, poll: _Poll) -> bool:
        grace_ms = LEAST_GRACE_MS if poll.tally.is_complete else MOST_GRACE_MS
        return self._is_running(poll) and not poll.unsent and self._store.now() >= (poll.tally.ends_at or 0) + grace_ms

    async def _decide(self, poll: _Poll) -> None:
        await self._read(poll, 0)
        candidates = []
        for action, count in poll.tally.best(TRIED):
            with suppress(Refusal):
                move = Move(0, Raw(action.encode()), poll.round)
                play = await self._moves.prepare_for_seat(self._replica, FIRST_SEAT, move)
                candidates.append(Candidate(play.action, count, play.found))
        if self._is_running(poll):
            await self._replica.ask(Decision(poll.round, poll.number, poll.tally.voters, candidates), only_next=True)
