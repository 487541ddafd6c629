"""Whatever one client can make the server store, hold or compute is bounded. Costs are counted, and never timed."""

import asyncio
import resource
import socket
from contextlib import AsyncExitStack, suppress

import psutil
import pytest
from starlette.responses import Response
from websockets.exceptions import ConnectionClosed

from kibitz_engines import Action, Game, Options, Refusal, View
from kibitz_protocol import Close
from kibitz_protocol.requests import NewRoom, NewSeat
from kibitz_server import Settings
from kibitz_server.access.limits import Limits
from kibitz_server.http.metering import Metering
from kibitz_server.records import leaderboards, results
from kibitz_server.records.listings import sortable
from kibitz_server.replicas import sealer
from kibitz_server.replicas.rerun import written_both
from kibitz_server.rooms import describing
from kibitz_server.runtime.clock import Clock
from kibitz_server.runtime.pacer import Pacer
from kibitz_server.services.puzzles import CHALLENGES
from kibitz_server.stores.opening import store_at
from kibitz_server.stores.whole_rooms import read_room
from support.in_process import Onlooker, move, play, services_on, sit
from support.processes import Redis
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
    opened,
    playing,
    request,
    watching,
)

MIB = 2**20
END = {"kind": "room.end"}
LARGEST = {"rows": 128, "cols": 128, "mines": 0}


@pytest.fixture
def capped(serve):
    """A server that fails, and harms nothing else, if it needs more than 1 GiB."""

    def start(*flags, **more):
        server = serve(*flags, env={"MALLOC_ARENA_MAX": "2"}, **more)
        if hasattr(resource, "prlimit"):
            resource.prlimit(server.child.pid, resource.RLIMIT_DATA, (1024 * MIB, 1024 * MIB))
        return server

    return start


async def stored(address, made):
    async with store_at(str(address)) as store:
        return await read_room(store, made["room"])


async def largest_race(url):
    made = await create(url, "minesweeper", mode="race", options=LARGEST)
    for _ in range(11):
        await join(url, made)
    return made


async def test_a_large_move_is_charged_by_its_size_and_not_stored_if_the_rules_refuse_it(capped, launch, tmp_path):
    redis = launch(Redis(tmp_path, "--maxmemory", "16mb"))
    url = capped("--messages-per-second", 0.01, store=redis.url).url
    async with playing(url, made := await create(url)) as player:
        with suppress(ConnectionClosed):
            for _ in range(200):
                await player.move({"kind": "type", "text": "x" * 16_000})
        codes = [message["code"] for message in player.messages if message["type"] == "error"]
        assert "rate_limited" not in codes[:5] and set(codes[5:]) == {"rate_limited"} and len(codes) < 15
    assert sum(len(entry.command) for entry in (await stored(redis.url, made)).entries) < 1_000


class Say(Action):
    text: str


class Echo(Game[Options, Say]):
    name = "echo"
    heard: int = 0

    def apply(self, action, turn):
        if action.text.startswith(str(self.heard)):
            self.heard += 1
        else:
            raise Refusal("illegal_move", "That is out of order.")

    def view(self):
        return View({"status": "playing", "heard": self.heard})


async def test_a_large_move_that_is_legal_counts_once_and_in_its_order(kibitz_table):
    async with kibitz_table(Echo) as table:
        [player] = table.players
        await asyncio.gather(*(player.move({"kind": "say", "text": f"{n}{' ' * 2_000 * (n % 2)}"}) for n in range(6)))
        assert player.board.fields["heard"] == 6


async def test_a_round_has_a_limit_in_bytes_and_can_still_be_ended(store):
    async with services_on(store, Echo, max_round_bytes=10_000) as (_, services):
        room, mover = await sit(services, await services.rooms.create(NewRoom("echo")))
        with pytest.raises(Refusal, match="max_round_bytes"):
            for number in range(20):
                await play(services, room, mover, {"kind": "say", "text": f"{number}{' ' * 2_000}"})
        assert number == 5
        await play(services, room, mover, END)


async def test_an_address_has_a_limit_on_what_it_stores_through_any_number_of_rooms_and_seats(capped):
    url = capped("--stored-bytes-per-day", 30_000, "--trusted-proxies", "127.0.0.1").url
    async with playing(url, await create(url, "minesweeper")) as player:
        made = [await request(url, "POST", "/api/rooms", json={"game": "minesweeper"}) for _ in range(5)]
        assert [answer.status_code for answer in made] == [201, 201, 201, 429, 429]
        assert "stored_bytes_per_day" in failure(made[-1])[2]
        answers = [await player.move(flag(0, 0)) for _ in range(20)]
        assert answers[0]["type"] == "ack" and "stored_bytes_per_day" in answers[-1]["message"]
    elsewhere = {"X-Forwarded-For": "192.0.2.1"}
    assert (await request(url, "POST", "/api/rooms", json={"game": "wordle"}, headers=elsewhere)).is_success


async def test_an_address_has_limits_on_messages_and_requests_however_many_sockets_it_opens(capped):
    url = capped("--address-messages-per-second", 2, "--requests-per-minute", 30).url
    made = await create(url)
    async with watching(url, made) as one, watching(url, made) as other:
        for wire in (one, other) * 20:
            await wire.send({"type": "ping"})
        assert "address_messages_per_second" in (await other.next("error"))["message"]
    answers = await asyncio.gather(*(request(url, "GET", "/api/games") for _ in range(30)))
    assert any("requests_per_minute" in answer.text for answer in answers)
    async with opened(url, made["room"]) as late:
        assert (await late.closed())[0] == Close.RATE_LIMITED
    assert (await request(url, "GET", "/readyz")).is_success


async def test_dealing_huge_races_is_charged_before_it_is_done(capped, tmp_path):
    server = capped("--work-seconds-per-minute", 3)
    made = await largest_race(server.url)
    async with playing(server.url, made) as host:
        await host.play(START, RESTART)
        answer = await host.move(START)
        assert answer["code"] == "rate_limited" and "work_seconds_per_minute" in answer["message"]
        assert host.view.room["phase"] == "waiting"


async def test_many_gets_of_a_large_replay_are_built_only_as_fast_as_they_are_read(capped):
    server = capped("--buffered-bytes-per-address", 8 * MIB, "--work-seconds-per-minute", 100)
    made, process = await largest_race(server.url), psutil.Process(server.child.pid)
    async with playing(server.url, made) as host:
        await host.play(START)
    await get(server.url, f"/api/rooms/{made['room']}/results")
    path, before = f"/api/rooms/{made['room']}/replay", process.memory_info().rss
    readers = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(80)]

    def answered():
        found = []
        for reader in readers:
            with suppress(BlockingIOError):
                found += [reader] * bool(reader.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT))
        return found

    for reader in readers:
        reader.sendall(f"GET {path} HTTP/1.1\r\nHost: x\r\n\r\n".encode())
    await until(answered)
    async with playing(server.url, await create(server.url)) as other:
        await other.play(guess("crane"))
    first = answered()
    assert len(first) <= 2
    for reader in first:
        readers.remove(reader)
        reader.close()
    await until(answered)
    assert process.memory_info().rss - before < 150 * MIB
    for reader in readers:
        reader.close()


async def test_a_get_that_is_refused_reads_no_replay(capped, redis):
    url = capped("--work-seconds-per-minute", 0.02, store=redis.url).url
    made = await create(url, "minesweeper", mode="race", options={"rows": 20, "cols": 20, "mines": 0})
    async with playing(url, made) as host:
        await host.play(START)
    await get(url, f"/api/rooms/{made['room']}/results")
    async with store_at(redis.url) as store:
        size = len(await store.replay(made["room"], 1))

    async def sent_by_redis():
        reader, writer = await asyncio.open_connection("127.0.0.1", redis.port)
        writer.write(b"INFO stats\r\n")
        await reader.readuntil(b"total_net_output_bytes:")
        number = int(await reader.readline())
        writer.close()
        return number

    before = await sent_by_redis()
    answers = await asyncio.gather(*(request(url, "GET", f"/api/rooms/{made['room']}/replay") for _ in range(80)))
    served = sum(answer.is_success for answer in answers)
    assert 0 < served < 40 and await sent_by_redis() - before < (served + 10) * size


async def test_an_answer_counts_as_unread_while_even_its_headers_cannot_be_sent():
    """As for a request that is pipelined behind an answer which the client does not read."""
    limits, is_stuck = Limits(Settings(buffered_bytes_per_address=MIB, stall_seconds=0.01), Clock()), asyncio.Event()

    async def send(_):
        is_stuck.set()
        await asyncio.Future()

    app = Metering(Response(b"x" * 2 * MIB), limits, None)
    answering = asyncio.create_task(app({"type": "http", "path": "/", "client": ("here", 1)}, None, send))
    await is_stuck.wait()
    with pytest.raises(Refusal, match="buffered_bytes_per_address"):
        async with limits.of("here").fetching():
            pass
    answering.cancel()


async def test_opening_rooms_that_were_put_away_is_charged_by_their_cells(capped):
    server = capped()
    rooms = [await create(server.url, "minesweeper", options=LARGEST) for _ in range(30)]
    server.kill()
    url = capped("--work-seconds-per-minute", 0.2).url
    answers = await asyncio.gather(*(request(url, "DELETE", f"/api/rooms/{made['room']}") for made in rooms))
    assert any("work_seconds_per_minute" in answer.text for answer in answers)
    assert await metric(url, "rooms") < 15


async def test_bodies_that_never_end_hold_a_bounded_amount(capped):
    server = capped("--buffered-bytes-per-address", MIB)
    head = b"POST /api/rooms HTTP/1.1\r\nHost: x\r\nContent-Length: 1000000\r\n\r\n"
    links = [await asyncio.open_connection("127.0.0.1", server.port) for _ in range(2)]
    for _, writer in links:
        writer.write(head + b" " * 900_000)
    reading = [asyncio.create_task(reader.readuntil(b"}}")) for reader, _ in links]
    done, waiting = await asyncio.wait(reading, return_when=asyncio.FIRST_COMPLETED)
    assert b"buffered_bytes_per_address" in done.pop().result()
    for task in waiting:
        task.cancel()
    for _, writer in links:
        writer.close()

    async def takes_a_body():
        return (
            await request(server.url, "POST", "/api/rooms", content=b'{"game":"wordle"}' + b" " * 900_000)
        ).is_success

    await until(takes_a_body)


async def test_a_backlog_of_rounds_is_archived_one_at_a_time_and_a_replay_over_the_limit_is_left_out(
    store, monkeypatch
):
    async with services_on(store, max_replay_bytes=100_000) as (context, services):
        asked = NewRoom("minesweeper", {"rows": 30, "cols": 30, "mines": 0}, mode="race")
        room, mover = await sit(services, made := await services.rooms.create(asked))
        sizes, archive, backlog_is_made = [], context.store.archive, asyncio.Event()

        async def late_archive(room_id, at, state, replays, *more, **named):
            await backlog_is_made.wait()
            sizes.append([len(text) for _, text in replays])
            return await archive(room_id, at, state, replays, *more, **named)

        monkeypatch.setattr(context.store, "archive", late_archive)
        for action in (START, RESTART) * 5 + ({**RESTART, "options": {**LARGEST, "rows": 40}}, START):
            await play(services, room, mover, action)
        backlog_is_made.set()
        assert {row["round"] for row in await services.watching.results(made["room"])} == {1, 2, 3, 4, 5, 7}
        assert [len(each) for each in sizes if each] == [1] * 5 and max(map(sum, sizes)) <= 100_000
        with pytest.raises(Refusal, match="no replay"):
            await services.watching.replay(made["room"], 7, None)


class Nudge(Action):
    pass


class Metronome(Game[Options, Nudge]):
    name = "metronome"
    beats: int = 0

    def apply(self, action, turn):
        turn.deadline = turn.now + 5

    def on_deadline(self, turn):
        self.beats, turn.deadline = self.beats + 1, turn.now + 5

    def view(self):
        return View({"status": "playing", "beats": self.beats})


def beats_of(room):
    return room.round.boards["main"].fields["beats"]


async def test_a_deadline_that_renews_itself_keeps_the_journal_short_and_the_player_can_come_back(store):
    async with services_on(store, Metronome, max_round_entries=20) as (_, services):
        room, mover = await sit(services, made := await services.rooms.create(NewRoom("metronome")))
        room.feed.join(Onlooker())
        await play(services, room, mover, {"kind": "nudge"})
        await until(lambda: room.room.state.sealed_seq > 100, timeout=60)
        room, mover = await sit(services, made)
        await play(services, room, mover, {"kind": "nudge"})
        await play(services, room, mover, END)
        replay = await services.watching.replay(made["room"], 1, None)
        assert replay.count(b'"beats"') == beats_of(room.room) + 1


async def test_a_game_that_runs_on_with_nobody_there_is_woken_rarely_and_ended_at_last(store):
    async with services_on(store, Metronome, max_idle_deadlines=300) as (_, services):
        room, mover = await sit(services, made := await services.rooms.create(NewRoom("metronome")))
        await play(services, room, mover, {"kind": "nudge"})
        await until(lambda: beats_of(room.room) > 100)
        assert room.room.seq < 30
        room.feed.join(Onlooker())
        await until(lambda: room.room.round.phase == "finished")
        assert describing.room_view(room.room)["ended_by"] == "abandoned" and beats_of(room.room) >= 300
        assert [row["status"] for row in await services.watching.results(made["room"])] == ["ended"]


async def test_a_long_round_is_sealed_although_moves_come_faster_than_its_replay_can_be_written(store, monkeypatch):
    async with services_on(store, max_round_entries=30, rate_limits=False) as (_, services):
        host = await services.rooms.create(NewRoom("minesweeper", mode="coop"))
        guest = {**host, **await services.rooms.join(host["room"], NewSeat(host["invite"]))}
        for _ in range(19):
            room, mover = await sit(services, host)

        async def overtaken_if_long(recording, pause, **named):
            new_steps = sum(piece.startswith(b',{"at_ms"') for piece in recording.pieces(masked=False))
            if new_steps > 5 and room.room.round.state.moves < 29:
                await play(services, room, mover, flag(0, 0))
            return await written_both(recording, pause, **named)

        monkeypatch.setattr(sealer, "written_both", overtaken_if_long)
        for _ in range(10):
            await play(services, room, mover, flag(0, 0))
        await sit(services, guest)
        assert room.room.state.sealed_seq and (moves := room.room.round.state.moves) == 11
        assert (await services.watching.replay(host["room"], 1, None)).count(b'"at_ms"') == moves + 1


async def test_many_reconnects_neither_grow_the_journal_nor_use_up_the_round(store):
    async with services_on(store, max_round_entries=10, rate_limits=False) as (_, services):
        room, mover = await sit(services, made := await services.rooms.create(NewRoom("minesweeper")))
        await play(services, room, mover, flag(0, 0))
        for _ in range(45):
            room, mover = await sit(services, made)
        assert len((await stored(store, made)).entries) <= 12
        await play(services, room, mover, flag(1, 1))
        assert (await services.watching.replay(made["room"], 1, None)).count(b"flagged") == 2


@pytest.mark.parametrize("restart_comes_first", [False, True])
async def test_seats_that_are_taken_while_a_restart_is_planned_cannot_pass_the_limit_on_cells(
    store, restart_comes_first
):
    async with services_on(store, max_cells=1_000) as (_, services):
        room, mover = await sit(services, made := await services.rooms.create(NewRoom("minesweeper", mode="race")))
        larger = {**RESTART, "options": {"rows": 20, "cols": 20, "mines": 10}}
        restart, _ = await services.room_actions.prepare(room, mover, move(1, larger))
        joins = [asyncio.create_task(services.rooms.join(made["room"], NewSeat(made["invite"]))) for _ in range(6)]
        if restart_comes_first:
            # The joins have then checked their limit against the old round, and are stored after the new one.
            ask = room.replica.ask
            restarted = asyncio.Event()

            async def after_the_restart(command):
                await restarted.wait()
                return await ask(command)

            room.replica.ask = after_the_restart
            await until(lambda: len(services.rooms._joining) == 6)
            await ask(restart)
            restarted.set()
            refused = [
                each for each in await asyncio.gather(*joins, return_exceptions=True) if isinstance(each, Refusal)
            ]
            assert len(refused) == 5 and "max_cells" in refused[0].message
        else:
            await asyncio.gather(*joins)
            with pytest.raises(Refusal, match="max_cells"):
                await room.replica.ask(restart)
        assert room.room.round.plan.cells * len(room.room.round.players) <= 1_000


async def test_challenges_that_expire_together_all_go_in_one_pass(store):
    async with services_on(store) as (context, services):
        kept = await services.puzzles.create_challenge("wordle", {}, None)
        await asyncio.gather(*(context.store.put(CHALLENGES, f"{n:024x}", "{}", order=sortable(1)) for n in range(600)))
        await services.puzzles.expire()
        assert [row.key for row in await context.store.scan_all(CHALLENGES)] == [kept]


async def test_a_room_of_very_many_rounds_keeps_few_rows_and_is_deleted_in_few_round_trips(store, monkeypatch):
    monkeypatch.setattr(leaderboards, "ROUNDS_ALWAYS_RANKED", 20)
    monkeypatch.setattr(leaderboards, "SHOWN", 5)
    async with services_on(store, rate_limits=False) as (context, services):
        asked = NewRoom("minesweeper", {"rows": 2, "cols": 2, "mines": 0})
        monkeypatch.setattr(context.games.named("minesweeper").game, "category", lambda options: "all")
        room, mover = await sit(services, made := await services.rooms.create(asked))
        for _ in range(60):
            await play(services, room, mover, {"kind": "reveal", "row": 0, "col": 0})
            await play(services, room, mover, RESTART)
        await services.watching.results(made["room"])
        assert len((await services.watching.leaderboard("minesweeper", "all", None))["rows"]) == 5
        assert len(await context.store.scan_all("leaders:minesweeper:all:all")) == 20
        trips, run = [], context.store.backend.run
        monkeypatch.setattr(context.store.backend, "run", lambda *ops, **named: trips.append(ops) or run(*ops, **named))
        await services.removal.delete(made["room"])
        assert len(trips) < 20 and not await context.store.scan("leaders:minesweeper:all:all")


async def test_old_results_go_even_where_later_rounds_were_never_played(store, monkeypatch):
    monkeypatch.setattr(results, "ROUNDS_KEPT", 2)
    async with services_on(store, rate_limits=False) as (_, services):
        asked = NewRoom("minesweeper", {"rows": 2, "cols": 2, "mines": 0}, mode="race")
        room, mover = await sit(services, made := await services.rooms.create(asked))
        for action in (START, RESTART, START, RESTART, RESTART, RESTART) * 3:
            await play(services, room, mover, action)
        assert {row["round"] for row in await services.watching.results(made["room"])} == {9, 10}


async def test_a_class_of_40_behind_one_address_meets_no_limit_in_an_expert_race(capped):
    url = capped().url
    made = await create(url, "minesweeper", mode="race", options={"difficulty": "expert"})
    async with AsyncExitStack() as stack:
        host = await stack.enter_async_context(playing(url, made))
        pupils = [await stack.enter_async_context(playing(url, await join(url, made))) for _ in range(40)]
        await host.play(START)

        async def flag_some(pupil):
            await pupil.until(lambda: pupil.view.room["phase"] == "playing")
            return {(await pupil.move(flag(n, 29))).get("code") for n in range(10)}

        assert set().union(*await asyncio.gather(*map(flag_some, pupils))) <= {None, "illegal_move"}
        await host.play(RESTART)
        for pupil in pupils:
            await pupil.until(lambda pupil=pupil: pupil.view.room["phase"] == "waiting")
        paths = [f"/api/rooms/{made['room']}/{page}" for page in ("results", "replay?round=1")] * 40
        answers = await asyncio.gather(*(request(url, "GET", path) for path in paths))
        assert {answer.status_code for answer in answers} == {200}


async def test_long_work_pays_and_rests_for_its_own_time_and_not_for_what_ran_while_it_waited():
    now, charged = [0.0], []
    pause = Pacer(Clock(lambda: now[0], lambda: now[0]), lambda _, seconds: charged.append(seconds)).pause_for("here")
    await asyncio.sleep(0)
    now[0] += 1
    await pause()
    now[0] += 1 / 128
    await pause()
    assert charged == [1 / 128]
