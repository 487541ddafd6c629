"""Players, their own things, and the ladders."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from kibitz_engines import Refusal
from kibitz_protocol.requests import NewPlayer, PlayerChanges
from kibitz_server.http.exchange import Exchange, answer, cursor_of
from kibitz_server.players.accounts import Identity
from kibitz_server.services.forgetting import Forgetting
from kibitz_server.services.players import Players


class PlayerRoutes:
    def __init__(self, exchange: Exchange, players: Players, forgetting: Forgetting) -> None:
        self._exchange, self._players, self._forgetting = exchange, players, forgetting
        self.routes = [
            Route("/api/players", self.create_player, methods=["POST"]),
            Route("/api/players/{player}", self.show_player),
            Route("/api/me", self.show_me),
            Route("/api/me", self.change_me, methods=["PATCH"]),
            Route("/api/me", self.forget_me, methods=["DELETE"]),
            Route("/api/me/rooms", self.list_my_rooms),
            Route("/api/me/links", self.create_link, methods=["POST"]),
            Route("/api/me/keys", self.sign_out_others, methods=["DELETE"]),
            Route("/api/ratings/{game}", self.show_ladder),
        ]

    async def create_player(self, request: Request) -> Response:
        asked = await self._exchange.body_of(request, NewPlayer, b"{}")
        user = await self._exchange.admit_to_game(request, "play", None)
        address = self._exchange.charge_creation(request)
        if user is None:
            return answer(await self._players.create(asked, address), 201)
        if asked.link is not None:
            raise Refusal("not_allowed", "You are logged in to the site, which says who you are.")
        return answer({"player": (await self._players.of_user(user)).id}, 201)

    async def show_player(self, request: Request) -> Response:
        await self._exchange.admit_to_game(request, "watch", None)
        async with self._exchange.turn_to_fetch(request):
            profile = await self._players.profile(request.path_params["player"])
            self._exchange.charge_rows(request, sum(1 + len(each["rivals"]) for each in profile["rounds"]))
            return answer(profile)

    async def show_me(self, request: Request) -> Response:
        return await self._describe(request, await self._exchange.admit_player(request))

    async def change_me(self, request: Request) -> Response:
        asked = await self._exchange.body_of(request, PlayerChanges)
        player = await self._exchange.admit_player(request)
        return await self._describe(
            request, await self._players.change(player, asked, self._exchange.charge_creation(request))
        )

    async def forget_me(self, request: Request) -> Response:
        await self._forgetting.forget(await self._exchange.admit_player(request))
        return Response(status_code=204)

    async def list_my_rooms(self, request: Request) -> Response:
        cursor = cursor_of(request)
        return answer(await self._players.rooms_of(await self._exchange.admit_player(request), cursor))

    async def create_link(self, request: Request) -> Response:
        player = await self._exchange.admit_player(request)
        return answer(await self._players.link(player, self._exchange.charge_creation(request)), 201)

    async def sign_out_others(self, request: Request) -> Response:
        await self._players.sign_out_others(await self._exchange.admit_player(request))
        return Response(status_code=204)

    async def show_ladder(self, request: Request) -> Response:
        await self._exchange.admit_to_game(request, "watch", game := request.path_params["game"])
        async with self._exchange.turn_to_fetch(request):
            rows = await self._players.ladder(game)
            self._exchange.charge_rows(request, 2 * len(rows))
            return answer({"rows": rows})

    async def _describe(self, request: Request, player: Identity) -> Response:
        async with self._exchange.turn_to_fetch(request):
            described = await self._players.describe(player)
            self._exchange.charge_rows(request, sum(each["played"] for each in described["dailies"].values()) // 4)
            return answer(described)
