"""Takes a match from the write that claims its tickets until it has started or is called off.

Any process can take any step, at any time and twice. Each step ends with a compare-and-set of the claim.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress

from msgspec.structs import replace

from kibitz_engines import Refusal
from kibitz_server.context import Context
from kibitz_server.players.pools import Claim, Pool, Ticket, claim_key, lapse_time
from kibitz_server.rooms.commands import Withdraw
from kibitz_server.services.matching.matches import Entrant, Matches
from kibitz_server.services.registry import Registry
from kibitz_server.stores.errors import RoomGone, StoreError
from kibitz_server.stores.tables import Found

MAKING_MS = 2_000
"""How long the process that claimed tickets has to make their room, before any other tries."""
GIVE_UP_MS = 15_000
"""For how long after that a game may fail to plan a round, before the tickets wait again."""


class Claims:
    def __init__(self, context: Context, matches: Matches, registry: Registry) -> None:
        self._store, self._ids, self._settings = context.store, context.ids, context.settings
        self._matches, self._registry, self._counter = matches, registry, context.metrics.matches

    async def claim(self, pool: Pool, group: Sequence[Found[Ticket]]) -> bool:
        """False, and does nothing, if any of the tickets has changed since it was read."""
        room, now = self._ids.id(), self._store.now()
        tickets = [replace(found.value, room=room, lapses_at=lapse_time(now)) for found in group]
        claim = Claim(room, self._ids.shuffled(tickets), now + MAKING_MS)
        edits = [pool.tickets.edit(found.key, found, new) for found, new in zip(group, tickets, strict=True)]
        edits.append(added := pool.claims.edit(claim_key(room), None, claim))
        if not await pool.change(edits):
            return False
        self._counter.inc()
        await self._make_room(pool, Found(added.key, added.value, claim))
        return True

    async def advance(self, pool: Pool, room: str) -> bool:
        """Takes the claim's next step, if one is due. True if a ticket that still names this room may be told of it."""
        if (found := await pool.claims.find(claim_key(room))) is None:
            return True
        if found.value.made:
            return await self._follow_room(pool, found)
        return found.value.due <= self._store.now() and await self._make_room(pool, found)

    async def call_off(self, pool: Pool, room: str, player: str) -> None:
        """For a player who will not come. If this fails, the match waits for them until its time is up."""
        with suppress(StoreError, Refusal):
            if await pool.claims.get(claim_key(room)) is None:
                return
            opened = await self._registry.open_fresh(room)
            if opened.room.round.phase == "waiting":
                await opened.replica.ask(Withdraw(player))
            await self.advance(pool, room)

    async def _make_room(self, pool: Pool, found: Found[Claim]) -> bool:
        claim, terms = found.value, found.value.tickets[0].terms
        try:
            entrants = [Entrant(each.player, each.name, each.user, each.rating) for each in claim.tickets]
            await self._matches.make(claim.room, terms, entrants)
        except Refusal:
            if claim.due + GIVE_UP_MS <= self._store.now():
                await self._release(pool, found, again=[ticket.player for ticket in claim.tickets])
            return False
        due = self._store.now() + int(self._settings.match_arrive_seconds * 1000)
        return await pool.claims.replace(found, replace(claim, made=True, due=due))

    async def _follow_room(self, pool: Pool, found: Found[Claim]) -> bool:
        """Drops the claim once its room has started, and releases the tickets if the room was called off."""
        try:
            state = (await self._registry.open_or_unplayed(found.value.room, fresh=True)).round.state
        except RoomGone:
            return await self._release(pool, found, again=())  # An operator has removed it.
        if state.ended_by == "no_show":
            seats = enumerate(found.value.tickets, 1)
            return await self._release(
                pool, found, [each.player for seat, each in seats if str(seat) not in state.absent]
            )
        if state.phase != "waiting":
            await pool.claims.replace(found, None)
        return True

    async def _release(self, pool: Pool, found: Found[Claim], again: Collection[str]) -> bool:
        """Those players' tickets wait again. They keep their age, and so are at the front. The rest are dropped."""
        edits, lapses_at = [pool.claims.edit(found.key, found, None)], lapse_time(self._store.now())
        for player in (ticket.player for ticket in found.value.tickets):
            if (row := await pool.tickets.find(player)) is not None and row.value.room == found.value.room:
                waiting = replace(row.value, room="", lapses_at=lapses_at) if player in again else None
                edits.append(pool.tickets.edit(player, row, waiting))
        return await pool.change(edits)
