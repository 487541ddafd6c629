"""Making a room, and taking a seat in it."""

from contextlib import suppress

import msgspec
from msgspec.structs import replace

from kibitz_engines import BadOptions, Refusal
from kibitz_protocol.messages import ClientInfo
from kibitz_protocol.requests import NewRoom, NewSeat
from kibitz_protocol.views import Json
from kibitz_server.access import tokens
from kibitz_server.access.allowance import CELL_SECONDS, ENTRY_BYTES
from kibitz_server.access.limits import SEAT_COST
from kibitz_server.access.names import clean_name, distinct_name, tidy_name
from kibitz_server.context import Context
from kibitz_server.games.rules import Rules
from kibitz_server.hooks import User
from kibitz_server.players import accounts, attempts
from kibitz_server.players.accounts import Identity
from kibitz_server.records import codes
from kibitz_server.rooms.audience_settings import check_audience
from kibitz_server.rooms.commands import (
    ONLY_WATCHES,
    Audience,
    Create,
    Join,
    Member,
    Plan,
    Profile,
    Sit,
)
from kibitz_server.rooms.modes import ModeRules
from kibitz_server.rooms.seats import FIRST_SEAT
from kibitz_server.services.appending import append_unopened
from kibitz_server.services.chat import check_chat_allowed
from kibitz_server.services.moves import Mover
from kibitz_server.services.planning import Planner, checked_mode
from kibitz_server.services.puzzles import Puzzles
from kibitz_server.services.registry import OpenRoom, Registry
from kibitz_server.services.removal import Removal
from kibitz_server.stores.errors import RoomGone, StoreError

MAKING_MS = 2_000
"""If an attempt's room is not made after this long, the request that reserved it has died, and another may make it."""


class Rooms:
    """The caller has decided that the person may do this. An `address` pays for slow work, and may be None."""

    def __init__(
        self, context: Context, registry: Registry, planner: Planner, puzzles: Puzzles, removal: Removal
    ) -> None:
        self._store, self._settings, self._games = context.store, context.settings, context.games
        self._ids, self._limits, self._tasks = context.ids, context.limits, context.tasks
        self._registry, self._planner, self._puzzles = registry, planner, puzzles
        self._bans, self._removal = context.bans, removal
        self._joining: dict[str, tuple[str, str]] = {}
        """The room and the name of each `Join` that is on its way to the store, by its sender."""

    async def profile_of(self, room_id: str, address: str | None = None) -> Profile:
        """Whatever is asked of a room begins here, so this is where an address pays for opening it."""
        if not self._registry.has(room_id) and (allowance := self._limits.of(address)):
            async with allowance.opening():
                if not self._registry.has(room_id):
                    room = await self._registry.open_or_unplayed(room_id)
                    allowance.work.charge(room.cells * CELL_SECONDS)
                    return room.profile
        return (await self._registry.open_or_unplayed(room_id)).profile

    def check_mode(self, asked: NewRoom) -> None:
        """So that a request which cannot work is refused before the site is asked, or the address charged."""
        self._audience_of(asked, checked_mode(self._games.named(asked.game), asked.mode))

    async def create(
        self, asked: NewRoom, user: User | None = None, address: str | None = None, player: Identity | None = None
    ) -> Json:
        rules = self._games.named(asked.game)
        mode = checked_mode(rules, asked.mode)
        token, host = self._new_member(asked, user, player)
        plan = await self._plan(rules, mode, asked, address)
        code = await codes.unused(self._store, self._ids) if mode.takes_guests or mode.takes_votes else None
        profile = Profile(self._ids.id(), asked.game, mode.name, asked.public, asked.tick_ms, self._ids.id(), code)
        profile.fair, profile.audience = asked.fair and mode.takes_guests, self._audience_of(asked, mode)
        if host.player is not None and plan.shared:
            slot = attempts.slot_of(host.player, asked.game, plan)
            profile = await self._open_attempt(Create(profile, host, plan), slot, resume=asked.resume)
        else:
            await self._open_new(Create(profile, host, plan))
        if code is not None and (allowance := self._limits.of(address)):
            allowance.code_was_good(code)
        created = {"room": profile.id, "seat": FIRST_SEAT, "token": token, "invite": profile.invite}
        return created | {name: value for name, value in (("code", code), ("unranked", plan.unranked)) if value}

    async def _open_new(self, create: Create) -> None:
        profile = create.profile
        # The journal comes before any row. If this process dies halfway, the room expires and takes its rows along.
        await append_unopened(self._store, profile.id, create, creates=True)
        try:
            if profile.code is not None:
                await codes.reserve(self._store, profile.code, profile.id)
            if profile.public or create.host.player is not None:
                await (await self._registry.open(profile.id)).settler.settle()
        except (StoreError, Refusal):
            # The room of a daily or a challenge stays, as its player's one attempt names it and their retry resumes it.
            if not create.plan.shared:
                self._tasks.spawn(self._removal.delete(profile.id))
            raise

    async def _open_attempt(self, create: Create, slot: attempts.Slot, *, resume: bool) -> Profile:
        """Makes the room of a player's one ranked attempt, or leads back to it, or else makes an unranked one."""
        attempt = await attempts.reserve(self._store, slot, new_id := create.profile.id)
        if attempt.room == new_id:
            await self._check_is_kept(create.host)
            await self._open_new(create)
            await attempts.begin(self._store, slot)
            return create.profile
        was_cut_short = attempt.status == attempts.UNMADE and (
            resume or attempt.reserved_at + MAKING_MS < self._store.now()
        )
        if was_cut_short:  # Making a room twice changes nothing.
            await self._open_new(replace(create, profile=replace(create.profile, id=attempt.room)))
            await attempts.begin(self._store, slot)
        if was_cut_short or resume:
            with suppress(RoomGone):
                opened = await self._registry.open_fresh(attempt.room)
                if opened.room.round.number == 1:
                    await opened.replica.ask(Join(self._ids.id(), create.host, 1, invited=False))
                    return opened.room.profile
        create.plan.unranked, create.plan.category, create.plan.room_format = True, None, 2
        await self._open_new(create)
        return create.profile

    async def _check_is_kept(self, member: Member) -> None:
        """Refuses a site's user who was forgotten during this request.

        Their spent attempts have been copied to their next player, perhaps without this one, which would then be free.
        """
        if member.user is not None and await accounts.find(self._store, member.player or "") is None:
            raise accounts.unknown_player()

    async def join(
        self,
        room_id: str,
        asked: NewSeat,
        user: User | None = None,
        address: str | None = None,
        player: Identity | None = None,
    ) -> Json:
        opened, settings = await self._registry.open_fresh(room_id), self._settings
        room, (token, member) = opened.room, self._new_member(asked, user, player)
        cells = room.round.plan.cells if room.mode.board_each else 0
        most = min(settings.max_seats, settings.max_cells // cells) if cells else settings.max_seats
        join = Join(self._ids.id(), member, most, invited=tokens.matches(asked.invite, room.profile.invite))
        # Applying the entry checks this too. Checking first keeps a stranger's refused joins out of the journal.
        room.check_join(join)
        if allowance := self._limits.of(address):
            allowance.spend_on_boards(cells if room.round.phase != "waiting" else 0)
        on_their_way = [name for other_room, name in self._joining.values() if other_room == room_id]
        member.name = distinct_name(
            member.name, [*room.seats.names().values(), *on_their_way], settings.max_name_length
        )
        self._joining[join.sender] = room_id, member.name
        try:
            seat = (await opened.replica.ask(join)).seat
        finally:
            del self._joining[join.sender]
        if member.player is not None:
            with suppress(StoreError):  # Settling the room does this too, a few seconds later.
                await opened.settler.list_for({member.player: seat})
        return {"seat": seat, "token": token}

    async def sit(
        self, room_id: str, token: str, client: ClientInfo | None, user: User | None, address: str
    ) -> tuple[OpenRoom, Mover]:
        """Gives a connection the seat that a token opens. A wrong token reaches no journal."""
        sit, opened = Sit(self._ids.id(), tokens.hashed(token), client), await self._registry.open(room_id)
        try:
            seat_id = opened.room.seats.with_token(sit.token_hash)
        except Refusal:
            opened = await self._registry.open_fresh(room_id)  # Another process may have made the seat just now.
            seat_id = opened.room.seats.with_token(sit.token_hash)
        if user is not None and opened.room.seats.named(seat_id).user not in (None, user.id):
            raise Refusal("not_allowed", "This seat belongs to another user.")
        bucket, allowance = (
            opened.seat_buckets.setdefault(seat_id, self._limits.message_bucket()),
            self._limits.of(address),
        )
        if bucket is not None and allowance is not None:
            bucket.spend(SEAT_COST)
            allowance.storage.spend(ENTRY_BYTES)
        await opened.settler.keep_journal_short()
        return opened, Mover((await opened.replica.ask(sit)).seat, sit.sender, address, bucket)

    async def is_hosts_token(self, room_id: str, token: str) -> bool:
        room = await self._registry.open_or_unplayed(room_id, fresh=True)
        return bool(room.host) and tokens.hashed(token) in room.seats.named(room.host).token_hashes

    def _audience_of(self, asked: NewRoom, mode: ModeRules) -> Audience:
        audience = Audience(asked.chat, asked.slow_ms, asked.delay_ms, asked.analysis, asked.vote_ms)
        check_audience(audience, mode)
        check_chat_allowed(asked.chat, self._settings)
        self._games.named(asked.game).check_analysis(asked.analysis)
        return ONLY_WATCHES if audience == ONLY_WATCHES else audience

    def _new_member(self, asked: NewRoom | NewSeat, user: User | None, player: Identity | None) -> tuple[str, Member]:
        self._bans.check(player.id if player else None, user.id if user else None)
        token, longest = self._ids.token(), self._settings.max_name_length
        name = clean_name(asked.name, longest) if user is None else tidy_name(user.name, longest)
        member = Member(tokens.hashed(token), name, user.id if user else None, asked.bot)
        if player is not None and not asked.bot:
            member.name, member.player = name or player.account.name, player.id
        return token, member

    async def _plan(self, rules: Rules, mode: ModeRules, asked: NewRoom, address: str | None) -> Plan:
        if not asked.daily and asked.challenge is None:
            return await self._planner.plan(rules, asked.options or {}, mode, address)
        if asked.options or not mode.ranked or (asked.daily and asked.challenge is not None):
            raise BadOptions("`daily` and `challenge` each make a solo room, with no `options` and not the other.")
        puzzles, challenge = self._puzzles, asked.challenge
        plan = await (puzzles.daily_plan(rules) if challenge is None else puzzles.challenge_plan(rules, challenge))
        if allowance := self._limits.of(address):
            allowance.spend_on_boards(plan.cells)
            allowance.storage.spend(len(msgspec.json.encode(plan)))
        return plan
