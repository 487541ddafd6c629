"""Players under a host site's own logins."""

import pytest

from kibitz_engines import Refusal
from kibitz_server import Settings, User, create_app
from kibitz_testing.table import serving
from support.seated_games import Plain
from support.waiting import until
from support.wire import failure, get, playing, request


async def by_header(access):
    user = access.connection.headers.get("x-user")
    return User(f"{user}@club.example", user.title()) if user else access.action in ("watch", "play")


async def ask(url, user, method, path, **body):
    answer = await request(url, method, path, json=body or None, headers={"X-User": user, "Kibitz-Player": "stale"})
    return answer.json() if answer.is_success and answer.content else answer


async def test_a_user_is_a_player_with_no_key_and_an_id_that_says_nothing(tmp_path):
    heard, actions = [], set()

    async def authorize(access):
        actions.add(access.action)
        return await by_header(access)

    async def on_result(result):
        heard.append([seat.user for seat in result.seats])

    settings = Settings(store=str(tmp_path / "kibitz.db"), login_url="/login")
    async with serving(create_app(settings, [Plain], authorize=authorize, on_result=on_result)) as url:
        assert (await get(url, "/api/server"))["login_url"] == "/login"
        me = await ask(url, "ann", "GET", "/api/me")
        assert me["name"] == "Ann" and await ask(url, "ann", "POST", "/api/players") == {"player": me["player"]}
        for method, path, body in (("PATCH", "/api/me", {"name": "Bo"}), ("POST", "/api/me/links", {})):
            assert failure(await ask(url, "ann", method, path, **body))[1] == "not_allowed"
        assert (
            failure(await request(url, "POST", "/api/tickets", json={"game": "plain", "mode": "versus"}))[1]
            == "not_allowed"
        )

        tickets = [await ask(url, user, "POST", "/api/tickets", game="plain", mode="versus") for user in ("bo", "ann")]
        room = (await ask(url, "ann", "GET", f"/api/tickets/{tickets[1]['ticket']}"))["room"]
        seats = [{"room": room, **await ask(url, user, "POST", f"/api/rooms/{room}/seats")} for user in ("ann", "bo")]
        assert [row["room"] for row in (await ask(url, "bo", "GET", "/api/me/rooms"))["rooms"]] == [room]
        async with playing(url, seats[0]) as ann, playing(url, seats[1]):
            await ann.play({"kind": "finish", "winners": [seats[0]["seat"]]})
            await ann.until(lambda: "rating_changes" in ann.view.room)
        shown = [ann.messages, await get(url, "/api/ratings/plain"), await get(url, f"/api/players/{me['player']}")]
        assert all(me["player"] in str(each) and "club.example" not in str(each) for each in shown)
        await until(lambda: heard)
        assert heard[0] == ["ann@club.example", "bo@club.example"]

        await ask(url, "ann", "DELETE", "/api/me")
        anew = await ask(url, "ann", "GET", "/api/me")
        assert anew["player"] != me["player"] and anew["ratings"] == {}
    assert actions == {"create", "join", "play", "watch"}


async def test_a_site_makes_a_match_for_its_own_users(tmp_path):
    app = create_app(Settings(store=str(tmp_path / "kibitz.db")), [Plain], authorize=by_header)
    users = [User(f"{name}@club.example", name.title()) for name in ("bo", "ann")]
    async with serving(app) as url:
        await get(url, "/readyz")
        for wrong in (users[:1], users[:1] * 2):
            with pytest.raises(Refusal):
                await app.create_match("plain", "versus", wrong)
        room = await app.create_match("plain", "versus", users)
        assert [row["room"] for row in (await ask(url, "ann", "GET", "/api/me/rooms"))["rooms"]] == [room]
        assert failure(await ask(url, "cy", "POST", f"/api/rooms/{room}/seats"))[1] == "not_allowed"
        seats = [{"room": room, **await ask(url, user, "POST", f"/api/rooms/{room}/seats")} for user in ("bo", "ann")]
        async with playing(url, seats[0]) as bo, playing(url, seats[1]):
            await bo.until(lambda: bo.view.room["phase"] == "playing")
            assert [seat["name"] for seat in bo.view.room["seats"].values()] == ["Bo", "Ann"]
            assert bo.view.room["rated"]


async def test_a_user_gets_no_second_attempt_by_deleting_their_player(tmp_path, midnight_far):
    settings = Settings(store=str(tmp_path / "kibitz.db"), time_zone=midnight_far)
    async with serving(create_app(settings, authorize=by_header)) as url:
        made = await ask(url, "host", "POST", "/api/challenges", game="wordle", options={"answer": "apple"})
        for puzzle in ({"daily": True}, {"challenge": made["challenge"]}):
            assert "unranked" not in await ask(url, "ann", "POST", "/api/rooms", game="wordle", **puzzle)
            for _ in range(2):
                await ask(url, "ann", "DELETE", "/api/me")
            assert (await ask(url, "ann", "POST", "/api/rooms", game="wordle", resume=True, **puzzle))["unranked"]
