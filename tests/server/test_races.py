import asyncio
import csv
import io
from contextlib import AsyncExitStack

import pytest

from kibitz_client import Client
from kibitz_server.records.results import COLUMNS, as_csv
from support.waiting import until
from support.wire import (
    RESTART,
    START,
    create,
    failure,
    get,
    guess,
    join,
    opened,
    playing,
    post,
    request,
    reveal,
    watching,
)

WRONG = ["moist", "turbo", "vouch", "frown", "crumb", "sight"]


async def race(url, guests=1, game="wordle", options=None):
    made = await create(url, game, options={"answer": "apple"} if options is None else options, mode="race")
    return made, *[await join(url, made) for _ in range(guests)]


async def results(url, made):
    return (await get(url, f"/api/rooms/{made['room']}/results"))["results"]


def letters(wire, seat):
    return "".join(cell.get("char", "") for cell in wire.view.boards[seat].cells.values())


async def test_a_race_from_the_countdown_to_the_standings(server):
    url = server.url
    made, second = await race(url)
    async with playing(url, made) as host, playing(url, second) as guest, watching(url, made) as screen:
        assert (await guest.move(guess("apple")))["code"] == "not_started"
        await host.play({"kind": "room.start", "countdown_ms": 300, "time_limit_ms": 600_000})
        await guest.until(lambda: guest.view.room["phase"] == "playing")
        await guest.play(*map(guess, WRONG))
        assert guest.view.boards["2"].status == "lost" and "answer" not in guest.view.boards["2"].fields
        assert 0 < (await screen.next("tick"))["remaining_ms"] < 600_000

        async with playing(url, await join(url, made, name="Late")) as late:
            await host.play(guess("moist"), guess("apple"))
            for wire in (screen, guest, late):
                await wire.until(lambda wire=wire: wire.view.boards["1"].finished)
                assert len(wire.view.boards["1"].cells) == 10 and not letters(wire, "1")
            assert (letters(host, "1"), letters(host, "2")) == ("moistapple", "")
            await late.play(guess("apple"))
        await screen.until(lambda: screen.view.room["phase"] == "finished")
        assert (letters(screen, "1"), screen.view.boards["2"].fields["answer"]) == ("moistapple", "apple")
        rows = await results(url, made)
        assert [(row["seat"], row["place"], row["points"]) for row in rows] == [("3", 1, 3), ("1", 2, 2), ("2", 3, 1)]
        assert rows[0]["elapsed_ms"] >= rows[1]["elapsed_ms"], "a latecomer's time runs from the countdown's end"

        await host.play({**RESTART, "options": {"answer": "eagle"}}, START, guess("eagle"), {"kind": "room.end"})
        totals = [(row["seat"], row["place"], row["total"]) for row in await results(url, made) if row["round"] == 2]
        assert totals == [("1", 1, 5), ("2", 2, 1), ("3", 2, 3)]


async def test_a_move_during_the_countdown_is_refused(server):
    made, _ = await race(server.url)
    async with playing(server.url, made) as host:
        await host.play({"kind": "room.start", "countdown_ms": 60_000})
        assert (host.view.room["phase"], (await host.move(guess("apple")))["code"]) == ("countdown", "not_started")


@pytest.mark.parametrize("game", ["minesweeper", "roguelike"])
async def test_racers_get_the_same_board(server, game):
    made, second = await race(server.url, game=game, options={})
    async with playing(server.url, made) as host, playing(server.url, second) as guest:
        await host.play(START)
        await guest.until(lambda: guest.view.room["phase"] == "playing")
        assert host.view.boards["1"] == guest.view.boards["2"] != guest.view.boards["1"]


async def test_the_time_limit_ends_a_round_whose_process_died_with_nobody_connected(serve, store):
    server = serve(store=store)
    made, _ = await race(server.url)
    async with playing(server.url, made) as host:
        await host.play({**START, "time_limit_ms": 1_000})
        server.restart()
    assert [(row["status"], row["elapsed_ms"]) for row in await until(lambda: results(server.url, made))] == [
        ("ended", 1_000)
    ] * 2


async def test_the_host_locks_renames_relinks_removes_and_sits_out(server):
    url = server.url
    made, second, third = await race(url, guests=2)
    async with playing(url, made) as host, playing(url, second) as lost, playing(url, third) as removed:
        await host.play({"kind": "room.lock"}, {"kind": "room.play", "on": False})
        refused = await request(url, "POST", f"/api/rooms/{made['room']}/seats", json={"invite": made["invite"]})
        assert failure(refused)[:2] == (403, "not_allowed")
        await host.play(
            {"kind": "room.rename", "seat": "2", "name": " Kind  name "}, {"kind": "room.remove", "seat": "3"}
        )
        token = (await host.move({"kind": "room.relink", "seat": "2"}))["private"]["token"]
        assert ((await removed.closed())[0], (await lost.closed())[0]) == (4403, 4403)
        assert token not in str(lost.messages)
        for old in (second, third):
            async with opened(url, made["room"]) as wire:
                await wire.hello(old["token"])
                assert (await wire.closed())[0] == 4403
        await host.play(START)
        assert (await host.move(guess("apple")))["code"] == "not_allowed"
        assert (await host.move({"kind": "room.remove", "seat": "1"}))["code"] == "illegal_move"
        async with playing(url, {**second, "token": token}) as back:
            await back.play(guess("apple"))
    assert [(row["name"], row["status"]) for row in await results(url, made)] == [("Kind name", "won")]


async def test_a_code_is_found_as_people_type_it_and_a_wrong_invite_is_refused(server):
    made, _ = await race(server.url)
    typed = f" {made['code'][:3].lower()}-{made['code'][3:]} "
    assert await post(server.url, "/api/codes", code=typed) == {"room": made["room"], "invite": made["invite"]}
    for body in ({}, {"invite": "é"}):
        assert (await request(server.url, "POST", f"/api/rooms/{made['room']}/seats", json=body)).status_code == 403


async def test_results_open_in_excel_with_every_name_as_text(one_server):
    url, names = one_server.url, ["=1+1", "민수", 'a,"b"']
    made, *_ = await race(url, guests=0)
    for name in names:
        await join(url, made, name=name)
    async with playing(url, made) as host:
        await host.play(START, {"kind": "room.end"})
    content = (await request(url, "GET", f"/api/rooms/{made['room']}/results?format=csv")).content
    assert content.startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    assert [row["name"] for row in rows] == ["Player 1", "'=1+1", *names[1:]]


@pytest.mark.parametrize(
    ("name", "written"), [("+1", "'+1"), ("-1", "'-1"), ("@x", "'@x"), ("a;=1", "a;'=1"), ("a=1", "a=1")]
)
def test_no_cell_of_the_csv_starts_a_formula(name, written):
    assert f'"{written}"' in as_csv([{**dict.fromkeys(COLUMNS, 1), "name": name}]).decode()


async def bytes_to_a_spectator(url, players):
    made, *guests = await race(url, guests=players - 1)
    async with AsyncExitStack() as stack:
        wires = [await stack.enter_async_context(playing(url, seat)) for seat in (made, *guests)]
        spectator = await stack.enter_async_context(watching(url, made))
        await wires[0].play(START)
        for wire in wires:
            await wire.play(guess("moist"), guess("apple"))
        await spectator.until(lambda: spectator.view.room["phase"] == "finished")
    return sum(len(str(message)) for message in spectator.messages if message["type"] in ("diff", "snapshot"))


async def test_bytes_to_one_viewer_grow_no_faster_than_the_players(one_server):
    assert await bytes_to_a_spectator(one_server.url, 25) <= 5.2 * await bytes_to_a_spectator(one_server.url, 5)


@pytest.mark.timeout(300)
async def test_100_players_and_100_spectators_on_two_processes_agree_after_one_is_killed(serve, redis):
    servers = [serve("--no-rate-limits", store=redis.url) for _ in range(2)]
    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(Client(server.url, timeout=120)) for server in servers]
        host = await clients[0].create("minesweeper", {"difficulty": "expert", "seed": "crowd"}, mode="race")
        seats = [host, *[await clients[n % 2].join(host.room, host.invite) for n in range(99)]]
        rooms = [clients[n % 2].play(seat) for n, seat in enumerate(seats)]
        rooms += [clients[n % 2].watch(host.room) for n in range(100)]
        await asyncio.gather(*map(stack.enter_async_context, rooms))
        await rooms[0].start(countdown_ms=0)

        async def click(room, number):
            await room.until(lambda: room.view.room["phase"] == "playing")
            hidden = [(row, col) for row in range(16) for col in range(30) if (row, col) not in room.board.cells]
            if not room.board.finished:
                await room.move(reveal(*hidden[number * 7 % len(hidden)]))

        await asyncio.gather(*(click(room, n) for n, room in enumerate(rooms[:100])))
        clicks = asyncio.gather(*(click(room, n) for n, room in enumerate(rooms[:100])))
        await asyncio.to_thread(servers[1].restart)
        await clicks
        await rooms[0].end()
        expected = await clients[0].view(host.room)
        for room in rooms:
            await room.until(lambda room=room: room.view.room["phase"] == "finished")
            assert (room.view.boards, room.view.room) == (expected.boards, expected.room)
            room.view.boards.clear()  # 200 copies of the last snapshot would take gigabytes.
        rows = await clients[1].results(host.room)
        assert len((await request(servers[0].url, "GET", f"/api/rooms/{host.room}")).content) > 2**19
    ranks = [expected.boards[row["seat"]].fields["rank"] for row in rows]
    assert len(rows) == 100 and ranks == sorted(ranks) and ranks[0] != ranks[-1]
