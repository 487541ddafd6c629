"""A long delay shows that nothing comes early. Shortening it then shows that all was kept."""

from support.audience import hear, refusal, say, taking_part, texts
from support.seated_games import FLAGS
from support.waiting import until
from support.wire import RESTART, START, create, failure, get, guess, join, playing, request, watching

APPLE, LONG = {"answer": "apple"}, 600_000


async def all_routes(url, made):
    room = f"/api/rooms/{made['room']}"
    paths = (
        room,
        f"{room}/results",
        f"{room}/results?format=csv",
        *(f"{room}/replay{n}" for n in ("", "?round=1", "?round=2")),
    )
    async with watching(url, made) as newcomer:
        return str([newcomer.messages, *[(await request(url, "GET", path)).text for path in paths]])


async def test_no_route_shows_anything_early_through_a_rounds_end_and_a_kill(serve, store):
    server = serve(store=store)
    url, made = server.url, await create(server.url, delay_ms=LONG, chat=True, public=True, options=APPLE)
    async with playing(url, made) as player, taking_part(url, made) as spectator:
        assert player.view.room["unranked"] and "category" not in player.view.room
        await say(player, "so easy")
        await player.play(guess("crane"), guess("apple"), RESTART, guess("blimp"), {"kind": "room.end"})
        assert await refusal(player, type="react", emoji="🔥") == "not_allowed"
        await say(spectator, "anyone there?")
        await spectator.send({"type": "ping"})
        assert (await spectator.next("pong"))["now"] <= player.messages[0]["now"]
        assert (texts(spectator), spectator.board.cells, spectator.view.room["round"]) == (["anyone there?"], {}, 1)
    before = await all_routes(url, made)
    server.restart()
    for shown in (before, await all_routes(url, made)):
        assert not any(word in shown for word in ("apple", "char", "won", "so easy", "finished"))
    [row] = (await get(url, "/api/rooms"))["rooms"]
    assert (row["round"], row["status"], row["moved_at"], row["delay_ms"]) == (1, "playing", None, LONG)

    async with playing(url, made) as player, watching(url, made) as spectator:
        await player.play({"kind": "room.update", "delay_ms": 1})
        await hear(spectator, "so easy")
        await spectator.until(lambda: spectator.board.cells == player.board.cells)
    assert [row["round"] for row in (await get(url, f"/api/rooms/{made['room']}/results"))["results"]] == [1, 2]
    assert (await get(url, f"/api/rooms/{made['room']}/replay?round=1"))["steps"]


async def test_each_move_comes_that_much_later_on_another_process(seated_pair):
    here, there = (server.url for server in seated_pair)
    made = await create(here, delay_ms=700, options=APPLE)
    async with playing(here, made) as player, watching(there, made) as spectator:
        for number, word in enumerate(("crane", "apple"), 1):
            await player.send({"type": "ping"})
            before = (await player.next("pong"))["now"]
            await player.play(guess(word))
            await spectator.until(lambda number=number: spectator.board.fields["guesses"] == number)
            await player.send({"type": "ping"})
            assert (await player.next("pong"))[
                "now"
            ] - before >= 690  # Two processes' ideas of the time differ a little.
        assert [message["type"] for message in spectator.messages].count("snapshot") == 1

    async def results():
        return (await get(there, f"/api/rooms/{made['room']}/results"))["results"]

    await until(results)


async def test_a_delay_changes_only_between_rounds_and_takes_its_spectators_along(one_server):
    url = one_server.url
    made = await create(url, mode="race", options=APPLE)
    async with playing(url, made) as host, watching(url, made) as spectator:
        await host.play({"kind": "room.update", "delay_ms": LONG})
        await spectator.until(lambda: spectator.view.room.get("delay_ms") and spectator.view.room["seats"])
        await join(url, made)
        await host.play(START, guess("apple"))
        for change in ({"delay_ms": 0}, {"analysis": True}):
            assert (await host.move({"kind": "room.update", **change}))["code"] == "illegal_move"
        await host.play({"kind": "room.end"}, {"kind": "room.update", "chat": True})
        await spectator.until(lambda: spectator.view.room.get("chat"))
        assert (spectator.view.room["phase"], len(spectator.view.room["seats"])) == ("waiting", 1)
        await host.until(lambda: any(message.get("viewers") == 1 for message in host.messages))
        await host.play({"kind": "room.update", "delay_ms": 0})
        await spectator.until(lambda: spectator.view.room["phase"] == "finished")
        assert "delay_ms" not in spectator.view.room


async def test_a_seal_shows_nothing_early(serve):
    server = serve(*FLAGS)
    made = await create(server.url, "listening", mode="coop", delay_ms=LONG)
    async with playing(server.url, made) as player:
        await player.play({"kind": "say", "word": "swordfish"})
    server.child.terminate()
    server.child.wait()
    server.start()
    assert "swordfish" not in await all_routes(server.url, made)
    assert failure(await request(server.url, "GET", f"/api/rooms/{made['room']}/replay"))[1] == "unknown_round"
    async with playing(server.url, made) as player:
        assert player.board.fields["heard"][0] == ["swordfish", "1"]
