"""Join codes, results, challenges and leaderboards."""

import io
from datetime import date

import segno
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from kibitz_engines import Refusal
from kibitz_protocol.requests import JoinCode, NewChallenge, QrCode
from kibitz_server.access.gate import Gate
from kibitz_server.access.limits import address_of
from kibitz_server.http.exchange import HEADERS, Exchange, answer
from kibitz_server.records.results import as_csv
from kibitz_server.services.assembly import Services

LONGEST_QR_BYTES = 300


class EventRoutes:
    def __init__(self, exchange: Exchange, gate: Gate, services: Services) -> None:
        self._exchange, self._gate, self._players = exchange, gate, services.players
        self._rooms, self._watching, self._puzzles = services.rooms, services.watching, services.puzzles
        self._join_codes = services.join_codes
        self.routes = [
            Route("/api/codes", self.look_up_code, methods=["POST"]),
            Route("/api/qr", self.draw_qr_code, methods=["POST"]),
            Route("/api/rooms/{room}/results", self.show_results),
            Route("/api/challenges", self.create_challenge, methods=["POST"]),
            Route("/api/challenges/{challenge}", self.show_challenge),
            Route("/api/leaderboards/{game}", self.show_leaderboard),
        ]

    async def look_up_code(self, request: Request) -> Response:
        asked = await self._exchange.body_of(request, JoinCode)
        profile, way_in = await self._join_codes.find(asked.code, address_of(request.scope))
        await self._gate.admit(request, "join", room=profile.id, game=profile.game)
        return answer({"room": profile.id, **way_in})

    async def draw_qr_code(self, request: Request) -> Response:
        text = (await self._exchange.body_of(request, QrCode)).text
        if len(text.encode()) > LONGEST_QR_BYTES:
            raise Refusal("too_large", f"`text` may have at most {LONGEST_QR_BYTES} bytes.")
        self._exchange.charge_creation(request)
        return Response(_qr_svg(text), headers=HEADERS, media_type="image/svg+xml")

    async def show_results(self, request: Request) -> Response:
        wanted = request.query_params.get("format", "json").lower()
        if wanted not in ("json", "csv"):
            raise Refusal("bad_message", "`format` must be json or csv.")
        room_id, _ = await self._exchange.admit_to_room(request, "watch")
        game = (await self._rooms.profile_of(room_id)).game
        async with self._exchange.turn_to_fetch(request):
            rows = await self._watching.results(room_id)
            self._exchange.charge_rows(request, len(rows))
            if wanted == "json":
                return answer({"results": rows})
            download = {"Content-Disposition": f'attachment; filename="{game}-results.csv"'}
            return Response(as_csv(rows), headers={**HEADERS, **download}, media_type="text/csv")

    async def create_challenge(self, request: Request) -> Response:
        asked = await self._exchange.body_of(request, NewChallenge)
        await self._exchange.admit_to_game(request, "create", asked.game)
        address = self._exchange.charge_creation(request)
        return answer(
            {"challenge": await self._puzzles.create_challenge(asked.game, asked.options or {}, address)}, 201
        )

    async def show_challenge(self, request: Request) -> Response:
        challenge = request.path_params["challenge"]
        game = (await self._puzzles.find_challenge(challenge)).game
        player = await self._exchange.player_of(request, await self._gate.admit(request, "watch", game=game))
        own = player and await self._players.attempt_at(player, challenge)
        async with self._exchange.turn_to_fetch(request):
            rows = await self._watching.attempts(challenge)
            self._exchange.charge_rows(request, len(rows))
            return answer({"game": game, "results": rows, **({"own": own} if own else {})})

    async def show_leaderboard(self, request: Request) -> Response:
        game, query = request.path_params["game"], request.query_params
        try:
            day = str(date.fromisoformat(query["day"])) if query.get("day") else None
        except ValueError:
            raise Refusal("bad_message", "`day` must be a date as YYYY-MM-DD.") from None
        await self._exchange.admit_to_game(request, "watch", game)
        async with self._exchange.turn_to_fetch(request):
            page = await self._watching.leaderboard(game, query.get("category"), day)
            self._exchange.charge_rows(request, len(page["rows"]) + len(page["categories"]))
            return answer(page)


def _qr_svg(text: str) -> bytes:
    svg = io.BytesIO()
    # Any mask scans, and trying all eight for the best would take eight times as long.
    segno.make_qr(text, error="m", mask=2).save(svg, kind="svg", omitsize=True, light="white", xmldecl=False)
    return svg.getvalue()
