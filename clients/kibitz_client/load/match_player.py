"""A seat in one match. It connects at once, and its moves begin to fall due when the round starts."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from kibitz_client.client import Seat
from kibitz_client.load.audience import State
from kibitz_client.load.link import Site
from kibitz_client.load.player import Player
from kibitz_client.load.samples import now
from kibitz_client.turns import board_name
from kibitz_protocol import Close
from kibitz_protocol.views import Json

VOID_ENDINGS = ("no_show", "abandoned", "rules_changed")


def awaits_rating(room: Json) -> bool:
    return bool(room.get("rated")) and not room.get("rating_changes") and room.get("ended_by") not in VOID_ENDINGS


class MatchPlayer(Player):
    def __init__(self, site: Site, address: int, seat: Seat, tasks: asyncio.TaskGroup) -> None:
        super().__init__(site, address, now(), seat)
        self.seated: set[str] = set()
        """The players of the match, those who have since left included."""
        self._changed = asyncio.Event()
        self._has_begun = self._is_leaving = False
        self._connecting, self._moving = tasks.create_task(self._connect()), tasks.create_task(self._move())
        site.ledger.has_players = False  # The rivals may be in other workers.

    @property
    def done(self) -> bool:
        return not self._has_begun or super().done or (not self.flight and self._is_finished)

    @property
    def has_result(self) -> bool:
        return self._is_finished and not self.flight and not awaits_rating(self.view.room)

    async def until(self, condition: Callable[[], object]) -> None:
        """Or until the server has closed the seat for good."""
        while not (self.stopped or condition()):
            self._changed.clear()
            await self._changed.wait()

    async def leave(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(self.site.scenario.settle):
                try:
                    await self.until(lambda: self.done)
                finally:
                    self._moving.cancel()
                    if self._has_begun and not self._is_finished:
                        self.give_up()
                self._is_leaving = True
                while not (self.stopped or self._is_finished):
                    if self.connected and not self.flight:
                        self.send({"kind": "room.leave"}, None)
                    await asyncio.sleep(0.1)

    def close(self) -> None:
        """Leaves in the ledger what is to be checked against the replay."""
        ledger, room = self.site.ledger, self.view.room
        if room.get("mode") == "race":
            ledger.own_board = board_name(self.view, self.seat)
        if self._is_finished and room.get("ended_by") != "no_show":
            seen = State(self.view).fingerprints
            ledger.sightings[room["round"]].update(board for board in seen if board[0] != "private")
        self._moving.cancel()
        self._connecting.cancel()
        self.drop()
        self._on_lost(by_choice=True)

    @property
    def _is_finished(self) -> bool:
        return self.view.room.get("phase") == "finished"

    async def _connect(self) -> None:
        await self.stay_connected()
        self._changed.set()

    async def _move(self) -> None:
        await self.until(lambda: self.view.room.get("phase") in ("playing", "finished"))
        self._due = max(now(), self.site.recorder.schedule.plays_at) + self.site.random.random() / self.site.group.rate
        self._has_begun = True
        await self.play()
        self._changed.set()

    def _on_message(self, payload: bytes) -> None:
        super()._on_message(payload)
        if not self.seated:
            self.seated = {seat["player"] for seat in self.view.room.get("seats", {}).values() if "player" in seat}
        self._changed.set()

    def _error(self, code: str) -> None:
        if not (self._is_leaving and code == f"close_{Close.FORBIDDEN.value}"):
            super()._error(code)
