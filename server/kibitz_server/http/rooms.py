"""Making, joining, reading and deleting rooms."""

import re

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from kibitz_engines import Refusal
from kibitz_protocol.requests import LAST_ROUND, NewRoom, NewSeat
from kibitz_server.access.limits import address_of
from kibitz_server.http.exchange import Exchange, answer, cursor_of, token_of
from kibitz_server.rooms.change import MAIN
from kibitz_server.services.removal import Removal
from kibitz_server.services.reviews import Reviews
from kibitz_server.services.rooms import Rooms
from kibitz_server.services.watching import Watching


class RoomRoutes:
    def __init__(
        self, exchange: Exchange, rooms: Rooms, removal: Removal, watching: Watching, reviews: Reviews
    ) -> None:
        self._exchange, self._rooms, self._removal = exchange, rooms, removal
        self._watching, self._reviews = watching, reviews
        self.routes = [
            Route("/api/rooms", self.create_room, methods=["POST"]),
            Route("/api/rooms", self.list_rooms),
            Route("/api/rooms/{room}", self.show_room),
            Route("/api/rooms/{room}", self.delete_room, methods=["DELETE"]),
            Route("/api/rooms/{room}/seats", self.take_seat, methods=["POST"]),
            Route("/api/rooms/{room}/replay", self.show_replay),
            Route("/api/rooms/{room}/review", self.show_review),
        ]

    async def create_room(self, request: Request) -> Response:
        asked = await self._exchange.body_of(request, NewRoom)
        self._rooms.check_mode(asked)
        user = await self._exchange.admit_to_game(request, "create", asked.game)
        address = self._exchange.charge_creation(request)
        return answer(
            await self._rooms.create(asked, user, address, await self._exchange.player_of(request, user)), 201
        )

    async def take_seat(self, request: Request) -> Response:
        asked = await self._exchange.body_of(request, NewSeat, b"{}")
        address = self._exchange.charge_creation(request)
        room_id, user = await self._exchange.admit_to_room(request, "join")
        player = await self._exchange.player_of(request, user)
        return answer(await self._rooms.join(room_id, asked, user, address, player), 201)

    async def show_room(self, request: Request) -> Response:
        room_id, _ = await self._exchange.admit_to_room(request, "watch")
        async with self._exchange.turn_to_fetch(request):
            return answer(await self._watching.snapshot(room_id))

    async def delete_room(self, request: Request) -> Response:
        room_id, _ = await self._exchange.admit_to_room(request, "play")
        if not await self._rooms.is_hosts_token(room_id, token_of(request)):
            raise Refusal("not_allowed", "Deleting a room takes the host's token, in `Authorization: Bearer`.")
        await self._removal.delete(room_id, by_host=True)
        return Response(status_code=204)

    async def show_replay(self, request: Request) -> Response:
        number = _round_of(request)
        room_id, _ = await self._exchange.admit_to_room(request, "watch")
        async with self._exchange.turn_to_fetch(request):
            return answer(await self._watching.replay(room_id, number, address_of(request.scope)))

    async def show_review(self, request: Request) -> Response:
        number, board = _round_of(request), request.query_params.get("board") or MAIN
        room_id, _ = await self._exchange.admit_to_room(request, "watch")
        async with self._exchange.turn_to_fetch(request):
            return answer(await self._reviews.of(room_id, number, board, address_of(request.scope)))

    async def list_rooms(self, request: Request) -> Response:
        game, cursor = request.query_params.get("game") or None, cursor_of(request)
        await self._exchange.admit_to_game(request, "watch", game)
        return answer(await self._watching.lobby(game, cursor))


def _round_of(request: Request) -> int | None:
    asked = request.query_params.get("round")
    if asked and not (re.fullmatch(r"[0-9]{1,16}", asked) and int(asked) <= LAST_ROUND):
        raise Refusal("bad_message", f"`round` must be a whole number, up to {LAST_ROUND}.")
    return int(asked) if asked else None
