import asyncio
import random
from contextlib import AsyncExitStack

import pytest

from kibitz_protocol import RoomView
from support.waiting import until
from support.wire import (
    RESTART,
    create,
    failure,
    flag,
    get,
    guess,
    join,
    mines_at,
    opened,
    playing,
    request,
    reveal,
    watching,
)

EXPERT = [(row, col) for row in range(16) for col in range(30)]


async def assert_all_see_the_servers_board(url, made, wires):
    fresh = RoomView.of(await get(url, f"/api/rooms/{made['room']}"))
    for wire in wires:
        await wire.until(lambda wire=wire: wire.view.room["phase"] == "finished")
        assert (wire.view.boards, wire.view.room) == (fresh.boards, fresh.room)


async def test_a_player_and_three_spectators_finish_an_expert_game_with_one_board(server):
    mines = random.Random(1).sample(EXPERT, 99)
    made = await create(server.url, "minesweeper", options=mines_at(*mines, difficulty="expert"))
    async with AsyncExitStack() as stack:
        player = await stack.enter_async_context(playing(server.url, made))
        spectators = [await stack.enter_async_context(watching(server.url, made)) for _ in range(2)]
        for place in EXPERT:
            if place in mines or place in player.board.cells:
                continue
            if len(spectators) == 2 and len(player.board.cells) > 190:
                spectators.append(await stack.enter_async_context(watching(server.url, made)))
            before = set(player.board.cells)
            await player.send_move(reveal(*place))
            diff = (await player.next("diff"))["boards"]["main"]
            await player.next("ack")
            revealed = [(cell["row"], cell["col"]) for cell in diff["cells"] if cell["state"] == "revealed"]
            assert place in revealed and not before & set(revealed)
            assert len(revealed) == len(set(revealed)) == diff["fields"]["revealed"] - len(before)
        assert (player.board.status, len(spectators)) == ("won", 3)
        await assert_all_see_the_servers_board(server.url, made, [player, *spectators])


async def test_a_player_and_three_spectators_finish_wordle_with_one_board(server):
    made = await create(server.url, options={"answer": "abbey"})
    async with playing(server.url, made) as player, watching(server.url, made) as a, watching(server.url, made) as b:
        await player.play(guess("about"), {"kind": "type", "text": "cra"})
        async with watching(server.url, made) as late:
            assert late.board.cells[1, 2] == {"row": 1, "col": 2, "char": "a", "status": "typing"}
            await player.play(guess("crane"), guess(" ABBEY "))
            assert player.board.status == "won"
            await assert_all_see_the_servers_board(server.url, made, [player, a, b, late])


async def test_moves_sent_without_waiting_apply_in_order(server):
    made = await create(server.url, "minesweeper")
    async with playing(server.url, made) as player:
        for number in range(301):
            await player.send_move(flag(number % 2, 0))
        assert [(await player.next("ack", "error"))["id"] for _ in range(301)] == list(range(1, 302))
        assert list(player.board.cells) == [(0, 0)]


async def test_a_move_that_changes_nothing_gets_only_its_ack(server):
    made = await create(server.url, "minesweeper")
    async with playing(server.url, made) as player:
        await player.play(flag(0, 0))
        await player.send_move(reveal(0, 0))
        assert (await player.next("diff", "ack"))["type"] == "ack"


async def test_guests_share_a_board_and_only_the_host_restarts(server):
    made = await create(server.url, options={"answer": "apple", "hard": True}, mode="coop", name=" Host ")
    async with playing(server.url, made) as host, watching(server.url, made) as spectator:
        async with playing(server.url, await join(server.url, made, name="Guest")) as guest:
            assert guest.messages[0]["you"] == {"seat": "2", "last_move": 0}
            await guest.play(guess("apple"))
            assert (await guest.move(RESTART))["code"] == "not_allowed"
        await host.until(lambda: host.board.status == "won")
        assert host.view.room["seats"] == {"1": {"name": "Host"}, "2": {"name": "Guest"}}
        await host.play(RESTART)
        await spectator.until(lambda: spectator.view.room["round"] == 2)
        assert (spectator.board.status, spectator.board.fields["hard"], spectator.board.cells) == ("ready", True, {})


async def test_a_restart_drops_the_option_that_fixed_the_secret(server):
    made = await create(server.url, options={"answer": "zzzzz", "any_answer": True})
    async with playing(server.url, made) as player:
        await player.play(RESTART, guess("zzzzz"))
        assert player.board.status == "playing"
        assert (await player.move({**RESTART, "options": {"answr": "x"}}))["code"] == "bad_options"
        assert player.view.room["round"] == 2


async def test_ticks_flow_while_the_clock_runs_and_stop_with_it(server):
    made = await create(server.url, options={"answer": "apple"}, tick_ms=250)
    async with playing(server.url, made) as player, watching(server.url, made) as spectator:
        await player.play(guess("crane"))
        first, second = await spectator.next("tick"), await spectator.next("tick")
        assert second["elapsed_ms"] - first["elapsed_ms"] == second["now"] - first["now"] >= 50
        await player.play(guess("apple"))
        await spectator.until(lambda: spectator.board.finished)
        ended = len(spectator.messages)
        # Another room's ticks show that several periods have passed.
        async with playing(server.url, await create(server.url, tick_ms=250)) as other:
            await other.play({"kind": "type", "text": "a"})
            for _ in range(2):
                await other.next("tick")
        await spectator.send({"type": "ping"})
        await spectator.next("pong")
        assert "tick" not in [message["type"] for message in spectator.messages[ended:]]


async def test_presence_counts_spectators_and_names_connected_seats(server):
    made = await create(server.url)
    async with watching(server.url, made) as spectator:
        async with playing(server.url, made), watching(server.url, made):
            await spectator.until(lambda: spectator.messages[-1] == {"type": "presence", "viewers": 2, "online": ["1"]})
        await spectator.until(lambda: spectator.messages[-1] == {"type": "presence", "viewers": 1, "online": []})


async def test_the_lobby_lists_public_rooms_most_watched_first_in_pages(serve, store):
    url = serve(store=store).url
    watched = await create(url, "minesweeper", public=True, name="Seen")
    listed = [await create(url, public=True) for _ in range(52)]
    await create(url)
    async with watching(url, watched):

        async def first_page():
            page = await get(url, "/api/rooms")
            return page["rooms"][0]["viewers"] == 1 and page

        first = await until(first_page)
        second = await get(url, f"/api/rooms?cursor={first['cursor']}")
    assert first["rooms"][0]["names"] == ["Seen"] and second["cursor"] is None
    assert sorted(room["id"] for room in first["rooms"] + second["rooms"]) == sorted(
        m["room"] for m in [watched, *listed]
    )
    assert [room["id"] for room in (await get(url, "/api/rooms?game=minesweeper"))["rooms"]] == [watched["room"]]


def replayed(replay):
    view = RoomView.of(replay["start"])
    for step in replay["steps"]:
        view.apply(step)
    return view


async def test_each_round_replays_to_the_board_that_it_ended_with(server):
    made = await create(server.url, options={"answer": "apple"})
    path = f"/api/rooms/{made['room']}/replay"
    async with playing(server.url, made) as player:
        await player.play(guess("crane"), guess("apple"))
        won = player.board
        await player.play(RESTART, {"kind": "type", "text": "ab"}, RESTART, {"kind": "type", "text": "xyz"})
        assert replayed(await get(server.url, path)).boards["main"] == player.board
    first = await get(server.url, f"{path}?round=1")
    assert replayed(first).boards["main"] == won
    assert [step["at_ms"] for step in first["steps"]] == sorted(step["at_ms"] for step in first["steps"])
    assert replayed(await get(server.url, f"{path}?round=2")).boards["main"].status == "ended"
    for number in (0, 4):
        assert failure(await request(server.url, "GET", f"{path}?round={number}"))[:2] == (404, "unknown_round")


@pytest.mark.parametrize("token", [None, "wrong", "guest"])
async def test_only_the_host_deletes_a_room(one_server, token):
    made = await create(one_server.url, mode="coop")
    token = (await join(one_server.url, made))["token"] if token == "guest" else token
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    assert (await request(one_server.url, "DELETE", f"/api/rooms/{made['room']}", headers=headers)).status_code == 403
    await get(one_server.url, f"/api/rooms/{made['room']}")


async def test_a_deleted_room_closes_its_sockets_and_is_gone_everywhere(server):
    made = await create(server.url, options={"answer": "apple"}, mode="coop", public=True)
    path = f"/api/rooms/{made['room']}"
    async with playing(server.url, made) as player, watching(server.url, made) as spectator:
        await player.play(guess("apple"))
        deleted = await request(server.url, "DELETE", path, headers={"Authorization": f"Bearer {made['token']}"})
        assert (deleted.status_code, (await player.closed())[0], (await spectator.closed())[0]) == (204, 4404, 4404)
    for gone in (path, f"{path}/replay", f"{path}/results"):
        assert failure(await request(server.url, "GET", gone))[:2] == (404, "unknown_room")
    assert (await request(server.url, "POST", "/api/codes", json={"code": made["code"]})).status_code == 404
    assert made["room"] not in str(await get(server.url, "/api/rooms"))
    async with opened(server.url, made["room"]) as late:
        await late.hello()
        assert (await late.closed())[0] == 4404


async def test_a_room_made_on_one_process_is_played_and_watched_through_another_at_once(serve, redis):
    one, other = serve(store=redis.url).url, serve(store=redis.url).url
    made = await create(one, "minesweeper", mode="coop")
    async with (
        playing(other, made) as host,
        playing(one, await join(other, made)) as guest,
        watching(one, made) as seen,
    ):
        for col in range(9):
            for row in range(4):
                await host.send_move(flag(row, col))
                await guest.send_move(flag(row + 4, col))
        for wire in (host, guest, seen):
            await wire.until(lambda wire=wire: len(wire.board.cells) == 72)
        assert host.board == guest.board == seen.board
        assert [message["type"] for message in seen.messages].count("snapshot") == 1


async def test_a_replay_is_there_while_its_round_is_being_archived(server):
    for _ in range(10):
        made = await create(server.url, options={"answer": "apple"})
        async with playing(server.url, made) as player:
            await player.play(guess("apple"))
            path = f"/api/rooms/{made['room']}/replay"
            for replay in await asyncio.gather(*(get(server.url, path) for _ in range(3))):
                assert replayed(replay).boards["main"] == player.board
