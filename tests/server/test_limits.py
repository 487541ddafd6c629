import asyncio
import json
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import pytest
from websockets.exceptions import ConnectionClosed

from kibitz_server import Settings, create_app
from kibitz_server.access.limits import address_of
from kibitz_testing.table import serving
from support.waiting import until
from support.wire import (
    RESTART,
    create,
    failure,
    flag,
    get,
    guess,
    join,
    metric,
    mines_at,
    opened,
    playing,
    request,
    reveal,
    watching,
)


@pytest.fixture
def limited(tmp_path):
    """A server in the test's own loop, under plain uvicorn as on a host site."""

    @asynccontextmanager
    async def start(**settings):
        async with serving(create_app(Settings(store=str(tmp_path / "kibitz.db"), **settings))) as url:
            yield url

    return start


async def test_a_message_over_the_limit_closes_with_1009(one_server, limited):
    async with limited() as mounted:
        for url in (one_server.url, mounted):
            async with playing(url, await create(url)) as player:
                assert (await player.move(guess("x" * 16_000)))["type"] == "error"
                await player.send_move(guess("x" * 65_536))
                assert (await player.closed())[0] == 1009


async def test_options_that_fill_a_body_fit_the_hosts_restart_and_nobody_elses(serve, limited):
    options = {"words": "apple crane"}
    options["words"] += " " * (100_000 - len(json.dumps({"game": "wordle", "mode": "coop", "options": options})))
    restart = {**RESTART, "options": options}
    async with limited(max_body_bytes=100_000) as mounted:
        for url in (serve("--max-body-bytes", 100_000, store="served.db").url, mounted):
            made = await create(url, mode="coop", options=options)
            async with playing(url, made) as host, playing(url, await join(url, made)) as guest:
                await host.play(restart)
                assert host.view.room["round"] == 2
                await guest.send_move(restart)
                await host.send_move({**RESTART, "options": {"words": " " * 102_000}})
                for code, reason in (await guest.closed(), await host.closed()):
                    assert code == 1009 and "max_body_bytes" in reason


async def test_a_socket_that_never_says_hello_is_closed(limited):
    async with limited(hello_seconds=0.1) as url, opened(url, "any") as silent:
        code, reason = await silent.closed()
        assert code == 4400 and "hello_seconds" in reason


async def test_a_flood_is_refused_and_then_closed_and_reconnecting_does_not_refill_the_seat(serve):
    url = serve("--messages-per-second", "0.01", "--message-burst", "30").url
    made = await create(url, "minesweeper")
    async with playing(url, made) as player:
        await player.play(*(flag(0, 0) for _ in range(20)))
        error = await player.move(flag(0, 0))
        assert (error["id"], error["code"]) == (21, "rate_limited") and "messages_per_second" in error["message"]
        with suppress(ConnectionClosed):
            for _ in range(40):
                await player.send_move(flag(0, 0))
        assert (await player.closed())[0] == 4429 and not player.board.cells
    async with opened(url, made["room"]) as again:
        await again.hello(made["token"])
        assert (await again.closed())[0] == 4429


async def test_restarts_and_large_openings_count_as_many_messages(limited):
    async with limited(messages_per_second=0.01, message_burst=50) as url:
        async with playing(url, await create(url)) as player:
            assert [(await player.move(RESTART)).get("code") for _ in range(2)] == [None, "rate_limited"]
        async with playing(url, await create(url, "minesweeper", options=mines_at((0, 0), rows=70, cols=70))) as player:
            await player.play(reveal(69, 69))
            assert (await player.move(flag(0, 0)))["code"] == "rate_limited"


async def test_new_rooms_and_sockets_from_one_address_are_limited(limited):
    async with limited(creations_per_minute=1, connections_per_address=2) as url:
        made = await create(url)
        status, code, message = failure(await request(url, "POST", "/api/rooms", json={"game": "wordle"}))
        assert (status, code) == (429, "rate_limited") and "creations_per_minute" in message
        async with watching(url, made), watching(url, made), opened(url, made["room"]) as third:
            code, reason = await third.closed()
            assert code == 4429 and "connections_per_address" in reason

        async def all_closed():
            return await metric(url, "connections") == 0

        await until(all_closed)
        async with watching(url, made), watching(url, made):
            pass


@pytest.mark.parametrize(("flags", "second_status"), [((), 429), (("--trusted-proxies", "127.0.0.0/8"), 201)])
async def test_a_forwarded_address_is_believed_only_from_a_named_proxy(serve, flags, second_status):
    url = serve("--creations-per-minute", "1", *flags).url
    statuses = [
        (
            await request(url, "POST", "/api/rooms", json={"game": "wordle"}, headers={"X-Forwarded-For": who})
        ).status_code
        for who in ("192.0.2.1", "192.0.2.2")
    ]
    assert statuses == [201, second_status]


def test_an_ipv6_network_is_one_address():
    def of(host):
        return address_of({"client": (host, 1)})

    assert of("2001:db8::1") == of("2001:db8::2") != of("2001:db8:0:1::1")
    assert of("::ffff:192.0.2.1") == of("192.0.2.1") != of("::ffff:192.0.2.2")


async def test_a_class_of_40_joins_from_one_address_while_one_of_them_guesses_codes(limited):
    async with limited(wrong_codes_per_minute=3) as url, AsyncExitStack() as stack:
        made = await create(url, mode="race")
        guesses = [(await request(url, "POST", "/api/codes", json={"code": f"A{n}"})).status_code for n in range(5)]
        assert guesses == [404, 404, 404, 429, 429]

        async def come_in():
            found = (await request(url, "POST", "/api/codes", json={"code": made["code"]})).json()
            return await stack.enter_async_context(playing(url, await join(url, found)))

        pupils = await asyncio.gather(*(come_in() for _ in range(40)))
        assert len({pupil.messages[0]["you"]["seat"] for pupil in pupils}) == 40


async def test_seats_and_cells_are_limited(limited):
    async with limited(max_seats=3, max_cells=200) as url:

        async def seats_that_fit(game, mode):
            made = await create(url, game, mode=mode)
            path, body = f"/api/rooms/{made['room']}/seats", {"invite": made["invite"]}
            answers = await asyncio.gather(*(request(url, "POST", path, json=body) for _ in range(4)))
            assert {failure(answer)[:2] for answer in answers if answer.is_error} == {(409, "room_full")}
            return 1 + sum(answer.is_success for answer in answers)

        assert await seats_that_fit("wordle", "solo") == 1
        assert await seats_that_fit("minesweeper", "coop") == 3
        assert await seats_that_fit("minesweeper", "race") == 2
        expert = {"game": "minesweeper", "options": {"difficulty": "expert"}}
        assert "max_cells" in failure(await request(url, "POST", "/api/rooms", json=expert))[2]


async def test_a_round_at_its_limit_takes_only_an_end_or_a_restart(limited):
    async with limited(max_round_entries=5) as url, playing(url, await create(url, "minesweeper")) as player:
        await player.play(*(flag(0, col) for col in range(5)))
        error = await player.move(flag(1, 1))
        assert error["code"] == "too_large" and "max_round_entries" in error["message"]
        await player.play({"kind": "room.end"}, RESTART, flag(1, 1))


async def test_the_oldest_replays_go_first(serve, store):
    url = serve("--max-replay-bytes", "3000", store=store).url
    made = await create(url)
    async with playing(url, made) as player:
        for _ in range(5):
            await player.play({**RESTART, "options": {"answer": "apple"}}, guess("apple"))
    await get(url, f"/api/rooms/{made['room']}/results")
    kept = [(await request(url, "GET", f"/api/rooms/{made['room']}/replay?round={n}")).is_success for n in range(1, 7)]
    assert kept == sorted(kept) and not kept[1] and kept[-1]


async def test_a_connection_that_never_finishes_its_request_is_closed(serve):
    reader, writer = await asyncio.open_connection("127.0.0.1", serve("--hello-seconds", 0.2).port)
    writer.write(b"GET /ws/")
    assert await reader.read() == b""
    writer.close()
