"""Tickets for a match."""

import asyncio
from contextlib import suppress

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from kibitz_engines import Refusal
from kibitz_protocol.requests import NewTicket
from kibitz_server.http.exchange import Exchange, answer
from kibitz_server.services.matching.tickets import Tickets


class TicketRoutes:
    def __init__(self, exchange: Exchange, tickets: Tickets) -> None:
        self._exchange, self._tickets = exchange, tickets
        self.routes = [
            Route("/api/tickets", self.create_ticket, methods=["POST"]),
            Route("/api/tickets/{ticket}", self.poll_ticket),
            Route("/api/tickets/{ticket}", self.cancel_ticket, methods=["DELETE"]),
            Route("/api/waiting", self.count_waiting),
        ]

    async def create_ticket(self, request: Request) -> Response:
        asked = await self._exchange.body_of(request, NewTicket)
        player = await self._exchange.admit_player(request, "create", asked.game)
        return answer(
            {"ticket": await self._tickets.create(player, asked, self._exchange.charge_creation(request))}, 201
        )

    async def poll_ticket(self, request: Request) -> Response:
        with self._exchange.waiting(request):
            player = await self._exchange.admit_player(request)
            hung_up = asyncio.create_task(_hanging_up(request))
            try:
                return answer(await self._tickets.poll(player, request.path_params["ticket"], hung_up))
            finally:
                hung_up.cancel()

    async def cancel_ticket(self, request: Request) -> Response:
        if (decline := request.query_params.get("decline", "false")) not in ("true", "false"):
            raise Refusal("bad_message", "`decline` must be true or false.")
        player = await self._exchange.admit_player(request)
        await self._tickets.cancel(player, request.path_params["ticket"], decline=decline == "true")
        return Response(status_code=204)

    async def count_waiting(self, request: Request) -> Response:
        await self._exchange.admit_to_game(request, "watch", None)
        return answer({"waiting": await self._tickets.waiting()})


async def _hanging_up(request: Request) -> None:
    """Ends once the client has gone, or has sent more than it may."""
    with suppress(Refusal):
        while (await request.receive())["type"] != "http.disconnect":
            pass
