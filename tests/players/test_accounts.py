"""A player's keys, rooms and attempts, and what is left once they are deleted."""

import asyncio
import sqlite3
from datetime import date, timedelta

import pytest

from kibitz_engines import Refusal
from kibitz_protocol.requests import NewPlayer, NewRoom
from kibitz_server.players import attempts, links
from kibitz_server.services import forgetting
from kibitz_server.settings import DAY_MS
from kibitz_server.stores.errors import StoreUnavailable
from support.in_process import services_on
from support.players import Person, person
from support.waiting import until
from support.wire import create, failure, get, guess, opened, playing, post, request

WRONG_GUESSES = [guess(word) for word in ("aahed", "zymes", "xysts", "qophs", "jinns", "fjeld")]


async def test_a_link_gives_one_more_key_once_and_the_others_can_be_signed_out(server):
    url = server.url
    phone = await person(url, " Ann ")
    old, code = [(await phone.do("POST", "/api/me/links"))["code"] for _ in range(2)]
    typed = f"{code[:4]}-{code[4:]}".lower()
    tries = [request(url, "POST", "/api/players", json={"link": each}) for each in (old, typed, typed, typed)]
    answers = await asyncio.gather(*tries)
    [made] = [answer.json() for answer in answers[1:] if answer.status_code == 201]
    assert {failure(answer)[:2] for answer in answers if answer.status_code != 201} == {(404, "unknown_code")}
    laptop = Person(url, made)
    assert laptop.key != phone.key
    assert (
        await laptop.me()
        == await phone.me()
        == {"player": phone.id, "name": "Ann", "named": True, "ratings": {}, "dailies": {}}
    )

    unused = (await phone.do("POST", "/api/me/links"))["code"]
    await laptop.do("DELETE", "/api/me/keys")
    assert failure(await phone.ask("GET", "/api/me"))[:2] == (403, "unknown_player")
    assert (await request(url, "POST", "/api/players", json={"link": unused})).status_code == 404
    assert (await laptop.do("PATCH", "/api/me", name="Annie"))["name"] == "Annie"


async def test_a_bad_key_is_refused_on_every_way_in(one_server):
    url, real = one_server.url, await person(one_server.url)
    room = (await create(url))["room"]
    for key in ("", "x", real.id, f"{real.id}.", f"{real.id}.{'0' * 40}", "../" * 30, real.key + "0"):
        forger = Person(url, {"player": "", "key": key})
        for method, path, body in (("GET", "/api/me", {}), ("POST", "/api/rooms", {"game": "wordle"})):
            status, code, message = failure(await forger.ask(method, path, **body))
            assert (status, code) == (403, "unknown_player") and real.id not in message
    assert failure(await request(url, "GET", "/api/me/rooms"))[:2] == (403, "unknown_player")
    async with opened(url, room) as good, opened(url, room) as bad:
        await good.hello(player_key=real.key)
        await bad.hello(player_key=real.id)
        assert ((await good.receive())["you"], (await bad.closed())[0]) == (None, 4403)


async def test_a_seat_follows_its_player_until_it_is_relinked(server):
    url = server.url
    host, guest, stranger = [await person(url, name) for name in ("Ann", "Bo", "Cy")]
    made = await host.create(mode="coop")
    await guest.do("POST", f"/api/rooms/{made['room']}/seats", invite=made["invite"])
    [row] = await guest.rooms()
    assert (row["room"], row["seat"], row["others"]) == (made["room"], "2", ["Ann"])
    assert failure(await stranger.ask("POST", f"/api/rooms/{made['room']}/seats"))[1] == "not_allowed"
    async with playing(url, await guest.seat_in(made["room"])) as back, playing(url, made) as hosting:
        assert back.view.room["seats"] == {"1": {"name": "Ann"}, "2": {"name": "Bo"}}
        await hosting.play({"kind": "room.relink", "seat": "2"})
    assert failure(await guest.ask("POST", f"/api/rooms/{made['room']}/seats"))[1] == "not_allowed"


async def test_rooms_are_listed_unfinished_first_with_progress_and_go_with_their_room(server):
    url, ann = server.url, await person(server.url)
    made = [await ann.create(options={"answer": "apple"}) for _ in range(22)]
    async with playing(url, made[0]) as begun, playing(url, made[1]) as won:
        await begun.play(guess("crane"))
        await won.play(guess("apple"))
        await get(url, f"/api/rooms/{made[1]['room']}/results")
        await ann.seat_in(made[0]["room"])
    await request(url, "DELETE", f"/api/rooms/{made[2]['room']}", headers={"Kibitz-Token": made[2]["token"]})
    first = await ann.do("GET", "/api/me/rooms")
    last = await ann.do("GET", f"/api/me/rooms?cursor={first['cursor']}")
    assert (first["rooms"][0]["room"], first["rooms"][0]["progress"]) == (made[0]["room"], "unsolved, 1/6")
    assert {row["room"] for row in first["rooms"]} == {each["room"] for each in (made[0], *made[3:])}
    assert [(row["room"], row["status"]) for row in last["rooms"]] == [(made[1]["room"], "won")]
    assert last["cursor"] is None


async def test_a_challenge_has_one_ranked_attempt_even_after_its_room_is_deleted(server):
    url, ann = server.url, await person(server.url, "Ann")
    challenge = (await post(url, "/api/challenges", game="wordle", options={"answer": "apple"}))["challenge"]
    first = await ann.create(challenge=challenge)
    assert (await ann.do("GET", f"/api/challenges/{challenge}"))["own"] == {"status": "playing", "room": first["room"]}
    async with playing(url, first) as wire:
        await wire.play(*WRONG_GUESSES)
    await request(url, "DELETE", f"/api/rooms/{first['room']}", headers={"Kibitz-Token": first["token"]})
    second = await ann.create(challenge=challenge, resume=True)
    async with playing(url, second) as wire:
        assert second["unranked"] and wire.view.room["unranked"]
        await wire.play(guess("apple"))
    await get(url, f"/api/rooms/{second['room']}/results")
    assert await ann.do("GET", f"/api/challenges/{challenge}") == {
        "game": "wordle",
        "results": [],
        "own": {"status": "lost"},
    }


async def test_two_tabs_that_ask_for_the_daily_at_once_get_one_ranked_room(server):
    ann, bo = await person(server.url), await person(server.url)
    resumed = await asyncio.gather(*(ann.create(daily=True, resume=True) for _ in range(3)))
    assert len({(each["room"], each["invite"], each.get("unranked")) for each in resumed}) == 1
    for each in resumed:
        async with playing(server.url, each) as wire:
            assert wire.view.room["category"] == "daily"
    plain = await asyncio.gather(*(bo.create(daily=True) for _ in range(2)))
    assert len({each["room"] for each in plain if not each.get("unranked")}) == 1


async def test_an_attempt_whose_room_was_never_made_is_not_lost(tmp_path, monkeypatch):
    async with services_on(tmp_path / "kibitz.db") as (_, services):
        ann = await services.players.identify(None, (await services.players.create(NewPlayer(), "here"))["key"])

        async def fail(*_, **__):
            raise StoreUnavailable

        with monkeypatch.context() as patched, pytest.raises(StoreUnavailable):
            patched.setattr("kibitz_server.services.rooms.append_unopened", fail)
            await services.rooms.create(NewRoom("wordle", daily=True), player=ann)
        made = await services.rooms.create(NewRoom("wordle", daily=True, resume=True), player=ann)
        today = (await services.players.describe(ann))["dailies"]["wordle"]["today"]
        assert "unranked" not in made and today == {"status": "playing", "room": made["room"]}


async def test_a_streak_takes_in_the_browsers_days_and_goes_on(serve, midnight_far):
    url = serve("--time-zone", midnight_far).url
    ann, today = await person(url), date.fromisoformat((await get(url, "/api/server"))["today"])
    won = {"status": "won", "elapsed_ms": 90_000, "guesses": 4}
    kept = {str(today - timedelta(days=ago)): won for ago in (-1, 1, 2, 4)}
    made = await ann.create(daily=True)
    record = (await ann.do("PATCH", "/api/me", dailies={"wordle": kept | {str(today): won}}))["dailies"]["wordle"]
    assert (record["won"], record["streak"], record["today"]) == (3, 2, {"status": "playing", "room": made["room"]})
    async with playing(url, await create(url, daily=True)) as loser, playing(url, made) as wire:
        await loser.play(*WRONG_GUESSES)
        await wire.play(guess(loser.board.fields["answer"]))
    await get(url, f"/api/rooms/{made['room']}/results")
    record = (await ann.me())["dailies"]["wordle"]
    assert (record["played"], record["streak"], record["longest"], record["guesses"]) == (4, 3, 3, {"4": 3, "1": 1})

    unfinished = await ann.create("minesweeper", daily=True)
    await request(url, "DELETE", f"/api/rooms/{unfinished['room']}", headers={"Kibitz-Token": unfinished["token"]})
    assert (await ann.me())["dailies"]["minesweeper"]["today"] == {"status": "ended"}
    assert failure(await ann.ask("PATCH", "/api/me", dailies={"wordle": {"soon": won}}))[1] == "bad_message"


@pytest.mark.parametrize(
    ("statuses", "streak", "longest"),
    [("www", 3, 3), ("wwp", 2, 2), ("wwl", 0, 2), ("ww-", 2, 2), ("w--", 0, 1), ("wwl-w", 1, 2), ("-", 0, 0)],
)
def test_a_streak_lives_while_todays_puzzle_can_be_won(statuses, streak, longest):
    today, words = date(2027, 1, 1), {"w": "won", "l": "lost", "p": "playing"}
    days = {
        str(today - timedelta(days=ago)): attempts.Attempt(status=words[letter])
        for ago, letter in enumerate(reversed(statuses))
        if letter in words
    }
    found = attempts.statistics(days, today)
    assert (found["streak"], found["longest"]) == (streak, longest)


def stored_text(path):
    with sqlite3.connect(path) as database:
        return str(
            [row for table in ("rows", "entries", "checkpoints") for row in database.execute(f"SELECT * FROM {table}")]
        )


async def test_a_deleted_player_leaves_no_row_and_no_name_on_a_list(serve, tmp_path):
    url = serve().url
    ann = await person(url, "Annabel")
    challenge = (await post(url, "/api/challenges", game="wordle", options={"answer": "apple"}))["challenge"]
    async with playing(url, made := await ann.create(challenge=challenge)) as wire:
        await wire.play(guess("apple"))
    await get(url, f"/api/rooms/{made['room']}/results")
    await asyncio.gather(*(ann.create() for _ in range(forgetting.AT_ONCE)), ann.ticket())
    assert (await get(url, f"/api/challenges/{challenge}"))["results"][0]["name"] == "Annabel"
    assert ann.key.partition(".")[2] not in stored_text(tmp_path / "kibitz.db")

    await ann.do("DELETE", "/api/me")
    assert failure(await ann.ask("GET", "/api/me"))[1] == "unknown_player"
    assert failure(await request(url, "GET", f"/api/players/{ann.id}"))[:2] == (404, "not_found")

    def own_rows():
        with sqlite3.connect(tmp_path / "kibitz.db") as database:
            return database.execute(
                "SELECT name FROM rows WHERE name LIKE '%-of:' || ?1 OR key = ?1", [ann.id]
            ).fetchall()

    await until(lambda: not own_rows())
    for path in (f"challenges/{challenge}", *(f"rooms/{made['room']}{part}" for part in ("", "/replay", "/results"))):
        shown = str(await get(url, f"/api/{path}"))
        assert "Player 1" in shown and "Annabel" not in shown


async def test_idle_players_and_old_links_expire(tmp_path, monkeypatch):
    async with services_on(tmp_path / "kibitz.db", keep_player_days=10) as (context, services):
        players, now = services.players, context.store.now

        def skip(ms):
            monkeypatch.setattr(context.store, "now", lambda: now() + ms)

        idle, active = [(await players.create(NewPlayer(), "here"))["key"] for _ in range(2)]
        code = (await players.link(await players.identify(None, idle), "here"))["code"]
        skip(links.LASTS_MS)
        with pytest.raises(Refusal, match="five minutes"):
            await players.create(NewPlayer(link=code), "here")
        skip(9 * DAY_MS)
        await players.identify(None, active)
        skip(12 * DAY_MS)
        await services.forgetting.tidy()
        kept = await players.identify(None, active)
        with pytest.raises(Refusal, match="not the key"):
            await players.identify(None, idle)
        assert (await context.store.names()).tables - {"meta"} == {f"players:{kept.id[0]}"}


async def test_wrong_links_new_players_and_waiting_requests_are_limited(serve):
    url = serve("--wrong-codes-per-minute=2", "--creations-per-minute=12", "--waiting-per-address=1").url
    ann = await person(url)
    for _ in range(3):
        await post(url, "/api/players", link=(await ann.do("POST", "/api/me/links"))["code"])
    await ann.ticket()
    guesses = [await request(url, "POST", "/api/players", json={"link": "CCCCCCCC"}) for _ in range(3)]
    assert [failure(each)[1] for each in guesses] == ["unknown_code", "unknown_code", "rate_limited"]
    assert "wrong_codes_per_minute" in failure(guesses[-1])[2]
    makings = [await request(url, "POST", "/api/players") for _ in range(4)]
    assert "creations_per_minute" in failure(makings[-1])[2]

    polls = [asyncio.create_task(ann.ask("GET", ann.path)) for _ in range(2)]
    [refused], [waiting] = await asyncio.wait(polls, return_when=asyncio.FIRST_COMPLETED)
    assert "waiting_per_address" in failure(refused.result())[2]
    waiting.cancel()  # Hanging up frees its place.

    async def is_let_in():
        return (await ann.ask("GET", "/api/tickets/none")).status_code == 404

    await until(is_let_in, timeout=10)
