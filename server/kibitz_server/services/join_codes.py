"""Finds the room or the seat that a short code leads to. A wrong code is charged to the address that tried it."""

from kibitz_engines import Refusal
from kibitz_protocol.views import Json
from kibitz_server.access import tokens
from kibitz_server.context import Context
from kibitz_server.records import codes, seat_codes
from kibitz_server.rooms.commands import Profile
from kibitz_server.services.registry import Registry
from kibitz_server.services.rooms import Rooms


class JoinCodes:
    def __init__(self, context: Context, registry: Registry, rooms: Rooms) -> None:
        self._store, self._limits, self._registry, self._rooms = context.store, context.limits, registry, rooms

    async def find(self, typed: str, address: str) -> tuple[Profile, Json]:
        """The room, and the way in: its invite for its own code, or a seat and its token for that seat's."""
        code = codes.cleaned(typed)
        if allowance := self._limits.of(address):
            allowance.try_code(code)
        found = await (
            self._by_seat_code(code) if len(code) == seat_codes.LENGTH else self._by_room_code(code, address)
        )
        if found is None:
            raise Refusal("unknown_code", "No room has that code.")
        if allowance:
            allowance.code_was_good(code)
        return found

    async def _by_room_code(self, code: str, address: str) -> tuple[Profile, Json] | None:
        if (room_id := await codes.room_of(self._store, code)) is None:
            return None
        profile = await self._rooms.profile_of(room_id, address)
        return profile, {"invite": profile.invite}

    async def _by_seat_code(self, code: str) -> tuple[Profile, Json] | None:
        if (redeemed := await seat_codes.redeem(self._store, code)) is None:
            return None
        room_id, token = redeemed
        room = (await self._registry.open_fresh(room_id)).room
        try:
            return room.profile, {"seat": room.seats.with_token(tokens.hashed(token)), "token": token}
        except Refusal:
            return None  # The seat has been removed, or given a newer code.
