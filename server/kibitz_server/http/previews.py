"""Lets a form show what a game makes of its options, before there is a room."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from kibitz_protocol.requests import Preview
from kibitz_server.http.exchange import Exchange, answer
from kibitz_server.services.planning import Planner


class PreviewRoutes:
    def __init__(self, exchange: Exchange, planner: Planner) -> None:
        self._exchange, self._planner = exchange, planner
        self.routes = [Route("/api/games/{game}/preview", self.preview_options, methods=["POST"])]

    async def preview_options(self, request: Request) -> Response:
        game, asked = request.path_params["game"], await self._exchange.body_of(request, Preview)
        await self._exchange.admit_to_game(request, "create", game)
        address = self._exchange.charge_creation(request)
        return answer(await self._planner.preview(game, asked.options or {}, address))
