"""Makes a ticket, holds its player's polls until it is matched, and cancels it."""

import asyncio
import re

import msgspec
from msgspec.structs import replace

from kibitz_engines import BadOptions, Refusal
from kibitz_protocol.requests import NewTicket
from kibitz_protocol.views import Json
from kibitz_server.access.allowance import ROW_BYTES
from kibitz_server.context import Context
from kibitz_server.players import accounts
from kibitz_server.players.accounts import Account, Identity
from kibitz_server.players.pools import LAPSE_MS, POOL_LENGTH, WAITING, Pool, Terms, Ticket, lapse_time
from kibitz_server.rooms.modes import MODES
from kibitz_server.services.matching.claims import Claims
from kibitz_server.services.matching.matches import Matches, usual_terms
from kibitz_server.services.matching.matchmaker import Matchmaker
from kibitz_server.services.matching.pool_sweeper import PoolSweeper
from kibitz_server.services.planning import Planner

POLL_SECONDS = 20.0
MAKING_SECONDS = 0.1
"""How often a poll looks again while its room is being made."""
MOST_OPTIONS_BYTES = 2_048
MOST_COUNTED, COUNT_SECONDS = 100, 1.0


def _unknown() -> Refusal:
    return Refusal("unknown_ticket", "You have no such ticket. It may have lapsed, or been replaced by a newer one.")


class Tickets:
    def __init__(
        self, context: Context, planner: Planner, matches: Matches, claims: Claims, sweeper: PoolSweeper
    ) -> None:
        self._store, self._settings, self._games = context.store, context.settings, context.games
        self._ids, self._limits, self._now = context.ids, context.limits, context.clock.monotonic
        self._planner, self._matches, self._claims, self._sweeper = planner, matches, claims, sweeper
        self._matchmaker = Matchmaker(context, claims)
        self._counts: tuple[float, dict[str, int]] | None = None
        self._bans, self._stopping = context.bans, False

    async def create(self, player: Identity, asked: NewTicket, address: str | None) -> str:
        self._bans.check(player.id, player.user)
        terms = await self._checked_terms(asked, address)
        entrant, pool = await self._matches.entrant(player, terms.game), Pool(self._store, terms.pool)
        ticket_id, now = pool.name + self._ids.id(), self._store.now()
        ticket = Ticket(ticket_id, terms, player.id, entrant.name, entrant.rating, now, lapse_time(now), player.user)
        ticket.bots_at = None if asked.bots_after_ms is None else now + asked.bots_after_ms
        await self._name_in_account(player, ticket_id)
        await self._sweeper.note(pool)
        await pool.tickets.update(player.id, lambda old: old if old and old.id == ticket_id else ticket)
        if (latest := await accounts.find(self._store, player.id)) is None or latest.ticket != ticket_id:
            await self.withdraw(player.id, ticket_id)  # Another device asked at the same moment, and its ticket stays.
        self._matchmaker.look_soon(pool)
        return ticket_id

    async def poll(self, player: Identity, ticket_id: str, hung_up: "asyncio.Future[None]") -> Json:
        """Waits for a match, and puts off the ticket's lapse. Once the client has hung up, the ticket may lapse."""
        pool, until = self._pool_of(ticket_id), self._now() + POLL_SECONDS
        hung_up.add_done_callback(lambda _: self._matchmaker.wake(pool, ticket_id))
        while True:
            ticket, is_ready = await self._current(pool, player.id, ticket_id)
            await self._renew(pool, ticket)
            if is_ready:
                return {"state": "matched", "room": ticket.room}
            if self._stopping or hung_up.done() or (left := until - self._now()) <= 0:
                return {"state": "waiting"}
            await (asyncio.sleep(MAKING_SECONDS) if ticket.room else self._matchmaker.wait(pool, ticket_id, left))
            if hung_up.done():
                return {"state": "waiting"}

    async def cancel(self, player: Identity, ticket_id: str, *, decline: bool = False) -> None:
        """Refuses a ticket that is matched already, unless the player means to `decline` that match."""
        await self._current(pool := self._pool_of(ticket_id), player.id, ticket_id)
        if decline:
            await self.withdraw(player.id, ticket_id)
            return
        left = await pool.tickets.update(
            player.id, lambda old: None if old and old.id == ticket_id and not old.room else old
        )
        if left is not None and left.id == ticket_id:
            raise Refusal("already_matched", "This ticket has been matched. Poll it to learn the room.")
        self._matchmaker.wake(pool, ticket_id)

    async def withdraw(self, player: str, ticket_id: str) -> None:
        """Removes a ticket whether or not it is matched, and calls off its match unless that has started."""
        if not ticket_id:
            return
        pool, room = self._pool_of(ticket_id), ""

        def remove(old: Ticket | None) -> Ticket | None:
            nonlocal room
            if old is None or old.id != ticket_id:
                return old
            room = old.room
            return None

        await pool.tickets.update(player, remove)
        self._matchmaker.wake(pool, ticket_id)
        if room:
            await self._claims.call_off(pool, room, player)

    async def waiting(self) -> dict[str, int]:
        """By game, how many wait on its usual terms. Every home page asks, so the counts are kept for a moment."""
        if self._counts is None or self._now() - self._counts[0] > COUNT_SECONDS:
            usual = [terms for rules in self._games if (terms := usual_terms(rules))]
            counts = await asyncio.gather(*map(self._count, usual))
            self._counts = self._now(), {terms.game: count for terms, count in zip(usual, counts, strict=True)}
        return self._counts[1]

    def stop_waiting(self) -> None:
        """Answers every poll now, so that none holds up a server that is stopping."""
        self._stopping = True
        self._matchmaker.wake_all()

    async def _name_in_account(self, player: Identity, ticket_id: str) -> None:
        """Withdraws the player's earlier ticket, and then names the new one in their account.

        An account names a ticket from before it exists until it is gone. So wherever a crash comes, the player's next
        request finds the ticket to withdraw, and they never have two.
        """
        replaced: list[str] = []

        def name_ticket(account: Account) -> Account:
            if account.ticket not in (player.account.ticket, ticket_id, *replaced):
                replaced.append(account.ticket)  # Another device has asked since this request read the account.
            return replace(account, ticket=ticket_id)

        await self.withdraw(player.id, player.account.ticket)
        await accounts.update(self._store, player.id, name_ticket)
        for other in replaced:
            await self.withdraw(player.id, other)

    async def _checked_terms(self, asked: NewTicket, address: str | None) -> Terms:
        rules, options = self._games.named(asked.game), asked.options or {}
        for name in (*rules.game.secret_options, "seed"):
            if options.get(name) is not None:
                raise BadOptions(f"`{name}` would fix the secret, so a match cannot have it.")
        terms = self._matches.terms(asked.game, asked.mode, asked.seats, options)
        if (size := len(msgspec.json.encode(terms.options))) > MOST_OPTIONS_BYTES:
            raise Refusal("too_large", f"A ticket's `options` may have {MOST_OPTIONS_BYTES} bytes.")
        # The room is made later, outside any request, when there is no address to charge. So each ticket pays for
        # planning a round now, which also refuses options that the game cannot play.
        plan = await self._matches.plan(terms, address)
        if allowance := self._limits.of(address):
            allowance.storage.spend(2 * (ROW_BYTES + size))
            if asked.bots_after_ms is not None and MODES[terms.mode].board_each:
                allowance.spend_on_boards(plan.cells * (terms.seats - 1))
        if asked.bots_after_ms is not None:
            if terms.seats > (most := self._settings.max_bots) + 1:
                raise BadOptions(f"A room may have {most} bots (max_bots).")
            if not rules.has_bot and not self._planner.shows_menu(rules, plan, MODES[terms.mode]):
                raise BadOptions("The computer cannot play this game, so it takes no `bots_after_ms`.")
        return terms

    def _pool_of(self, ticket_id: str) -> Pool:
        if not re.fullmatch(r"[0-9a-f]{48}", ticket_id):
            raise _unknown()
        return Pool(self._store, ticket_id[:POOL_LENGTH])

    async def _current(self, pool: Pool, player: str, ticket_id: str) -> tuple[Ticket, bool]:
        """The ticket once its match has been taken as far as it can, and whether its room is ready."""
        ticket, ready_room = await pool.tickets.get(player), None
        if ticket is not None and ticket.id == ticket_id and ticket.room:
            ready_room = ticket.room if await self._claims.advance(pool, ticket.room) else None
            ticket = await pool.tickets.get(player)
        if ticket is None or ticket.id != ticket_id or ticket.lapses_at <= self._store.now():
            raise _unknown()
        return ticket, ticket.room == ready_room

    async def _renew(self, pool: Pool, ticket: Ticket) -> None:
        if ticket.lapses_at < (now := self._store.now()) + LAPSE_MS:
            await self._sweeper.note(pool)
            await pool.tickets.update(
                ticket.player,
                lambda old: replace(old, lapses_at=lapse_time(now)) if old and old.id == ticket.id else old,
            )

    async def _count(self, terms: Terms) -> int:
        waiting = await Pool(self._store, terms.pool).tickets.first(MOST_COUNTED, WAITING)
        return sum(found.value.lapses_at > self._store.now() for found in waiting)
