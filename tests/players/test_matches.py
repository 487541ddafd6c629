"""From a ticket to a rated round, on two processes that share a Redis."""

import asyncio
from itertools import count

import pytest

from support.players import match_of, person
from support.seated_games import FLAGS
from support.waiting import until
from support.wire import failure, get, guess, playing, request, watching

LEAVE, AGAIN = {"kind": "room.leave"}, {"kind": "room.again"}


@pytest.fixture
def strangers(seated_pair):
    numbers = count()

    async def make(how_many=2):
        return [await person(seated_pair[next(numbers) % 2].url, "Sam") for _ in range(how_many)]

    return make


async def finish(winner, *others):
    await winner.play({"kind": "finish", "winners": [winner.seat]})
    for wire in (winner, *others):
        await wire.until(lambda wire=wire: wire.view.room["phase"] == "finished")


async def rating_changes(wire):
    await wire.until(lambda: "rating_changes" in wire.view.room)
    return {seat: each["change"] for seat, each in wire.view.room["rating_changes"].items()}


async def outcomes(url, wire):
    rows = (await get(url, f"/api/rooms/{wire.view.room['id']}/results"))["results"]
    return [(row["seat"], row["place"], row["status"]) for row in rows]


async def test_two_strangers_meet_are_rated_once_and_have_an_unrated_rematch(strangers):
    ann, bo = people = await strangers()
    async with match_of(people, "plain", "versus") as (first, second):
        room = first.view.room
        assert (room["host"], room["matched"], room["rated"], room["public"]) == ("", True, True, False)
        assert sorted(seat["name"] for seat in room["seats"].values()) == ["Sam", "Sam 2"]
        assert room["seats"][first.seat]["player"] == ann.id
        assert all(message["you"].keys() == {"seat", "last_move"} for message in first.messages if "you" in message)
        assert failure(await ann.ask("DELETE", ann.path))[:2] == (409, "already_matched")
        await finish(first, second)
        assert await rating_changes(second) == {first.seat: 105, second.seat: -105}
        await first.play(AGAIN)
        await second.play(AGAIN)
        await first.until(lambda: (first.view.room["round"], first.view.room["phase"]) == (2, "playing"))
        assert "rated" not in first.view.room and first.view.room["seats"][first.seat]["rating"] == 1605
        await finish(first, second)
        await outcomes(ann.url, first)
    assert (await bo.me())["ratings"] == {"plain": {"rating": 1395, "rounds": 1}}
    profile = await get(bo.url, f"/api/players/{ann.id}")
    [played] = profile["rounds"]
    assert (played["place"], played["change"], played["rivals"]) == (1, 105, [{"player": bo.id, "name": "Sam"}])
    assert room["id"] not in str(profile)

    async def ladder():
        return [
            row["player"]
            for row in (await get(ann.url, "/api/ratings/plain"))["rows"]
            if row["player"] in (ann.id, bo.id)
        ]

    assert await ladder() == [ann.id, bo.id]
    await ann.do("DELETE", "/api/me")
    assert await ladder() == [bo.id]
    assert (await get(bo.url, f"/api/players/{bo.id}"))["rounds"][0]["rivals"] == []


async def test_nobody_else_gets_a_seat_and_nobody_is_the_host(strangers):
    *people, outsider = await strangers(3)
    async with match_of(people, "plain", "versus") as (first, _):
        path = f"/api/rooms/{first.view.room['id']}"
        for body in ({}, {"invite": ""}):
            assert failure(await outsider.ask("POST", f"{path}/seats", **body))[1] == "not_allowed"
        assert failure(await request(outsider.url, "DELETE", path))[1] == "not_allowed"
        assert failure(await outsider.ask("GET", people[0].path))[:2] == (404, "unknown_ticket")
        for kind in ("end", "restart", "lock", "play", "add_bot"):
            assert (await first.move({"kind": f"room.{kind}"}))["code"] == "not_allowed"


async def test_the_same_two_have_three_rated_rounds_a_day_even_if_four_end_at_once(serve, redis, midnight_far):
    url = serve(*FLAGS, "--time-zone", midnight_far, store=redis.url).url
    people = [await person(url) for _ in range(2)]

    def meet():
        return match_of(people, "plain", "versus")

    async with meet() as one, meet() as two, meet() as three, meet() as four:
        await asyncio.gather(*(finish(*wires) for wires in (one, two, three, four)))
        for wire, _ in (one, two, three, four):
            await wire.until(lambda wire=wire: "rating_changes" in wire.view.room or "rated" not in wire.view.room)
    changes = [
        wire.view.room["rating_changes"][wire.seat]["change"]
        for wire, _ in (one, two, three, four)
        if "rated" in wire.view.room
    ]
    assert len(changes) == 3
    assert (await people[0].me())["ratings"] == {"plain": {"rating": 1500 + sum(changes), "rounds": 3}}
    async with meet() as (fifth, _):
        assert "rated" not in fifth.view.room


async def test_whoever_came_waits_again_when_the_other_does_not_come(strangers):
    came, stayed_home, newcomer = await strangers(3)
    for each in (came, stayed_home):
        await each.ticket("lookalike", "versus")
    async with playing(came.url, seat := await came.seat_in(await came.matched())) as wire:
        await wire.until(lambda: wire.view.room["phase"] == "finished")
        [absent] = wire.view.room["seats"].keys() - {seat["seat"]}
        assert (wire.view.room["ended_by"], wire.view.room["absent"]) == ("no_show", [absent])
        assert (await wire.move(AGAIN))["code"] == "not_allowed"
    await newcomer.ticket("lookalike", "versus")
    assert await came.matched() == await newcomer.matched() != seat["room"]
    assert failure(await stayed_home.ask("GET", stayed_home.path))[1] == "unknown_ticket"
    assert (await stayed_home.me())["ratings"] == {}


@pytest.mark.parametrize(
    ("game", "mode", "phase"),
    [("wordle", "race", "countdown"), ("plain", "versus", "playing"), ("listening", "versus", "playing")],
)
async def test_leaving_after_the_start_is_last_place(strangers, game, mode, phase):
    people = await strangers()
    async with match_of(people, game, mode, phase=phase) as (stayer, leaver):
        await leaver.play(LEAVE)
        if game == "listening":  # It plays on, and even names the leaver as its winner.
            await stayer.play({"kind": "finish", "winners": [leaver.seat]})
        assert await rating_changes(stayer) == {stayer.seat: 105, leaver.seat: -105}
        assert (await outcomes(people[0].url, stayer))[-1] == (leaver.seat, 2, "lost")


async def test_staying_away_is_last_place_and_keeps_the_seat(strangers):
    people = await strangers()
    async with match_of(people, "plain", "versus") as (stayer, goner):
        await goner.connection.close()
        await stayer.until(lambda: "due_at" in stayer.view.room["seats"][goner.seat])
        assert await rating_changes(stayer) == {stayer.seat: 105, goner.seat: -105}
        await stayer.play(AGAIN)
        async with playing(people[1].url, await people[1].seat_in(stayer.view.room["id"])) as back:
            assert (back.view.room["round"], back.view.room["ended_by"]) == (1, "too_few")
            await back.play(AGAIN)
            await stayer.until(lambda: stayer.view.room["round"] == 2)


async def test_a_round_that_everyone_walks_away_from_does_not_count(strangers):
    people = await strangers()
    async with match_of(people, "plain", "versus") as (wire, _):
        room = {"room": wire.view.room["id"]}
    async with watching(people[0].url, room) as spectator:
        await spectator.until(lambda: spectator.view.room["phase"] == "finished")
        assert spectator.view.room["ended_by"] == "abandoned" and "rated" not in spectator.view.room
        await outcomes(people[0].url, spectator)
    assert (await people[0].me())["ratings"] == {}


async def test_a_race_goes_on_without_a_leaver_and_a_finisher_who_leaves_keeps_their_place(strangers):
    people = await strangers(3)
    async with match_of(people, seats=3) as (finisher, leaver, last):
        room = last.view.room
        assert room["ends_at"] - room["starts_at"] == 600_000
        wrong = [guess(word) for word in ("aahed", "zymes", "xysts", "qophs", "jinns", "fjeld")]
        await finisher.play(*wrong, LEAVE)
        await leaver.play(LEAVE)
        await last.play(*wrong)
        changes = await rating_changes(last)
        assert changes[finisher.seat] == changes[last.seat] > 0 > changes[leaver.seat]


async def test_a_team_is_rated_together(strangers):
    async with match_of(await strangers(4), "teams", "versus", seats=4) as wires:
        seats = wires[0].view.room["seats"]
        ours = [seat for seat in seats if seats[seat]["role"] != "rival"]
        await wires[0].play({"kind": "finish", "winners": ours})
        changes = await rating_changes(wires[0])
        assert {seat for seat, change in changes.items() if change > 0} == set(ours)
        assert len(set(changes.values())) == 2


async def test_bots_fill_what_is_empty_and_such_a_round_is_unrated(strangers):
    [alone] = await strangers(1)
    async with match_of([alone], "menu", "versus", seats=3, bots_after_ms=50) as (wire,):
        assert [seat.get("bot") for seat in wire.view.room["seats"].values()] == [None, True, True]
        assert "rated" not in wire.view.room
        await wire.until(lambda: wire.board.fields["heard"])


async def test_a_new_ticket_cancels_the_last_and_a_cancelled_one_ends_its_poll(serve):
    url = serve().url
    ann = await person(url)
    await ann.ticket("minesweeper")
    first_path = ann.path
    await ann.ticket("wordle", options={"hard": False})
    assert failure(await ann.ask("GET", first_path))[:2] == (404, "unknown_ticket")
    poll = asyncio.create_task(ann.ask("GET", ann.path))
    assert await get(url, "/api/waiting") == {"waiting": {"minesweeper": 0, "roguelike": 0, "wordle": 1}}
    assert (await ann.ask("DELETE", ann.path)).status_code == 204
    assert failure(await poll)[1] == "unknown_ticket"


async def test_a_round_with_other_options_is_unrated(strangers):
    async with match_of(await strangers(), options={"hard": True}, phase="countdown") as (wire, _):
        assert "rated" not in wire.view.room


@pytest.mark.parametrize(
    ("asked", "code", "words"),
    [
        ({"options": {"answer": "apple"}}, "bad_options", "`answer` would fix the secret"),
        ({"game": "minesweeper", "options": {"seed": 1}}, "bad_options", "`seed`"),
        ({"options": {"colour": 1}}, "bad_options", "colour"),
        ({"mode": "solo"}, "bad_options", "must be race"),
        ({"game": "hosted", "mode": "versus"}, "bad_options", "no matches"),
        ({"game": "chess"}, "unknown_game", "`game`"),
        ({"seats": 1}, "bad_message", "seats"),
        ({"seats": 201}, "bad_options", "from 2 to 200"),
        (
            {"game": "minesweeper", "seats": 100, "options": {"rows": 99, "cols": 99, "mines": 9}},
            "too_large",
            "max_cells",
        ),
        ({"seats": 60, "bots_after_ms": 0}, "bad_options", "max_bots"),
        ({"game": "plain", "mode": "versus", "bots_after_ms": 0}, "bad_options", "computer cannot play"),
    ],
)
async def test_a_bad_ticket_is_refused(strangers, asked, code, words):
    [ann] = await strangers(1)
    _, found, message = failure(await ann.ask("POST", "/api/tickets", **{"game": "wordle", "mode": "race", **asked}))
    assert found == code and words in message


async def test_tickets_outlast_a_kill_and_a_stop_answers_the_polls(serve, store):
    server = serve(store=store)
    ann, bo = await person(server.url), await person(server.url)
    await ann.ticket()
    server.kill()
    ann.url = bo.url = (server := serve(store=store)).url
    await bo.ticket()
    assert await ann.matched() == await bo.matched()

    await ann.ticket("roguelike")
    poll = asyncio.create_task(ann.do("GET", ann.path))

    async def is_counted():
        return (await get(server.url, "/api/waiting"))["waiting"]["roguelike"]

    await until(is_counted)
    await ann.me()
    server.child.terminate()
    assert await poll == {"state": "waiting"}


async def test_a_rematch_is_for_those_who_asked_and_are_still_there(strangers):
    async with match_of(await strangers(3), "plain", "versus", seats=3) as (goner, first, second):
        await finish(first, second, goner)
        await goner.play(AGAIN)
        await goner.connection.close()
        await first.play(AGAIN)
        await second.play(AGAIN)
        await first.until(lambda: (first.view.room["round"], first.view.room["phase"]) == (2, "playing"))
        assert first.view.room["seats"][goner.seat].get("plays") is False


@pytest.mark.parametrize("declines", [True, False])
async def test_withdrawing_before_the_start_calls_the_match_off_at_once(strangers, declines):
    came, fickle = await strangers()
    for each in (came, fickle):
        await each.ticket("lookalike", "versus")
    room = await came.matched()
    await (fickle.do("DELETE", f"{fickle.path}?decline=true") if declines else fickle.ticket("plain", "versus"))
    assert (await get(came.url, f"/api/rooms/{room}"))["room"]["ended_by"] == "no_show"
    await came.do("DELETE", came.path)  # Which only a ticket that waits again allows.
    assert (await fickle.ask("DELETE", fickle.path)).status_code == (404 if declines else 204)


async def test_a_race_that_is_won_by_forfeit_says_so(strangers):
    people = await strangers()
    async with match_of(people) as (stayer, leaver):
        await leaver.play(LEAVE)
        await rating_changes(stayer)

    async def is_listed():
        return [(row["status"], row["progress"]) for row in await people[0].rooms()] == [("won", "by forfeit")]

    await until(is_listed)


async def test_a_seat_that_uses_up_the_rounds_moves_does_not_stop_its_rival(serve):
    url = serve(*FLAGS, "--max-round-entries=6").url
    async with match_of([await person(url) for _ in range(2)], "plain", "versus") as (staller, rival):
        answers = [await staller.move({"kind": "say", "word": "illegal"}) for _ in range(7)]
        assert answers[-1]["code"] == "too_large"
        await finish(rival)
