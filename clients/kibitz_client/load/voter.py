"""A spectator who votes once in each poll, at a random time in it."""

import asyncio

import orjson

from kibitz_client.load.audience import Audience, Spectator
from kibitz_client.load.candidates import Candidates
from kibitz_client.load.link import Site
from kibitz_client.load.samples import now
from kibitz_protocol.views import Json

SPREAD = 0.9
"""The part of a poll's time in which votes fall. The rest is for the last ones to arrive."""


class Voter(Spectator):
    def __init__(
        self, site: Site, address: int, connects_at: float, audience: Audience, key: str, candidates: Candidates
    ) -> None:
        super().__init__(site, address, connects_at, audience, key)
        self._candidates, self._polls = candidates, site.ledger.findings.polls
        self._open: int | None = None
        self._voted_in: int | None = None
        self._is_answered = True
        """Its last vote was refused, or has been written off as unsure."""
        self._due: asyncio.TimerHandle | None = None

    @property
    def done(self) -> bool:
        return self._is_answered or self._open != self._voted_in

    def _on_poll(self, poll: Json, time: float) -> None:
        if poll["poll"] == self._open:
            return
        self._open = poll["poll"]
        if self._due:
            self._due.cancel()
        if self._open == self._voted_in or "next_round_at" in poll:
            return
        begins = max(time, self._schedule.plays_at)
        ends = self._audience.end_of_poll(poll["poll"]) or begins + self.site.group.vote_ms / 1000
        wait = begins - time + self.site.random.random() * SPREAD * max(0, ends - begins)
        self._due = asyncio.get_running_loop().call_later(wait, self._vote, poll["poll"])

    def _vote(self, poll: int) -> None:
        if not self._wire or now() >= self._schedule.ends_at or self.view.room["phase"] != "playing":
            return
        if action := self._candidates.pick(poll, self.view):
            self._voted_in, self._is_answered = poll, False
            self._polls[poll].sent += 1
            self._wire.send(orjson.dumps({"type": "vote", "poll": poll, "action": action}))

    def _on_refusal(self, code: str, refuses: str | None) -> None:
        if code != "stale_poll":
            self._error(code)
        if self._voted_in is not None:
            self._is_answered, votes = True, self._polls[self._voted_in]
            votes.stale += code == "stale_poll"
            votes.refused += code != "stale_poll"

    def _on_lost(self, *, by_choice: bool) -> None:
        super()._on_lost(by_choice=by_choice)
        if self._voted_in is not None and not self._is_answered:
            self._polls[self._voted_in].unsure += 1  # The vote or its refusal may have gone with the socket.
        self._is_answered, self._open = True, None
        if self._due:
            self._due.cancel()
