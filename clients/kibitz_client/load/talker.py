"""A spectator who talks and reacts on a fixed schedule, whatever the room's slow mode says."""

from itertools import count

import orjson

from kibitz_client.load.audience import Audience, Spectator
from kibitz_client.load.link import Site
from kibitz_client.load.people import MadePerson
from kibitz_client.load.samples import now, sleep_until
from kibitz_protocol.messages import REACTIONS

MESSAGES_PER_LINE = 3
"""A line and two reactions, which is the ratio of the limits on one person."""


class Talker(Spectator):
    def __init__(self, site: Site, address: int, connects_at: float, audience: Audience, person: MadePerson) -> None:
        super().__init__(site, address, connects_at, audience, person.key)
        self.player, self._counts = person.id, site.ledger.findings.counts
        self._unrefused = 0
        self._was_cut = False

    @property
    def lines_unheard(self) -> int:
        """Those that were neither refused nor heard. Once a socket is lost, there is no telling."""
        return 0 if self._was_cut else max(0, self._unrefused - self._audience.lines_by_player[self.player])

    @property
    def done(self) -> bool:
        return not self.lines_unheard

    async def talk(self) -> None:
        group, random = self.site.group, self.site.random
        first = self._schedule.plays_at + random.random() / group.talk_rate
        for number in count():
            await sleep_until(first + number / (MESSAGES_PER_LINE * group.talk_rate))
            if now() >= self._schedule.ends_at:
                return
            if not (self.connected and self._wire):
                continue
            if number % MESSAGES_PER_LINE:
                self._counts["reactions_sent"] += 1
                self._wire.send(orjson.dumps({"type": "react", "emoji": random.choice(REACTIONS)}))
            else:
                self._counts["lines_sent"] += 1
                self._unrefused += 1
                self._wire.send(orjson.dumps({"type": "say", "text": group.line}))

    def _on_refusal(self, code: str, refuses: str | None) -> None:
        if code != "rate_limited":
            self._error(code)
        if refuses == "say":
            self._counts["lines_refused"] += 1
            self._unrefused -= 1

    def _on_lost(self, *, by_choice: bool) -> None:
        super()._on_lost(by_choice=by_choice)
        self._was_cut = True
