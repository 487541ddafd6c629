import pytest

from kibitz_client import Client, Refused
from kibitz_server import Settings, User, create_app
from kibitz_testing.table import serving
from support.audience import refusal, say, taking_part, texts
from support.clusters import Cluster
from support.players import match_of, person
from support.waiting import until
from support.wire import create, failure, get, playing, request

TOKEN = "a long and secret token"


async def operate(url, method, path, **body):
    answer = await request(
        url, method, f"/api/admin{path}", json=body or None, headers={"Authorization": f"Bearer {TOKEN}"}
    )
    assert answer.is_success, answer.text
    return answer.json() if answer.content else None


async def is_banned(wire):
    """At its own process, which reads the bans once a second."""
    return "banned" in (await wire.person.ask("POST", "/api/rooms", game="wordle")).text


async def test_one_process_sees_and_acts_on_the_rooms_of_another(serve, launch, tmp_path):
    cluster = launch(Cluster(tmp_path)).whole()
    servers = [serve(store=cluster.url, env={"KIBITZ_ADMIN_TOKEN": TOKEN}) for _ in range(2)]
    here, there = (server.url for server in servers)
    made = await create(there, mode="coop", name="Annabel", chat=True, delay_ms=600_000, options={"answer": "apple"})
    async with playing(there, made) as host, taking_part(there, made, "Troll") as troll:
        await say(host, "a spoiler")
        await say(troll, "rude")
        details = await operate(here, "GET", f"/rooms/{made['room']}")
        assert [line["text"] for line in details["lines"]] == ["rude"]
        await operate(here, "DELETE", f"/rooms/{made['room']}/lines/{details['lines'][0]['id']}")
        await troll.until(lambda: not texts(troll))
        await operate(here, "POST", f"/bans/{troll.person.id}")
        await operate(here, "POST", "/notices", text="Back in five\x1b minutes")
        for wire in (host, troll):
            assert await wire.next("notice") == {"type": "notice", "text": "Back in five minutes"}

        async def overview():
            found = await operate(here, "GET", "?search=ANNA")
            return found if found["rooms"] and found["rooms"][0]["viewers"] else None

        shown = await until(overview)
        assert [(row["id"], row["public"], row["online"]) for row in shown["rooms"]] == [(made["room"], False, 1)]
        assert sorted(process["sockets"] for process in shown["processes"]) == [0, 2]
        assert not any(
            secret in str([shown, details]) for secret in ("apple", made["token"], made["invite"], made["code"])
        )
        assert (await operate(here, "GET", "?search=nobody"))["rooms"] == []

        await until(lambda: is_banned(troll))
        assert await refusal(troll, type="say", text="more") == "not_allowed"
        for path, body in (("/api/rooms", {}), ("/api/tickets", {"mode": "race"})):
            assert "banned" in failure(await troll.person.ask("POST", path, game="wordle", **body))[2]
        await operate(there, "DELETE", f"/bans/{troll.person.id}")
        await say(troll, "sorry")
        await operate(here, "DELETE", f"/rooms/{made['room']}")
        assert (await troll.closed())[0] == 4404
    assert not any(TOKEN in server.log for server in servers)


async def test_the_python_client_has_each_of_the_operators_calls(store):
    settings = Settings(store=store, admin_token=TOKEN)
    async with serving(create_app(settings)) as url, Client(url) as client:
        console, (ann, bo) = client.console(TOKEN), [await person(url, name) for name in ("Ann", "Bo")]
        async with match_of([ann, bo], phase="countdown") as (stayer, leaver):
            await leaver.play({"kind": "room.leave"})
            await stayer.until(lambda: "rating_changes" in stayer.view.room)
        await console.ban(bo.id)
        await console.remove_rating("wordle", ann.id)
        assert await client.ladder("wordle") == []
        assert [ban["name"] for ban in (await console.overview())["bans"]] == ["Bo"]
        await console.ban(bo.id, on=False)
        assert [row["name"] for row in await client.ladder("wordle")] == ["Bo"]

        seat = await client.create("wordle", chat=True, name="Cy")
        async with client.play(seat) as room:
            room.say("rude")
            await room.until(lambda: room.lines)
            await console.remove_line(seat.room, (await console.room(seat.room))["lines"][0]["id"])
            await room.until(lambda: not room.lines)
            await anext(updates := room.updates())
            await console.send_notice("Back soon")
            assert await anext(each["text"] async for each in updates if each["type"] == "notice") == "Back soon"
        assert [row["id"] for row in (await console.overview("cy"))["rooms"]] == [seat.room]
        assert [row["unfinished_rounds"] for row in await console.versions() if row["game"] == "wordle"] == [1]
        with pytest.raises(Refused, match="on no leaderboard"):
            await console.remove_row(seat.room, 1)
        with pytest.raises(Refused, match="200 characters"):
            await console.send_notice("x" * 201)
        await console.remove_room(seat.room)
        assert (await console.overview("cy"))["rooms"] == []


async def test_a_wrong_token_is_refused_and_limited_and_with_none_set_there_is_no_console(tmp_path):
    store = str(tmp_path / "kibitz.db")
    async with serving(
        create_app(settings := Settings(store=store, admin_token=TOKEN, wrong_codes_per_minute=3))
    ) as url:
        for _ in range(5):
            await operate(url, "GET", "")
        wrong = [
            await request(url, "GET", "/api/admin", headers={"Kibitz-Token": token})
            for token in ("", "a", b"\xff", "b")
        ]
        assert [failure(answer)[:2] for answer in wrong] == [(403, "not_allowed")] * 3 + [(429, "rate_limited")]
    assert TOKEN not in repr(settings)
    async with serving(create_app(Settings(store=store))) as url:
        assert failure(await request(url, "GET", "/api/admin", headers={"Kibitz-Token": ""}))[:2] == (404, "not_found")
        assert "admin" not in str((await get(url, "/openapi.json"))["paths"])


async def test_a_sites_user_cannot_lift_a_ban_by_deleting_their_player(tmp_path):
    async def authorize(access):
        return User("ann", "Ann")

    async with serving(
        create_app(Settings(store=str(tmp_path / "k.db"), admin_token=TOKEN), authorize=authorize)
    ) as url:
        await operate(url, "POST", f"/bans/{(await get(url, '/api/me'))['player']}")
        await request(url, "DELETE", "/api/me")
        assert "banned" in failure(await request(url, "POST", "/api/rooms", json={"game": "wordle"}))[2]


async def test_a_process_with_no_token_enforces_bans_and_passes_on_notices(redis):
    store = redis.url
    async with (
        serving(create_app(Settings(store=store))) as public,
        serving(create_app(Settings(store=store, admin_token=TOKEN))) as private,
        taking_part(public, await create(public, chat=True), "Troll") as troll,
    ):
        await operate(private, "POST", f"/bans/{troll.person.id}")
        await operate(private, "POST", "/notices", text="Behave")
        await until(lambda: is_banned(troll))
        assert await refusal(troll, type="say", text="rude") == "not_allowed"
        await troll.until(lambda: {"type": "notice", "text": "Behave"} in troll.messages)


async def test_a_halted_room_is_listed_and_its_lines_can_be_removed(serve):
    url = serve("--game=support.crowd_games:Stuck", "--max-game-seconds=0.2", "--admin-token", TOKEN).url
    made = await create(url, "stuck", chat=True)
    async with playing(url, made) as host:
        line = await say(host, "rude")
        await host.send_move({"kind": "climb"})
        await host.closed()

    async def halted():
        return (await operate(url, "GET", ""))["halted"]

    assert [row["room"] for row in await until(halted)] == [made["room"]]
    await operate(url, "DELETE", f"/rooms/{made['room']}/lines/{line['id']}")
    assert (await operate(url, "GET", f"/rooms/{made['room']}"))["lines"] == []


@pytest.mark.parametrize("site", ["example.org", "https://a.org; script-src *", "https://a.org/page", "'none'"])
def test_only_an_origin_may_frame_the_pages(site):
    with pytest.raises(ValueError, match="frame_ancestors"):
        Settings(frame_ancestors=(site,))
