"""The OpenAPI and AsyncAPI documents are valid, and are true of what the server really does."""

import copy
import json
import subprocess
from functools import partial

import pytest
from jsonschema import Draft202012Validator, ValidationError
from openapi_spec_validator import OpenAPIV31SpecValidator

from kibitz_server import Settings, create_app
from kibitz_testing.table import serving
from support.audience import say, taking_analysis, taking_part
from support.players import Person, match_of
from support.processes import ROOT, TESTS, require
from support.wire import RESTART, START, create, get, guess, join, playing, request, watching

OPEN_TO_GAMES = ("Cell", "LogLine")


def check(document, schema, value):
    """Stricter than the document, which lets a later server add fields: this one may send none that it lacks."""
    closed = {
        name: kind if name in OPEN_TO_GAMES else {**kind, "additionalProperties": False}
        for name, kind in document["components"]["schemas"].items()
    }
    Draft202012Validator({**schema, "components": {"schemas": closed}}).validate(value)


async def test_the_openapi_document_is_valid(one_server):
    document = await get(one_server.url, "/openapi.json")
    assert list(OpenAPIV31SpecValidator(document).iter_errors()) == []
    del document["info"]["version"]
    assert list(OpenAPIV31SpecValidator(document).iter_errors())


async def test_the_asyncapi_document_is_valid_and_names_this_server(one_server):
    node = require("node", "apt install npm")
    if not (ROOT / "node_modules/@asyncapi/parser").exists():
        pytest.skip("@asyncapi/parser is not installed: npm install --no-package-lock")
    document = await get(one_server.url, "/asyncapi.json")
    broken = copy.deepcopy(document)
    broken["components"]["schemas"]["Tick"]["type"] = "clock"
    command = [node, TESTS / "support/check-asyncapi.js"]
    output = subprocess.run(command, input=json.dumps([document, broken]), capture_output=True, text=True, check=True)
    problems, problems_of_broken = json.loads(output.stdout)
    assert problems == [] != problems_of_broken
    assert "{protocol}://{host}{pathname}".format(**document["servers"]["kibitz"]) == one_server.ws_url


async def test_every_route_is_documented_and_every_answer_fits(tmp_path, midnight_far):
    app = create_app(Settings(store=str(tmp_path / "kibitz.db"), time_zone=midnight_far, admin_token="open sesame"))
    async with serving(app) as url:
        document, called = await get(url, "/openapi.json"), set()

        async def call(route, status=None, body=None, query=None, headers=None, **names):
            method, path = route.split()
            operation = document["paths"][path][method.lower()]
            assert {*names, *(query or ())} <= {parameter["name"] for parameter in operation["parameters"]}
            if body is not None:
                check(document, operation["requestBody"]["content"]["application/json"]["schema"], body)
            answer = await request(url, method, path.format(**names), json=body, params=query, headers=headers)
            called.add((path, method.lower()))
            assert answer.status_code == status if status else answer.is_success, answer.text
            promised = (
                document["components"]["responses"]["Failure"]
                if status
                else operation["responses"][str(answer.status_code)]
            )
            if not answer.content:
                return None
            media = answer.headers["content-type"].partition(";")[0]
            value = answer.json() if media == "application/json" else answer.text
            check(document, promised["content"][media]["schema"], value)
            return value

        await use_rooms(url, call)
        await use_puzzles(url, call)
        await use_players(url, call)
        await use_console(url, partial(call, headers={"Kibitz-Token": "open sesame"}))
        await call("GET /api/games/{game}/view.js", 404, game="wordle")
        await call("POST /api/games/{game}/preview", body={"options": {"words": "uno, dos"}}, game="wordle")
        for path in ("api/games", "api/server", "healthz", "readyz", "metrics", "openapi.json", "asyncapi.json"):
            await call(f"GET /{path}")
        routes = app._running.apps["http"].routes
    served = {(route.path, method.lower()) for route in routes for method in route.methods - {"HEAD"}}
    assert served == called == {(path, method) for path, methods in document["paths"].items() for method in methods}


async def use_rooms(url, call):
    made = await call(
        "POST /api/rooms", body={"game": "wordle", "mode": "race", "public": True, "options": {"answer": "apple"}}
    )
    room = made["room"]
    await call("POST /api/codes", body={"code": made["code"]})
    await call("POST /api/qr", body={"text": made["code"]})
    await call("POST /api/rooms/{room}/seats", body={"invite": made["invite"], "bot": True}, room=room)
    await call("POST /api/rooms/{room}/seats", 403, body={"invite": "wrong"}, room=room)
    async with playing(url, made) as host:
        await host.play({**START, "time_limit_ms": 600_000}, guess("apple"), {"kind": "room.end"})
        way_back = (await host.move({"kind": "room.relink", "seat": "2"}))["private"]
    assert (await call("POST /api/codes", body={"code": way_back["code"]}))["seat"] == "2"
    assert (await call("GET /api/rooms", query={"game": "wordle"}))["rooms"]
    assert (await call("GET /api/rooms/{room}/replay", query={"round": 1}, room=room))["steps"]
    assert (await call("GET /api/rooms/{room}/review", query={"round": 1, "board": "1"}, room=room))["moves"]
    assert (await call("GET /api/rooms/{room}/results", room=room))["results"]
    await call("GET /api/rooms/{room}/results", query={"format": "csv"}, room=room)
    await call("GET /api/rooms/{room}", room=room)
    await call("DELETE /api/rooms/{room}", headers={"Authorization": f"Bearer {made['token']}"}, room=room)
    await call("GET /api/rooms/{room}", 404, room=room)


async def use_puzzles(url, call):
    body = {"game": "wordle", "options": {"answer": "apple"}}
    challenge = (await call("POST /api/challenges", body=body))["challenge"]
    made = await call("POST /api/rooms", body={"game": "wordle", "challenge": challenge})
    async with playing(url, made) as player:
        await player.play(guess("apple"))
    await call("GET /api/rooms/{room}/results", room=made["room"])
    assert (await call("GET /api/challenges/{challenge}", challenge=challenge))["results"]

    # Everyone has the same daily word, and losing shows it.
    first, second = [await call("POST /api/rooms", body={"game": "wordle", "daily": True}) for _ in range(2)]
    async with playing(url, first) as loser, playing(url, second) as winner:
        await loser.play(*[guess(word) for word in ("aahed", "zymes", "xysts", "qophs", "jinns", "fjeld")])
        await winner.play(guess(loser.board.fields["answer"]))
    for route in ("GET /api/rooms/{room}", "GET /api/rooms/{room}/results"):
        await call(route, room=second["room"])
    assert (await call("GET /api/leaderboards/{game}", query={"category": "daily"}, game="wordle"))["rows"]


async def use_players(url, call):
    made = [await call("POST /api/players", body={"name": name}) for name in ("Ann", "Bo")]
    ann, bo = [partial(call, headers={"Kibitz-Player": each["key"]}) for each in made]
    await call("POST /api/players", body={"link": (await ann("POST /api/me/links"))["code"]})
    await ann("DELETE /api/me/keys")
    await ann("PATCH /api/me", body={"dailies": {"wordle": {"2026-01-01": {"status": "won", "guesses": 3}}}})
    for _ in range(2):
        second = await ann("POST /api/rooms", body={"game": "wordle", "daily": True})
    await call("GET /api/rooms/{room}", room=second["room"])
    await bo("DELETE /api/tickets/{ticket}", **await bo("POST /api/tickets", body={"game": "wordle", "mode": "race"}))
    people = [Person(url, each) for each in made]
    async with match_of(people, phase="countdown") as (stayer, leaver):
        await leaver.play({"kind": "room.leave"})
        await stayer.until(lambda: "rating_changes" in stayer.view.room)
    await ann("GET /api/tickets/{ticket}", ticket=people[0].path.rpartition("/")[2])
    await call("GET /api/rooms/{room}", room=stayer.view.room["id"])
    assert (await call("GET /api/players/{player}", player=made[0]["player"]))["rounds"]
    assert (await call("GET /api/ratings/{game}", game="wordle"))["rows"]
    for route in ("GET /api/me", "GET /api/me/rooms", "GET /api/waiting", "DELETE /api/me"):
        await ann(route)
    await ann("GET /api/me", 403)


async def use_console(url, call):
    [leader] = (await get(url, "/api/leaderboards/wordle?category=daily"))["rows"]
    [rung] = (await get(url, "/api/ratings/wordle"))["rows"]
    async with taking_part(url, made := await create(url, chat=True)) as spectator:
        line = await say(spectator, "hello")
        assert (await call("GET /api/admin/rooms/{room}", room=made["room"]))["lines"] == [line]
        await call("POST /api/admin/bans/{player}", player=spectator.person.id)
        assert (await call("GET /api/admin", query={"search": "wordle"}))["bans"]
    await call("DELETE /api/admin/bans/{player}", player=spectator.person.id)
    await call("DELETE /api/admin/rooms/{room}/lines/{line}", room=made["room"], line=line["id"])
    await call("DELETE /api/admin/rooms/{room}/rounds/{round}", room=leader["room"], round=1)
    await call("DELETE /api/admin/ratings/{game}/{player}", game="wordle", player=rung["player"])
    for path in ("/api/leaderboards/wordle?category=daily", "/api/ratings/wordle"):
        assert (await get(url, path))["rows"] == []
    await call("DELETE /api/admin/rooms/{room}", room=made["room"])
    await call("POST /api/admin/notices", body={"text": "Back soon"})
    assert (await call("GET /api/admin/versions"))["versions"]


async def test_every_kind_of_message_is_sent_and_fits(serve):
    url = serve("--no-rate-limits", "--admin-token", "open sesame").url
    document = await get(url, "/asyncapi.json")
    made, sent = await create(url, mode="race", tick_ms=250, options={"answer": "apple"}), []
    guest = await join(url, made, bot=True)
    async with playing(url, made) as host, watching(url, made) as spectator:
        send = host.send
        host.send = lambda message: sent.append(message) or send(message)
        await host.play({"kind": "room.play", "on": False}, {"kind": "room.play", "on": True})
        await host.play({"kind": "room.update", "public": True}, {"kind": "room.update", "public": False})
        await host.play({"kind": "room.lock", "on": True}, {"kind": "room.lock", "on": False})
        await host.play({"kind": "room.rename", "seat": "2", "name": "Bo"}, {"kind": "room.relink", "seat": "2"})
        await host.play({**START, "time_limit_ms": 600_000}, guess("crane"))
        await host.send({"type": "move", "id": host.last_id, "round": 1, "seen": 0, "action": guess("crane")})
        await host.send({"type": "ping"})
        await host.hello(made["token"], client={"id": "tab", "attempt": 1, "resume": False})
        await host.until(
            lambda: {"tick", "presence", "pong", "error"} <= {message["type"] for message in host.messages}
        )
        assert (await host.move({"kind": "dance"}))["type"] == "error"
        await host.play({"kind": "room.remove", "seat": guest["seat"]}, {"kind": "room.end"}, RESTART)
        await host.play({**START, "countdown_ms": 60_000})
        await spectator.until(lambda: spectator.view.room.get("phase") == "countdown")
    async with playing(url, await create(url, "roguelike", mode="coop")) as student:
        await student.play(student.board.fields["actions"][0]["action"])

    async with playing(url, await create(url, mode="crowd", chat=True, vote_ms=100)) as crowd:
        sent += (
            joining_in := [
                {"type": "say", "text": "hi"},
                {"type": "react", "emoji": "🔥"},
                {"type": "vote", "poll": 1, "action": guess("crane")},
            ]
        )
        await request(
            url, "POST", "/api/admin/notices", json={"text": "Hello"}, headers={"Kibitz-Token": "open sesame"}
        )
        for message in joining_in:
            await crowd.send(message)
        awaited = {"chat", "reactions", "diff", "notice"}
        await crowd.until(lambda: awaited <= {message["type"] for message in crowd.messages})

    async with taking_analysis(url, await create(url, analysis=True)) as analyst:
        await analyst.next("analysis")

    heard = [message for wire in (host, spectator, student, crowd, analyst) for message in wire.messages]
    for action, messages in (("receive", sent), ("send", heard)):
        documented = {message["$ref"].rpartition("/")[2] for message in document["operations"][action]["messages"]}
        assert {message["type"] for message in messages} == documented
        for message in messages:
            check(document, document["components"]["messages"][message["type"]]["payload"], message)
    for wrong in ({"type": "pong"}, {"type": "pong", "now": "soon"}, {"type": "pong", "now": 1, "extra": 1}):
        with pytest.raises(ValidationError):
            check(document, document["components"]["messages"]["pong"]["payload"], wrong)
