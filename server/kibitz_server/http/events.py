"""Join codes, results, challenges and leaderboards."""

import io
from datetime import date

import segno
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from kibitz_engines import Refusal
from kibitz_protocol.requests import JoinCode, NewChallenge, QrCode
from kibitz_server.access.limits import address_of
from kibitz_server.http.exchange import HEADERS, answer, body_of, context_of, registry_of
from kibitz_server.http.rooms import opened_room
from kibitz_server.records import codes, leaderboards, results
from kibitz_server.services import puzzles

LONGEST_QR_BYTES = 300


async def look_up_code(request: Request) -> Response:
    context, address = context_of(request), address_of(request.scope)
    code = codes.cleaned((await body_of(request, JoinCode)).code)
    context.limits.try_code(address, code)
    if (room_id := await codes.room_of(context.store, code)) is None:
        raise Refusal("unknown_code", "No room has that code.")
    context.limits.code_was_good(address, code)
    profile = (await registry_of(request).open(room_id)).room.profile
    await context.gate.admit(request, "join", room=room_id, game=profile.game)
    return answer({"room": room_id, "invite": profile.invite})


async def draw_qr_code(request: Request) -> Response:
    text = (await body_of(request, QrCode)).text
    if len(text.encode()) > LONGEST_QR_BYTES:
        raise Refusal("too_large", f"`text` may have at most {LONGEST_QR_BYTES} bytes.")
    context, address = context_of(request), address_of(request.scope)
    context.limits.create(address)
    return Response(_qr_svg(text), headers=HEADERS, media_type="image/svg+xml")


async def show_results(request: Request) -> Response:
    wanted = request.query_params.get("format", "json").lower()
    if wanted not in ("json", "csv"):
        raise Refusal("bad_message", "`format` must be json or csv.")
    live, _ = await opened_room(request, "watch")
    if live.room.state.finished_seq > live.journal.archived_seq:
        await live.settling.run()
    rows = await results.of(live.context.store, live.room)
    if wanted == "json":
        return answer({"results": rows})
    download = {"Content-Disposition": f'attachment; filename="{live.room.profile.game}-results.csv"'}
    return Response(results.as_csv(rows), headers={**HEADERS, **download}, media_type="text/csv")


async def create_challenge(request: Request) -> Response:
    context, asked = context_of(request), await body_of(request, NewChallenge)
    rules = context.rules_of(asked.game)
    await context.gate.admit(request, "create", game=asked.game)
    context.limits.create(address_of(request.scope))
    return answer(
        {"challenge": await puzzles.create_challenge(context, rules, asked.options or {}, address_of(request.scope))},
        201,
    )


async def show_challenge(request: Request) -> Response:
    context, challenge = context_of(request), request.path_params["challenge"]
    game = (await puzzles.find_challenge(context, challenge)).game
    await context.gate.admit(request, "watch", game=game)
    return answer({"game": game, "results": await leaderboards.attempts(context.store, challenge)})


async def show_leaderboard(request: Request) -> Response:
    context, game, query = context_of(request), request.path_params["game"], request.query_params
    context.rules_of(game)
    try:
        day = str(date.fromisoformat(query["day"])) if query.get("day") else None
    except ValueError:
        raise Refusal("bad_message", "`day` must be a date as YYYY-MM-DD.") from None
    await context.gate.admit(request, "watch", game=game)
    return answer(await leaderboards.page(context.store, game, query.get("category"), day))


def _qr_svg(text: str) -> bytes:
    svg = io.BytesIO()
    # Any mask scans, and trying all eight for the best would take eight times as long.
    segno.make_qr(text, error="m", mask=2).save(svg, kind="svg", omitsize=True, light="white", xmldecl=False)
    return svg.getvalue()


ROUTES = [
    Route("/api/codes", look_up_code, methods=["POST"]),
    Route("/api/qr", draw_qr_code, methods=["POST"]),
    Route("/api/rooms/{room}/results", show_results),
    Route("/api/challenges", create_challenge, methods=["POST"]),
    Route("/api/challenges/{challenge}", show_challenge),
    Route("/api/leaderboards/{game}", show_leaderboard),
]
