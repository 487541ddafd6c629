import asyncio
import time

from kibitz_client import Client
from support.authored_games import Alarm
from support.waiting import until

GAMES = ["--game", "support.authored_games:Alarm", "--game", "support.authored_games:LastOrders", "--no-rate-limits"]


def happenings(room):
    return [event for event, _ in room.board.fields.get("events", ())]


async def test_a_deadline_fires_once_and_before_any_later_move_however_many_processes_run(serve, redis):
    one, other = (serve(*GAMES, store=redis.url) for _ in range(2))
    async with Client(one.url) as here, Client(other.url) as there:
        host = await here.create("alarm", mode="coop")
        guest = await there.join(host.room, host.invite)
        async with here.play(host) as ann, there.play(guest) as bob:

            async def poke_until_it_rings(room):
                while "ring" not in happenings(room):
                    await room.move({"kind": "poke"})
                await room.move({"kind": "poke"})

            await ann.move({"kind": "arm", "ms": 200})
            await asyncio.gather(poke_until_it_rings(ann), poke_until_it_rings(bob))
            # With no move to carry it, both processes want to wake the room.
            await ann.move({"kind": "arm", "ms": 100})
            for room in (ann, bob):
                await room.until(lambda room=room: happenings(room)[-1] == "ring")
            await bob.move({"kind": "finish"})
            await ann.until(lambda: ann.board.finished)

    assert ann.board == bob.board
    events = ann.board.fields["events"]
    first, second = (at for event, at in events if event == "arm")
    assert [at for event, at in events if event == "ring"] == [first + 200, second + 100]
    assert all(at < first + 200 for _, at in events[: happenings(ann).index("ring")])
    assert [entry["event"] for entry in ann.board.log] == ["ring", "ring"]


async def test_a_deadline_fires_with_nobody_connected_and_after_a_crash(serve, store):
    server = serve(*GAMES, store=store)
    async with Client(server.url) as client:

        async def arm_and_leave(ms):
            seat = await client.create("last_orders")
            async with client.play(seat) as room:
                await room.move({"kind": "arm", "ms": ms})
                return seat.room, room.board.fields["deadline"]

        async def has_rung(room):
            # A leaderboard shows the win without opening the room, which might itself fire the deadline.
            rows = (await client.leaderboard("last_orders", category="all"))["rows"]
            return [row["elapsed_ms"] for row in rows if row["room"] == room]

        alone, _ = await arm_and_leave(200)
        assert await until(lambda: has_rung(alone))

        crashed, deadline = await arm_and_leave(1000)
        server.kill()
        await until(lambda: time.time() * 1000 > deadline)
        server.start()
        assert len(await until(lambda: has_rung(crashed), timeout=60)) == 1
        board = (await client.view(crashed)).boards["main"]
        assert board.fields["events"] == [["arm", deadline - 1000], ["ring", deadline]]


async def test_a_deadline_that_raises_is_cleared_and_the_game_goes_on(kibitz_table):
    async with kibitz_table(Alarm) as table:
        [player] = table.players
        await player.move({"kind": "arm", "ms": 50, "faulty": True})
        await player.until(lambda: "deadline" not in player.board.fields)
        await player.move({"kind": "poke"})
        assert (happenings(player), player.board.log) == (["arm", "poke"], [])
