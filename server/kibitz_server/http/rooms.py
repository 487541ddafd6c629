"""Making, joining, reading and deleting rooms."""

import re

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from kibitz_engines import BadOptions, Mode, Refusal
from kibitz_protocol.requests import NewRoom, NewSeat
from kibitz_server.access import tokens
from kibitz_server.access.decoding import clean_name, tidy_name
from kibitz_server.access.limits import address_of
from kibitz_server.context import Context
from kibitz_server.games.catalogue import Rules
from kibitz_server.hooks import Doing, User
from kibitz_server.http.exchange import answer, body_of, context_of, large_answer, registry_of
from kibitz_server.records import codes, lobby
from kibitz_server.replicas.archive import replay_of
from kibitz_server.replicas.replica import LiveRoom
from kibitz_server.rooms.commands import Create, Delete, Join, Member, Plan, Profile
from kibitz_server.rooms.seats import HOST
from kibitz_server.services import puzzles
from kibitz_server.services.planning import checked_mode, make_plan


async def opened_room(request: Request, action: Doing) -> tuple[LiveRoom, User | None]:
    """The room that the path names, up to date, if the visitor may do this there."""
    live = await registry_of(request).open(request.path_params["room"])
    user = await live.context.gate.admit(request, action, room=live.id, game=live.room.profile.game)
    await live.refresh()
    return live, user


async def create_room(request: Request) -> Response:
    context, address = context_of(request), address_of(request.scope)
    asked = await body_of(request, NewRoom)
    rules = context.rules_of(asked.game)
    mode = checked_mode(rules, asked.mode)
    user = await context.gate.admit(request, "create", game=asked.game)
    context.limits.create(address)
    token, host = _new_member(context, asked, user)
    plan = await _plan(context, rules, mode, asked, address)
    profile = Profile(context.ids.id(), asked.game, mode, asked.public, asked.tick_ms, invite=context.ids.id())
    created = {"room": profile.id, "seat": HOST, "token": token, "invite": profile.invite}
    if mode != "solo":
        profile.code = created["code"] = await codes.reserve(context.store, context.ids, profile.id)
        context.limits.code_was_good(address, profile.code)
    await registry_of(request).create(Create(profile, host, plan))
    return answer(created, 201)


async def take_seat(request: Request) -> Response:
    context = context_of(request)
    asked = await body_of(request, NewSeat)
    context.limits.create(address_of(request.scope))
    live, user = await opened_room(request, "join")
    room, settings = live.room, context.settings
    token, member = _new_member(context, asked, user)
    cells = room.round.state.plan.cells if room.profile.mode == "race" else 0
    most = min(settings.max_seats, settings.max_cells // cells) if cells else settings.max_seats
    join = Join(context.ids.id(), member, most, invited=tokens.matches(asked.invite, room.profile.invite))
    room.check_join(join)  # So that a stranger cannot fill the journal. Applying the entry checks again.
    return answer({"seat": await live.ask(join), "token": token}, 201)


async def show_room(request: Request) -> Response:
    live, _ = await opened_room(request, "watch")
    return large_answer(request, b"".join(live.audience.snapshots.of(live.room, None, live.context.store.now())))


async def delete_room(request: Request) -> Response:
    live, _ = await opened_room(request, "play")
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or tokens.hashed(token.strip()) not in live.room.seats.by_id[HOST].token_hashes:
        raise Refusal("not_allowed", "Deleting a room takes the host's token, in `Authorization: Bearer`.")
    await live.append(Delete())
    await live.settling.run()
    return Response(status_code=204)


async def show_replay(request: Request) -> Response:
    asked = request.query_params.get("round")
    if asked and not re.fullmatch(r"[0-9]{1,9}", asked):
        raise Refusal("bad_message", "`round` must be a whole number.")
    live, _ = await opened_room(request, "watch")
    number = int(asked) if asked else live.room.round.state.number
    return large_answer(request, await replay_of(live.context, live.room, number, address_of(request.scope)))


async def list_rooms(request: Request) -> Response:
    context, game = context_of(request), request.query_params.get("game") or None
    if game is not None:
        context.rules_of(game)
    cursor = request.query_params.get("cursor", "")
    if not re.fullmatch(r"([0-9]{1,64}\.[0-9a-f]{1,64})?", cursor):
        raise Refusal("bad_message", "`cursor` must come from an earlier page.")
    await context.gate.admit(request, "watch", game=game)
    page = await lobby.page(context.store, game, cursor)
    return answer({**page, "rooms": [room for room in page["rooms"] if room["game"] in context.games]})


def _new_member(context: Context, asked: NewRoom | NewSeat, user: User | None) -> tuple[str, Member]:
    token, longest = context.ids.token(), context.settings.max_name_length
    name = clean_name(asked.name, longest) if user is None else tidy_name(user.name, longest)
    return token, Member(tokens.hashed(token), name, user.id if user else None, asked.bot)


async def _plan(context: Context, rules: Rules, mode: Mode, asked: NewRoom, address: str) -> Plan:
    if not asked.daily and asked.challenge is None:
        return await make_plan(context, rules, asked.options or {}, mode, address)
    if asked.options or mode != "solo" or (asked.daily and asked.challenge is not None):
        raise BadOptions("`daily` and `challenge` each make a solo room, with no `options` and not the other.")
    if asked.challenge is not None:
        return await puzzles.challenge_plan(context, rules, asked.challenge)
    return await puzzles.daily_plan(context, rules)


ROUTES = [
    Route("/api/rooms", create_room, methods=["POST"]),
    Route("/api/rooms", list_rooms),
    Route("/api/rooms/{room}", show_room),
    Route("/api/rooms/{room}", delete_room, methods=["DELETE"]),
    Route("/api/rooms/{room}/seats", take_seat, methods=["POST"]),
    Route("/api/rooms/{room}/replay", show_replay),
]
