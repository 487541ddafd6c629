"""What a host site's hooks are told, and what their answers do."""

import httpx
import pytest

from kibitz_client import Client, Closed, Refused
from kibitz_server import Settings, User, create_app
from kibitz_testing.table import serving
from support.authored_games import Alarm
from support.waiting import until

FRIEND = "https://friend.example"


@pytest.fixture
def site(tmp_path):
    def serve(allowed_origins=(), store=str(tmp_path / "kibitz.db"), **hooks):
        return serving(create_app(Settings(store=store, allowed_origins=allowed_origins), [Alarm], **hooks))

    return serve


async def by_header(access):
    user = access.connection.headers.get("x-user")
    return User(user, user.title()) if user else access.action == "watch"


def visitor(url, user):
    return Client(url, headers={"X-User": user})


async def test_the_hook_is_asked_about_each_action_and_may_let_anyone_watch(site):
    asked = []

    async def authorize(access):
        asked.append((access.action, access.room, access.game))
        return await by_header(access)

    async with site(authorize=authorize) as url, visitor(url, "ann") as ann, visitor(url, "bob") as bob:
        host = await ann.create("alarm", mode="coop")
        guest = await bob.join(host.room, host.invite)
        async with Client(url) as stranger, bob.play(guest), stranger.watch(host.room) as spectator:
            assert [seat["name"] for seat in spectator.view.room["seats"].values()] == ["Ann", "Bob"]
            assert [game["name"] for game in await stranger.games()] == ["alarm"]
    assert asked == [("create", None, "alarm"), *((action, host.room, "alarm") for action in ("join", "play", "watch"))]


async def test_a_hook_that_raises_lets_nobody_in(site):
    async def authorize(access):
        return access.action == "create" or 1 / 0

    async with site(authorize=authorize) as url, Client(url, timeout=30) as client:
        seat = await client.create("alarm", mode="coop")
        for request in (client.view(seat.room), client.join(seat.room, seat.invite)):
            with pytest.raises(Refused):
                await request


async def test_a_hook_that_needs_a_room_to_play_in_is_asked_about_watching_and_warned_of_once(site, caplog):
    async def authorize(access):
        return (access.action != "play" or access.room.isalnum()) and await by_header(access)

    async with site(authorize=authorize) as url, visitor(url, "ann") as ann, Client(url) as stranger:
        assert [(await ann.me())["name"] for _ in range(2)] == ["Ann", "Ann"]
        with pytest.raises(Refused, match="could not check"):
            await stranger.new_player()
    logged = [(record.levelname, record.exc_info) for record in caplog.records if "authorize" in record.message]
    assert logged == [("WARNING", None)]


async def test_a_seat_of_one_user_does_not_open_for_another(site):
    async with site(authorize=by_header) as url, visitor(url, "ann") as ann, visitor(url, "bob") as bob:
        with pytest.raises(Closed) as closed:
            await bob.play(await ann.create("alarm")).__aenter__()
    assert closed.value.code == 4403


@pytest.mark.parametrize(
    ("settings", "allowed"),
    [
        ({}, {FRIEND, "https://other.example"}),
        ({"authorize": by_header}, set()),
        ({"authorize": by_header, "allowed_origins": (FRIEND,)}, {FRIEND}),
    ],
)
async def test_cors_is_closed_by_the_hook_unless_configured(site, settings, allowed):
    async with site(**settings) as url, httpx.AsyncClient(base_url=url, trust_env=False) as http:
        for origin in (FRIEND, "https://other.example"):
            answer = await http.post("/api/rooms", json={"game": "alarm"}, headers={"Origin": origin, "X-User": "ann"})
            readable = answer.headers.get("access-control-allow-origin") in (origin, "*")
            assert (answer.status_code, readable) == ((201, True) if origin in allowed else (403, False))
            if "authorize" in settings and readable:
                assert answer.headers["access-control-allow-credentials"] == "true"


async def test_a_result_is_repeated_with_the_same_key_until_the_hook_takes_it(site, redis):
    heard = []

    async def on_result(result):
        heard.append(result)
        if len(heard) == 1:
            raise ConnectionError("the site's database is away")

    async with site(store=redis.url, authorize=by_header, on_result=on_result) as url, visitor(url, "ann") as ann:
        async with ann.play(await ann.create("alarm")) as room:
            await room.move({"kind": "finish"})
            await room.restart()
            await room.end()
        await until(lambda: {result.round for result in heard[1:]} == {1, 2}, timeout=60)

    first = heard[0]
    assert first in heard[1:]
    assert len({result.key for result in heard}) == 2
    assert (first.room, first.round, first.game, first.mode) == (room.id, 1, "alarm", "solo")
    assert [(seat.seat, seat.user, seat.name, seat.place, seat.status) for seat in first.seats] == [
        ("1", "ann", "Ann", 1, "won")
    ]
