"""No move is lost, and none counts twice. A flag toggles, so a move that counted twice would show."""

import pytest

from support.wire import RESTART, create, flag, get, guess, mines_at, opened, playing, reveal, watching


async def test_after_kill_9_every_acknowledged_move_is_there_and_the_clock_has_run_on(serve, store):
    server = serve("--no-rate-limits", store=store)
    made = await create(server.url, "minesweeper", options=mines_at((0, 1), difficulty="expert"))
    async with playing(server.url, made) as player:
        await player.play(reveal(0, 0))
        # Past a checkpoint, so that loading takes both it and the journal.
        await player.play(*(flag(1 + number // 30, number % 30) for number in range(300)))
        before, board = await get(server.url, f"/api/rooms/{made['room']}"), player.board
        await player.send_move(flag(15, 29))
        server.restart()
    async with playing(server.url, made) as again:
        snapshot = again.messages[0]
        assert snapshot["elapsed_ms"] - before["elapsed_ms"] == snapshot["now"] - before["now"] > 0
        assert snapshot["you"]["last_move"] in (301, 302)
        await again.send({"type": "move", "id": 301, "action": flag(10, 29)})
        assert (await again.next("ack", "error"))["duplicate"]
        await again.send({"type": "move", "id": 302, "action": flag(15, 29)})
        await again.next("ack")
        assert again.board.cells == {**board.cells, (15, 29): {"row": 15, "col": 29, "state": "flagged"}}


async def test_a_move_resent_after_the_link_dropped_counts_once(server):
    made = await create(server.url, "minesweeper")
    async with watching(server.url, made) as spectator:
        async with playing(server.url, made) as player:
            await player.send_move(flag(0, 0))
            await spectator.next("diff")
            player.connection.transport.abort()
        async with playing(server.url, made) as again:
            await again.send({"type": "move", "id": 1, "action": flag(0, 0)})
            assert (await again.next("ack"))["duplicate"]
            assert list(again.board.cells) == [(0, 0)]


async def test_a_move_repeated_while_in_flight_counts_once(server):
    async with playing(server.url, await create(server.url, "minesweeper")) as player:
        for _ in range(4):
            await player.send({"type": "move", "id": 7, "action": flag(0, 0)})
        assert [(await player.next("ack")).get("duplicate") for _ in range(4)] == [None, True, True, True]
        assert list(player.board.cells) == [(0, 0)]


@pytest.mark.parametrize("refused", [flag(99, 99), {"kind": "dance"}])
async def test_a_refused_move_spends_its_id(one_server, refused):
    async with playing(one_server.url, await create(one_server.url, "minesweeper")) as player:
        assert (await player.move(refused))["type"] == "error"
        await player.send({"type": "move", "id": 1, "action": flag(0, 0)})
        assert (await player.next("ack"))["duplicate"] and not player.board.cells


async def test_a_move_from_an_old_round_never_lands_on_the_new_board(server):
    async with playing(server.url, await create(server.url, "minesweeper")) as player:
        await player.send_move(RESTART, round=1)
        await player.send_move(reveal(0, 0), round=1)
        await player.send_move(RESTART, round=1)
        assert [(await player.next("ack", "error")).get("code") for _ in range(3)] == [None, *["stale_round"] * 2]
        assert (player.view.room["round"], player.board.cells) == (2, {})


@pytest.mark.parametrize(
    "late", [{"id": "tab", "attempt": 1}, {"id": "tab", "attempt": 2}, {"id": "phone", "attempt": 9, "resume": True}]
)
async def test_a_delayed_hello_or_a_waking_phone_does_not_take_the_seat(server, late):
    made = await create(server.url)
    async with playing(server.url, made, client={"id": "tab", "attempt": 2}) as player:
        async with opened(server.url, made["room"]) as other:
            await other.hello(made["token"], client=late)
            assert (await other.closed())[0] == 4409
        await player.play(guess("crane"))


async def test_the_newer_of_two_tabs_plays_even_on_another_process(serve, redis):
    one, other = serve(store=redis.url).url, serve(store=redis.url).url
    made = await create(one)
    async with playing(one, made, client={"id": "old"}) as old:
        await old.play({"kind": "type", "text": "a"})
        async with playing(other, made, client={"id": "new"}) as new:
            assert (new.last_id, (await old.closed())[0]) == (1, 4409)
            await new.play(guess("crane"))


async def test_a_wrong_token_is_refused_and_the_player_notices_nothing(server):
    made = await create(server.url)
    async with playing(server.url, made) as player, opened(server.url, made["room"]) as stranger:
        await stranger.hello(made["invite"])
        assert (await stranger.closed())[0] == 4403
        assert (await player.move(guess("crane")))["seq"] == player.messages[0]["seq"] + 1
