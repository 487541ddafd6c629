import asyncio
import signal
import socket

import pytest
import trustme
import uvicorn

from kibitz_client import Client, Closed, Link, Refused, Seat, Unreachable
from kibitz_client.feed import BACKLOG, Feed
from kibitz_protocol import RoomView
from kibitz_server import Settings, create_app
from support.docs import code_blocks
from support.processes import free_port

APPLE = {"answer": "apple"}
EXAMPLES = code_blocks("your-own-client.md", "python") + code_blocks("reference/python-client.md", "python")


def guess(word):
    return {"kind": "guess", "word": word}


@pytest.fixture
async def client(one_server):
    async with Client(one_server.url) as client:
        yield client


@pytest.mark.parametrize(("index", "last_line"), [(0, "won"), (1, "True"), (2, "1 Ann"), (3, "2 racing")])
def test_the_documented_examples_run(one_server, capsys, index, last_line):
    example = EXAMPLES[index]
    assert 'Client("http://127.0.0.1:8000")' in example
    exec(example.replace("http://127.0.0.1:8000", one_server.url), {})
    assert capsys.readouterr().out.splitlines()[-1] == last_line


def test_playing_takes_under_ten_lines():
    assert len([line for line in EXAMPLES[0].splitlines() if line]) < 10


async def test_moves_in_flight_each_get_their_own_answer(client):
    async with client.play(await client.create("wordle", APPLE)) as room:
        sent = [room.send(guess(word)) for word in ("crane", "no", "apple")]
        first, second, third = await asyncio.gather(*sent, return_exceptions=True)
    assert (first["id"], second.code, third["id"]) == (1, "wrong_length", 3)
    assert (room.board.status, room.elapsed_ms) == ("won", room.board.fields["elapsed_ms"])


async def test_moves_sent_into_a_crash_count_once_and_the_spectator_catches_up(serve):
    server = serve()
    async with Client(server.url) as client:
        seat = await client.create("wordle", APPLE)
        async with client.play(seat) as room, client.watch(seat.room) as viewer:
            await room.move(guess("crane"))
            server.child.send_signal(signal.SIGSTOP)
            in_flight = room.send(guess("slate"))
            server.kill()
            await room.until(lambda: not room.connected)
            while_away = room.send(guess("about"))
            await asyncio.to_thread(server.start)
            await asyncio.gather(in_flight, while_away)
            await viewer.until(lambda: viewer.board == room.board)
            assert room.board.fields["guesses"] == 3
            assert room.elapsed_ms > 0


async def test_a_seat_opened_elsewhere_closes_the_older_and_carries_on_its_ids(client):
    seat = await client.create("wordle", APPLE)
    async with client.play(seat) as older:
        await older.move(guess("crane"))
        async with client.play(seat) as newer:
            with pytest.raises(Closed) as closed:
                await older.until(lambda: False)
            assert closed.value.code == 4409
            with pytest.raises(Closed):
                await older.move(guess("slate"))
            assert (await newer.move(guess("apple")))["id"] == 2


async def test_a_room_that_cannot_open_says_why(client):
    seat = await client.create("wordle")
    for room, code in ((client.watch("nothing"), 4404), (client.play(Seat(seat.room, "1", "wrong")), 4403)):
        with pytest.raises(Closed) as closed:
            async with room:
                pass
        assert closed.value.code == code


async def test_no_server_is_unreachable_at_once():
    async with Client(f"127.0.0.1:{free_port()}") as client:
        assert not await client.ready()
        with pytest.raises(Unreachable):
            await client.create("wordle")
        with pytest.raises(Unreachable):
            async with client.watch("room"):
                pass


async def test_the_host_manages_a_race(client):
    hosts = await client.create("wordle", APPLE, mode="race", public=True)
    anns, bobs = await client.join_by_code(hosts.code.lower()), await client.join(hosts.room, hosts.invite)
    async with client.play(hosts) as host:
        await host.rename(anns.seat, "=Ann")
        await host.remove(bobs.seat)
        await host.lock()
        with pytest.raises(Refused, match="not_allowed"):
            await client.join(hosts.room, hosts.invite)
        async with client.play(Seat(hosts.room, anns.seat, await host.relink(anns.seat))) as ann:
            with pytest.raises(Refused, match="not_allowed"):
                await ann.start()
            await host.start(countdown_ms=0)
            await ann.move(guess("apple"))
        await host.end()
        replay = await client.replay(hosts.room, 1)
        view = RoomView.of(replay["start"])
        for step in replay["steps"]:
            view.apply(step)
        assert view.boards == host.view.boards
        await host.restart({"hard": True})
        assert host.view.room["round"] == 2
    assert [row["name"] for row in await client.results(hosts.room)] == ["=Ann", "Player 1"]
    assert b"=Ann" in await client.results_csv(hosts.room)
    await client.delete(hosts)
    with pytest.raises(Refused, match="unknown_room"):
        await client.view(hosts.room)


async def test_challenges_dailies_and_the_other_routes(client):
    challenge = await client.create_challenge("wordle", APPLE)
    async with client.play(await client.create("wordle", challenge=challenge)) as room:
        await room.move(guess("apple"))
    assert room.board.status == "won"
    assert (await client.challenge(challenge))["game"] == "wordle"
    daily = await client.create("wordle", daily=True)
    assert (await client.view(daily.room)).room["daily"] == (await client.server())["today"]
    assert (await client.leaderboard("wordle", category="hard"))["category"] == "hard"
    assert "rooms" in await client.lobby("wordle")
    assert "<svg" in await client.qr(client.link(daily.room))
    assert "kibitz_" in await client.metrics() and await client.ready()


async def test_a_private_certificate_is_trusted_only_once_it_is_named(tmp_path, monkeypatch):
    authority, own = trustme.CA(), tmp_path / "own.pem"
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(own)
    app = create_app(Settings(store=str(tmp_path / "kibitz.db")))
    server = uvicorn.Server(uvicorn.Config(app, ssl_certfile=own, log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url, serving = f"https://127.0.0.1:{listener.getsockname()[1]}", asyncio.create_task(server.serve([listener]))
        try:
            async with Client(url) as client:
                with pytest.raises(Unreachable, match="CERTIFICATE_VERIFY_FAILED"):
                    await client.games()
            monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
            async with Client(url) as client, client.play(await client.create("wordle", APPLE)) as room:
                await room.move(guess("apple"))
            assert room.board.status == "won"
        finally:
            server.should_exit = True
            await serving


async def test_a_reader_far_behind_skips_to_a_snapshot():
    feed = Feed(lambda: {"type": "snapshot"})
    reader = feed.read()
    await anext(reader)
    for _ in range(BACKLOG + 5):
        feed.publish({"type": "diff"})
    feed.end(None)
    assert [message async for message in reader] == [{"type": "snapshot"}]


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("https://a.test/games/#/room/r1?invite=x%2By", Link("https://a.test/games", "r1", "x+y")),
        (" a.test:81/#/join/ABC234\n", Link("http://a.test:81", code="ABC234")),
        ("http://a.test/#/challenge/c", Link("http://a.test", challenge="c")),
        ("http://a.test/#/room/r?seat=2&token=t", Link("http://a.test", "r", seat="2", token="t")),
    ],
)
def test_links_are_read(text, link):
    assert Link.parse(text) == link
