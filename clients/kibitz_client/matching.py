"""From asking for a match to sitting in one that has started, through outages and rivals who do not come."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Literal

from kibitz_client.address import segment
from kibitz_client.backoff import reconnect_delay
from kibitz_client.connection import LOST
from kibitz_client.errors import KibitzError, Refused, Unreachable
from kibitz_client.http import Http
from kibitz_client.players import ask
from kibitz_client.room import Room
from kibitz_protocol.views import Json

Stage = Literal["waiting", "matched", "no_show", "offline"]

POLL_S = 20
"""How long the server may hold a poll."""
WITHDRAW_S = 3
"""How long a cancellation may wait for the server. A ticket that is left behind lapses by itself."""
_TEMPORARY = ("unavailable", "internal", "rate_limited")


class Search:
    """One wait for a match. `sit` takes the player's seat in a room, and `tell` hears of each stage."""

    def __init__(
        self, http: Http, terms: Json, sit: Callable[[str], Awaitable[Room]], tell: Callable[[Stage], object]
    ) -> None:
        self._http, self._terms, self._sit, self._tell = http, terms, sit, tell
        self._ticket: asyncio.Task[Json] | None = None
        self._room: Room | None = None

    async def run(self) -> Room:
        """The room is open, and everyone has come. A race may still be counting down."""
        try:
            await self._ask_for_ticket()
            self._tell("waiting")
            return await self._keep_trying()
        except BaseException:
            await self._withdraw()
            raise

    async def _keep_trying(self) -> Room:
        failures, may_have_lapsed, needs_ticket = 0, False, False
        while True:
            try:
                if needs_ticket:
                    await self._ask_for_ticket()
                    may_have_lapsed = needs_ticket = False
                if failures:
                    await self._http.get("/api/server")  # A poll would take 20 s to show that it is back.
                    self._tell("waiting")
                answer = await ask(self._http, "GET", await self._path(), patience=POLL_S)
                failures, may_have_lapsed = 0, answer["state"] == "matched"
                if answer["state"] == "matched" and (room := await self._attend(answer["room"])):
                    return room
            except (Refused, Unreachable) as error:
                code = error.code if isinstance(error, Refused) else "unavailable"
                # A ticket that cannot have lapsed was replaced from another device. Asking again would replace that
                # device's ticket in turn, and the two would go on for ever.
                if code == "unknown_ticket" and may_have_lapsed:
                    needs_ticket = True
                    continue
                if code not in _TEMPORARY:
                    raise
                self._tell("offline")
                failures, may_have_lapsed = failures + 1, True
                await asyncio.sleep(reconnect_delay(failures, LOST))

    async def _ask_for_ticket(self) -> None:
        # A cancellation must still learn the ticket's id, or a stranger would be matched with nobody.
        self._ticket = asyncio.create_task(ask(self._http, "POST", "/api/tickets", body=self._terms))
        await asyncio.shield(self._ticket)

    async def _path(self) -> str:
        assert self._ticket is not None
        return f"/api/tickets/{segment((await self._ticket)['ticket'])}"

    async def _attend(self, room_id: str) -> Room | None:
        """None if the match is called off."""
        self._tell("matched")
        room = self._room = await (await self._sit(room_id)).__aenter__()
        await room.until(lambda: room.view.room["phase"] != "waiting")
        if room.view.room.get("ended_by") != "no_show":
            return room
        self._room = None
        await room.__aexit__()
        self._tell("no_show")
        return None

    async def _withdraw(self) -> None:
        if self._room is not None:
            await walk_out(self._room)
        if self._ticket is not None:
            with suppress(KibitzError, TimeoutError):
                async with asyncio.timeout(WITHDRAW_S):
                    await self._http.request("DELETE", await self._path(), query={"decline": "true"})


async def walk_out(room: Room) -> None:
    """Leaves a match that will not be played, so that the others need not wait for this seat."""
    try:
        with suppress(KibitzError, TimeoutError):
            async with asyncio.timeout(WITHDRAW_S):
                await room.leave()
    finally:
        await room.__aexit__()
