import asyncio
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.frames import Frame, Opcode

from support.wire import create, failure, flag, get, opened, playing, request, reveal, watching


def move(action, **more):
    return json.dumps({"type": "move", "id": 1, "action": action, **more})


@pytest.mark.parametrize(
    ("sent", "named", "has_id"),
    [
        ("{", "Bad message", False),
        ("[]", "object", False),
        (b"{}", "binary", False),
        ('{"type":"dance"}', "type", False),
        ('{"type":"hello","protocol":1}', "hello", False),
        ('{"type":"move","id":1}', "action", True),
        (move(reveal(0, 0), id=0), "id", False),
        (move(reveal(0, 0), id=2**64), "id", False),
        (move(reveal(0, 0), round="1"), "round", True),
        (move("reveal"), "object", True),
        (move({"kind": "dance"}), "kind", True),
        (move({"kind": "room.dance"}), "kind", True),
        (move(reveal(True, 0)), "row", True),
        (move(reveal(1.5, 0)), "row", True),
        (move(reveal(0, "0")), "col", True),
        (move(reveal(10**400, 0)), "row", True),
        (move({**reveal(0, 0), "rwo": 1}), "rwo", True),
        (move({"kind": "room.rename", "seat": "1", "name": "a\x1b[2J"}), "name", True),
        (move("X").replace('"X"', "[" * 8000 + "]" * 8000), "Bad", None),
    ],
    ids=lambda value: str(value)[:60],
)
async def test_a_bad_message_is_named_and_changes_nothing(one_server, sent, named, has_id):
    made = await create(one_server.url, "minesweeper")
    async with playing(one_server.url, made) as player:
        await player.send(sent)
        error = await player.next("error", "ack")
        assert error["code"] == "bad_message" and named in error["message"]
        assert has_id is None or ("id" in error) == has_id
        player.last_id = 1
        assert (await player.move(flag(0, 0)))["seq"] == player.messages[0]["seq"] + 1


@pytest.mark.parametrize(
    ("sent", "named"),
    [(move(reveal(0, 0)), "hello"), ('{"type":"hello","protocol":2}', "protocol"), ("hi", "Bad"), (b"\0", "binary")],
)
async def test_a_socket_must_begin_with_a_good_hello(one_server, sent, named):
    async with opened(one_server.url, (await create(one_server.url))["room"]) as wire:
        await wire.send(sent)
        code, reason = await wire.closed()
        assert code == 4400 and named in reason


async def test_a_move_right_behind_the_hello_is_played(server):
    made = await create(server.url, "minesweeper")
    async with opened(server.url, made["room"]) as wire:
        await wire.hello(made["token"], unknown_field=1)
        await wire.play(flag(0, 0), flag(1, 1))
        assert (wire.messages[0]["type"], len(wire.board.cells)) == ("snapshot", 2)


async def test_a_spectator_cannot_move(one_server):
    async with watching(one_server.url, await create(one_server.url, "minesweeper")) as spectator:
        assert (await spectator.move(reveal(0, 0)))["code"] == "not_allowed"


@pytest.mark.parametrize(
    ("body", "status", "code", "named"),
    [
        ("", 400, "bad_message", "request"),
        ("{}", 400, "bad_message", "game"),
        ('{"game":"chess"}', 400, "unknown_game", "wordle"),
        ('{"game":"wordle","mode":"versus"}', 400, "bad_options", "mode"),
        ('{"game":"wordle","tick_ms":249}', 400, "bad_message", "tick_ms"),
        ('{"game":"wordle","publc":true}', 400, "bad_message", "publc"),
        ('{"game":"wordle","options":{"hrad":true}}', 400, "bad_options", "hrad"),
        ('{"game":"wordle","options":{"hard":1}}', 400, "bad_options", "hard"),
        ('{"game":"wordle","daily":true,"mode":"coop"}', 400, "bad_options", "daily"),
        ('{"game":"wordle","challenge":"x"}', 404, "unknown_challenge", "challenge"),
        ('{"game":"wordle","name":"\\ud800"}', 400, "bad_message", "request"),
        (json.dumps({"game": "wordle", "name": "x" * 33}), 413, "too_large", "max_name_length"),
        ('{"game":"minesweeper","options":{"rows":1e999}}', 400, "bad_message", "range"),
        ('{"game":"wordle","options":{"a":' + "[" * 50_000 + "]" * 50_000 + "}}", 400, "bad_message", "nested"),
        (" " * (2**20 + 1), 413, "too_large", "max_body_bytes"),
    ],
    ids=lambda value: str(value)[:50],
)
async def test_a_bad_request_is_named(one_server, body, status, code, named):
    answer = failure(await request(one_server.url, "POST", "/api/rooms", content=body))
    assert answer[:2] == (status, code) and named in answer[2]


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "/api/nothing", 404),
        ("GET", "/api/rooms/%00", 404),
        ("GET", "/api/rooms/%ff%20x/replay", 404),
        ("GET", "/%00", 404),
        ("GET", "/..%2f__init__.py", 404),
        ("POST", "/api/nothing", 404),
        ("GET", "/api/rooms?cursor=%00", 400),
        ("GET", "/api/rooms?game=chess", 400),
        ("GET", "/api/rooms/x/replay?round=-1", 400),
        ("GET", "/api/leaderboards/wordle?day=soon", 400),
    ],
)
async def test_a_bad_address_gets_the_protocols_error(server, method, path, status):
    assert failure(await request(server.url, method, path))[0] == status


@pytest.mark.parametrize(
    ("path", "allowed"),
    [
        ("/api/rooms", "GET, HEAD, POST"),
        ("/api/rooms/any", "DELETE, GET, HEAD"),
        ("/api/codes", "POST"),
        ("/", "GET, HEAD"),
        ("/kibitz.js", "GET, HEAD"),
    ],
)
async def test_a_wrong_method_is_told_the_right_ones(one_server, path, allowed):
    answer = await request(one_server.url, "PUT", path)
    assert (failure(answer)[0], answer.headers["Allow"]) == (405, allowed)


async def test_every_round_that_openapi_allows_is_looked_for(server):
    document, made = await get(server.url, "/openapi.json"), await create(server.url)
    most = document["paths"]["/api/rooms/{room}/replay"]["get"]["parameters"][-1]["schema"]["maximum"]
    for number, code in ((29838431681035, "unknown_round"), (most, "unknown_round"), (most + 1, "bad_message")):
        assert failure(await request(server.url, "GET", f"/api/rooms/{made['room']}/replay?round={number}"))[1] == code


async def test_openapi_says_what_a_cursor_looks_like(one_server):
    listing = (await get(one_server.url, "/openapi.json"))["paths"]["/api/rooms"]["get"]
    for cursor in ("", "12.ab", "12", "x.y"):
        accepted = (await request(one_server.url, "GET", f"/api/rooms?cursor={cursor}")).is_success
        assert accepted == bool(re.search(listing["parameters"][-1]["schema"]["pattern"], cursor))


async def test_a_body_saved_with_a_byte_order_mark_is_read(one_server):
    answer = await request(one_server.url, "POST", "/api/rooms", content='{"game":"wordle"}\r\n'.encode("utf-8-sig"))
    assert answer.status_code == 201


WORDS = [
    *("type", "move", "id", "round", "action", "kind", "row", "col", "on", "word", "text", "seat", "name", "options"),
    *("game", "mode", "race", "seed", "rows", "mines", "answer", "code", "invite", "daily", "challenge", "1"),
]
KINDS = ["reveal", "flag", "chord", *(f"room.{verb}" for verb in ("restart", "start", "end", "lock", "remove", "play"))]
words = st.sampled_from(WORDS)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.integers(0, 8) | st.floats() | st.text(max_size=8) | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=6,
)
objects = st.dictionaries(words, values, max_size=3)
actions = st.builds(lambda kind, rest: {**rest, "kind": kind}, st.sampled_from(KINDS), objects)
frames = st.binary(max_size=20) | st.text(max_size=20) | values.map(json.dumps) | actions


@settings(max_examples=25)
@given(sent=st.lists(frames, min_size=5, max_size=20))
def test_no_frames_kill_a_room(one_server, sent):
    async def check():
        made = await create(one_server.url, "minesweeper", mode="coop")
        async with playing(one_server.url, made) as player:
            for frame in sent:
                await (player.send_move if isinstance(frame, dict) else player.send)(frame)
                assert (await player.next("ack", "error", "pong")).get("code") != "internal"
            player.last_id = 2**53 - 3
            await player.play({"kind": "room.restart", "options": {}}, flag(0, 0))
        await get(one_server.url, f"/api/rooms/{made['room']}/replay")

    asyncio.run(check())


@settings(max_examples=150)
@given(
    path=st.sampled_from(["/api/rooms", "/api/challenges", "/api/codes", "/api/qr", "/api/rooms/x/seats"]),
    body=values
    | st.fixed_dictionaries({"game": st.sampled_from(["wordle", "minesweeper", "roguelike"]), "options": objects})
    | st.dictionaries(st.sampled_from(["code", "text"]), st.text(), max_size=1),
)
def test_no_body_is_a_server_error(one_server, path, body):
    answer = asyncio.run(request(one_server.url, "POST", path, content=json.dumps(body)))
    assert answer.status_code < 500, answer.text


async def test_frames_that_are_split_fragmented_or_joined_are_read_in_order(one_server):
    def framed(number, opcode=Opcode.TEXT, part=slice(None), fin=True):
        return Frame(opcode, move(flag(0, number), id=number).encode()[part], fin).serialize(mask=True)

    # The tail of this split frame looks like a whole frame by itself, and must not be taken for one.
    lookalike = framed(8)
    head = b"\x82" + bytes([0x80 | len(lookalike)]) + bytes(4)
    split = framed(2)
    writes = [framed(1), split[:1], split[1:], head, lookalike, framed(3) + framed(4)]
    writes += [framed(5, part=slice(9), fin=False), framed(5, Opcode.CONT, slice(9, None)), framed(6)]
    async with playing(one_server.url, await create(one_server.url, "minesweeper")) as player:
        for data in writes:
            player.connection.transport.write(data)
            await get(one_server.url, "/healthz")  # The server has read that much by the time that it answers.
        await player.until(lambda: len(player.board.cells) == 6)
    assert sorted(player.board.cells) == [(0, col) for col in range(1, 7)]
