"""One room's trouble stays its own."""

import asyncio
import socket
import subprocess

import psutil

from kibitz_engines import Action, Game, Options, View
from kibitz_server.stores.opening import store_at
from kibitz_server.stores.redis.script import bucket_of
from support.processes import KIBITZ, clean_environment
from support.waiting import until
from support.wire import (
    RESTART,
    START,
    create,
    failure,
    flag,
    get,
    guess,
    join,
    metric,
    mines_at,
    playing,
    request,
)


async def test_a_room_id_cannot_name_another_key_of_the_store(serve, redis):
    url = serve(store=redis.url).url
    async with store_at(redis.url) as store:
        room = next(name for n in range(10_000) if bucket_of(name := f"{n:024x}") == bucket_of(f"{name}:journal"))
        await store.append_and_wait(room, "{}", creates=True)
    assert failure(await request(url, "GET", f"/api/rooms/{room}:journal"))[:2] == (404, "unknown_room")


async def test_an_entry_of_a_later_version_in_an_open_room_is_refused_at_once(serve, store):
    url = serve(store=store).url
    made = await create(url)
    await get(url, f"/api/rooms/{made['room']}")
    async with store_at(store) as other:
        await other.append_and_wait(made["room"], '{"do":"future"}')
    status, _, message = failure(await request(url, "GET", f"/api/rooms/{made['room']}"))
    assert status == 503 and "later version" in message


async def test_a_room_that_is_removed_just_after_a_move_does_not_come_back_to_the_lobby(serve, tmp_path):
    url = serve("--heartbeat-seconds", 60).url
    made = await create(url, public=True, options={"answer": "apple"})
    async with playing(url, made) as player:
        await player.next("presence")
        subprocess.run([*KIBITZ, "remove", "room", made["room"]], cwd=tmp_path, env=clean_environment(), check=True)

    # The player's leaving makes the server, which has heard nothing, count again.
    async def closed_and_unlisted():
        return await metric(url, "rooms") == 0 and not (await get(url, "/api/rooms"))["rooms"]

    await until(closed_and_unlisted)


GAME = """
from kibitz_engines import Action, Game, Options, View

class Go(Action):
    pass

class Changing(Game[Options, Go]):
    name = "changing"
    {}

    def apply(self, action, turn):
        pass

    def view(self):
        return View({{"status": "playing"}})
"""


async def test_a_game_that_cannot_read_its_old_state_says_so_and_loses_nothing(serve, tmp_path):
    def rewrite(state):
        (tmp_path / "changing.py").write_text(GAME.format(state))

    rewrite("count: int = 0")
    server = serve("--game", "changing:Changing", env={"PYTHONDONTWRITEBYTECODE": "1"})
    made = await create(server.url, "changing")
    path = f"/api/rooms/{made['room']}"
    async with playing(server.url, made) as player:
        await player.play(RESTART)
    await get(server.url, f"{path}/results")  # It waits for the checkpoint.
    rewrite("count: list[str] = []")
    server.restart()
    status, _, message = failure(await request(server.url, "GET", path))
    assert status == 503 and "raise its `version`" in message
    await request(server.url, "GET", path)
    assert server.log.count(f"Room {made['room']}: changing cannot read this room") == 1
    rewrite("count: int = 0")
    server.restart()
    assert (await get(server.url, path))["boards"]["main"]["fields"]["status"] == "playing"


async def test_an_id_on_a_message_that_is_no_move_spends_nothing(one_server):
    async with playing(one_server.url, await create(one_server.url, "minesweeper")) as player:
        await player.send({"type": "chat", "id": 1000})
        assert (await player.next("error"))["id"] == 1000
        await player.play(flag(0, 0))
        assert player.board.cells


async def test_a_round_that_never_started_is_trimmed_too(serve, tmp_path):
    url = serve().url
    made = await create(url, mode="race")
    async with playing(url, made) as host:
        await host.move(guess("crane"))
        restarted = (await host.move(RESTART))["seq"]
    await get(url, f"/api/rooms/{made['room']}/results")
    async with store_at(str(tmp_path / "kibitz.db")) as store:
        assert [entry.seq for entry in (await store.read(made["room"], 0))[1]] == [restarted]


async def test_slow_work_for_one_address_is_cut_off(serve):
    url = serve("--work-seconds-per-minute", 0.01).url
    hopeless = {"game": "minesweeper", "options": {"rows": 128, "cols": 128, "mines": 8000, "no_guess": True}}
    status, _, message = failure(await request(url, "POST", "/api/rooms", json=hopeless))
    assert status == 429 and "work_seconds_per_minute" in message
    long_seed = {"game": "roguelike", "options": {"seed": "x" * 257}}
    assert "seed" in failure(await request(url, "POST", "/api/challenges", json=long_seed))[2]
    assert (await request(url, "POST", "/api/qr", json={"text": "😀" * 100})).status_code == 413


async def test_an_http_answer_that_nobody_reads_is_dropped(serve):
    server = serve("--stall-seconds", 0.2)
    made = await create(server.url, "minesweeper", mode="race", options=mines_at((0, 0), rows=128, cols=128))
    for _ in range(11):
        await join(server.url, made)
    async with playing(server.url, made) as host:
        await host.play(START)
    whole = len((await request(server.url, "GET", f"/api/rooms/{made['room']}")).content)
    process = psutil.Process(server.child.pid)
    with socket.socket() as idle:
        idle.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        idle.connect(("127.0.0.1", server.port))
        idle.sendall(f"GET /api/rooms/{made['room']} HTTP/1.1\r\nHost: x\r\n\r\n".encode())
        assert whole > 8_000_000 and await asyncio.to_thread(idle.recv, 1)
        await until(lambda: idle.getsockname() not in [link.raddr for link in process.net_connections()])


class Deal(Action):
    pass


class Hands(Game[Options, Deal]):
    name = "hands"
    modes = ("coop", "race")
    dealt: int = 0

    def apply(self, action, turn):
        self.dealt += 1

    def view(self):
        return View({"status": "playing"})

    masked_view = view

    def private_view(self, seat):
        return View({"dealt": self.dealt})


async def test_a_latecomer_and_a_racer_each_have_a_hand(kibitz_table):
    async with kibitz_table(Hands) as table:
        late = await table.client.join(table.seats[0].room, table.seats[0].invite)
        async with table.client.play(late) as room:
            assert room.view.boards["private"].fields == {"dealt": 0}
    async with kibitz_table(Hands, mode="race", seats=2) as table:
        await table.players[1].move({"kind": "deal"})
        await table.players[0].lock()
        assert [player.view.boards["private"].fields["dealt"] for player in table.players] == [0, 1]
        assert "private" not in table.spectator.view.boards
