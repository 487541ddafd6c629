"""Analyses the board that a room's spectators see, once for all at this process who have asked."""

import asyncio
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import orjson

from kibitz_engines.diffing import as_json
from kibitz_protocol import FINISHED, Close
from kibitz_server.access.allowance import CELL_SECONDS, Allowance
from kibitz_server.audience.asides import LEAST_SECONDS, Aside, seconds_between_asides
from kibitz_server.audience.feed import Feed
from kibitz_server.audience.frames import frame
from kibitz_server.audience.viewer import ANALYSTS, Viewer
from kibitz_server.context import Context
from kibitz_server.games.analysing import analyse
from kibitz_server.games.errors import Halted
from kibitz_server.games.rules import Rules
from kibitz_server.games.thinking import Thought
from kibitz_server.replicas.follower import Follower
from kibitz_server.rooms.change import MAIN, Answer
from kibitz_server.rooms.room import Room
from kibitz_server.rooms.visibility import public_view
from kibitz_server.runtime.tasks import Throttle

RESTS_PER_THOUGHT = 9
"""So one room's analysis takes at most a tenth of a process."""
BYTES_PER_SECOND = 40_000_000
"""To all of a room's analysts together."""
RETRY_SECONDS, PAYERS_TRIED = 2.0, 8


class _Moment(NamedTuple):
    is_delayed: bool
    round: int
    seq: int


class LiveAnalysis(Follower):
    def __init__(self, context: Context, feed: Feed) -> None:
        self._thinkers, self._faults, self._limits = context.thinkers, context.faults, context.limits
        self._most_seconds, self._feed = context.settings.max_bot_seconds, feed
        self._throttle = Throttle(context.tasks, context.clock)
        self._has_analysts = any(viewer.group == ANALYSTS for viewer in feed.public.spectators)
        self._told: _Moment | None = None
        self._frame = b""
        """Empty while there is no analysis."""
        feed.greeters.append(self._greet)
        self.on_shown()

    def on_shown(self) -> None:
        """The spectators' room may have changed."""
        if self._has_analysts:
            self._throttle.request(self._refresh, LEAST_SECONDS)

    def on_applied(self, answer: Answer | None) -> None:
        self.on_shown()

    def on_reloaded(self) -> None:
        self._told = None

    def on_closed(self, code: Close, reason: str) -> None:
        self._throttle.stop()
        self._feed.greeters.clear()

    def _greet(self, viewer: Viewer, has_missed: bool) -> bytes:
        if viewer.group != ANALYSTS:
            return b""
        self._has_analysts = True
        self.on_shown()
        return self._frame if self._told and self._may_show(self._told) else b""

    def _moment(self) -> _Moment:
        room = self._feed.public.room
        return _Moment(self._feed.delayed is not None, room.round.number, room.seq)

    def _may_show(self, then: _Moment) -> bool:
        """It may be a few moves behind the spectators' board, but never ahead of it or of another round."""
        now = self._moment()
        is_same_round = (then.is_delayed, then.round) == (now.is_delayed, now.round)
        return is_same_round and then.seq <= now.seq and _rules_for(self._feed.public.room) is not None

    async def _refresh(self) -> None:
        analysts = [viewer for viewer in self._feed.public.spectators if viewer.group == ANALYSTS]
        if not analysts:
            self._has_analysts, self._told, self._frame = False, None, b""
        elif self._moment() != self._told:
            with suppress(Halted):  # The room's replica has heard of it.
                # The next run waits for this one, and so for its rest.
                await asyncio.sleep(await self._analyse(analysts))

    async def _analyse(self, analysts: list[Viewer]) -> float:
        """Returns the seconds to rest."""
        room, moment = self._feed.public.room, self._moment()
        rules = _rules_for(room)
        view = rules and public_view(room.round, MAIN)
        if rules is None or not view or view["fields"].get("status") in FINISHED:
            self._tell(moment, None)
            return 0.0
        payers = [self._limits.of(viewer.address) for viewer in analysts[:PAYERS_TRIED]]
        cost = room.round.plan.cells * CELL_SECONDS
        for payer in payers:
            if payer is None or payer.pays_for_analysis(room.round.plan.cells):
                break
        else:
            self._tell(moment, None)
            self._told = None
            self.on_shown()
            return RETRY_SECONDS
        thought = Thought(partial(analyse, rules.game, as_json(view)), self._most_seconds)
        analysis = await self._think(rules, thought, payer)
        if self._may_show(moment):
            self._tell(moment, analysis)
        return max(
            RETRY_SECONDS if analysis is None else seconds_between_asides(len(analysts)),
            RESTS_PER_THOUGHT * (thought.cpu_seconds + cost),
            len(analysts) * len(self._frame) / BYTES_PER_SECOND,
        )

    async def _think(self, rules: Rules, thought: Thought, payer: Allowance | None) -> bytes | None:
        try:
            return await self._thinkers.think(f"{rules.game.name} analysis", thought)
        except Exception as error:
            self._faults.report(rules.game.name, error)
            return None
        finally:
            if payer:
                payer.thinking.charge(thought.cpu_seconds)

    def _tell(self, moment: _Moment, analysis: bytes | None) -> None:
        """A message with no board takes back the one before."""
        boards = {} if analysis is None else {MAIN: orjson.Fragment(analysis)}
        message, had_one = frame({"type": "analysis", "seq": moment.seq, "boards": boards}), bool(self._frame)
        self._told, self._frame = moment, message if boards else b""
        if boards or had_one:
            self._feed.public.tell(Aside(for_analysts=message))


def _rules_for(room: Room) -> Rules | None:
    """None unless there is something to analyse. A race in play is masked, so that is only ever the main board."""
    current = room.round
    is_open = room.profile.audience.analysis and current.phase == "playing" and not current.masked
    return (
        current.rules if is_open and MAIN in current.boards and current.rules and current.rules.has_analysis else None
    )
