import asyncio
import time
from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from kibitz_server.games.thinking import THREADS_PER_GAME
from support import seated_games
from support.seating import heard, party_at, refused, seats_of
from support.waiting import until


async def test_each_move_of_a_bot_counts_once_on_two_processes_and_through_a_kill(serve, redis):
    servers = [serve(*seated_games.FLAGS, store=redis.url) for _ in range(2)]
    async with party_at(servers, "listening") as party:
        host, guest = party.rooms
        bot = await host.add_bot()
        assert seats_of(host)[bot] == {"name": "Bot 1", "bot": True}
        await party.start()
        await host.until(lambda: f"5 {bot}" in heard(host))
        await asyncio.to_thread(servers[0].restart)
        await guest.move({"kind": "say", "word": "rival"})
        await host.until(lambda: f"19 {bot}" in heard(host))
        await asyncio.sleep(0.7)
        assert [each for each in heard(host) if each != "rival 2"] == [f"{number} {bot}" for number in range(20)]


async def test_a_bot_plays_only_while_a_player_is_connected_and_until_it_is_removed(seated_pair):
    async with party_at(seated_pair, "troubled", 1, mode="coop") as party:
        [host], watcher = party.rooms, await party.watch()

        async def is_still():
            before = watcher.view.seq
            await asyncio.sleep(0.5)
            return watcher.view.seq == before

        bot = await host.add_bot()
        await watcher.until(lambda: watcher.board.fields["moves"].get(bot, 0) > 2)
        await refused("illegal_move", host.relink(bot), "server plays")
        await host.__aexit__()
        await until(is_still)
        host, moves = await party.connect(party.seats[0]), watcher.board.fields["moves"][bot]
        await watcher.until(lambda: watcher.board.fields["moves"][bot] > moves + 2)
        await host.remove(bot)
        await until(is_still)


async def test_a_bot_needs_a_menu_or_a_method_a_free_place_and_the_host(seated_pair):
    for game in ("plain", "lookalike"):
        async with party_at(seated_pair, game) as party:
            await refused("not_allowed", party.rooms[0].add_bot(), "cannot play")
            assert len(seats_of(party.rooms[0])) == 2
    async with party_at(seated_pair, "wordle", 1, mode="solo") as party:
        await refused("room_full", party.rooms[0].add_bot())
    async with party_at(seated_pair, "menu") as party:
        host, guest = party.rooms
        await refused("not_allowed", guest.add_bot(), "Only the host")
        await refused("illegal_move", host.add_bot("captain"), "no roles")
        bot = await host.add_bot()
        await party.start()
        await guest.until(lambda: f"hello {bot}" in heard(guest))
        for _ in range(49):
            await host.add_bot()
        await refused("room_full", host.add_bot(), "max_bots")


TROUBLES = {
    "raises": "raised RuntimeError",
    "spins": "raised TimeoutError",
    "waits": "raised TimeoutError",
    "exits": "raised RuntimeError",
    "interrupts": "raised RuntimeError",
    "nonsense": "raised TypeError",
    "illegal": "the refusal illegal_move",
    "manages": "the refusal bad_message",
    "sleeps": "",
}


async def test_a_bot_that_misbehaves_harms_only_its_own_seat(serve):
    server = serve(*seated_games.FLAGS, "--max-bot-seconds", 0.5, "--max-game-seconds", 5)
    for trouble, logged in TROUBLES.items():
        async with party_at([server], "troubled", 1, options={"bot": trouble}, mode="coop") as party:
            [host], log_before = party.rooms, len(server.log)
            bad, good = await host.add_bot(), await host.add_bot()
            await until(lambda: logged in server.log[log_before:])  # noqa: B023
            await host.move({"kind": "say"})
            seq, moves = host.view.seq, host.board.fields["moves"].get(good, 0)
            await host.until(lambda: host.board.fields["moves"].get(good, 0) >= moves + 6)  # noqa: B023
            assert bad not in host.board.fields["moves"]
            refused_moves = host.view.seq - seq - (host.board.fields["moves"][good] - moves)
            assert refused_moves <= 3, trouble
    assert "a secret" not in server.log and "halted" not in server.log


@asynccontextmanager
async def trouble_on_every_thread(server, trouble):
    async with AsyncExitStack() as stack:
        for _ in range(THREADS_PER_GAME):
            party = await stack.enter_async_context(
                party_at([server], "troubled", 1, options={"bot": trouble}, mode="coop")
            )
            await party.rooms[0].add_bot()
        await until(lambda: server.log.count(f"A bot {trouble}.") >= THREADS_PER_GAME)
        yield


async def test_bots_that_hang_in_c_leave_threads_for_the_others(serve):
    server = serve(*seated_games.FLAGS, "--max-bot-seconds", 0.3)
    async with trouble_on_every_thread(server, "sleeps"), party_at([server], "troubled", 1, mode="coop") as party:
        [host] = party.rooms
        bot = await host.add_bot()
        await until(lambda: host.board.fields["moves"].get(bot, 0) > 2)


@pytest.mark.skipif(not hasattr(time, "pthread_getcpuclockid"), reason="This system has no clock for another thread.")
async def test_what_bots_compute_does_not_count_against_another_rooms_move(serve):
    server = serve(*seated_games.FLAGS, "--max-game-seconds", 0.3)
    async with trouble_on_every_thread(server, "spins"), party_at([server], "troubled", 1, mode="coop") as party:
        await party.rooms[0].move({"kind": "say", "word": "costly"})
    assert "halted" not in server.log


async def test_bots_stop_once_their_address_has_had_its_share(serve):
    server = serve(*seated_games.FLAGS, "--rate-limits", "--bot-seconds-per-minute", 0.005)
    async with party_at([server], "troubled", 1, mode="coop") as party:
        [host] = party.rooms
        bot = await host.add_bot()
        await until(lambda: "the refusal rate_limited" in server.log)
        assert 1 <= host.board.fields["moves"][bot] <= 5
        await host.move({"kind": "say"})


@pytest.mark.parametrize(
    ("game", "options", "progress"),
    [
        ("minesweeper", {"difficulty": "beginner"}, "revealed"),
        ("roguelike", {}, "days_used"),
        ("wordle", {}, "guesses"),
    ],
)
async def test_a_built_in_games_bot_races(seated_pair, game, options, progress):
    async with party_at(seated_pair, game, 1, options=options, mode="race") as party:
        [host] = party.rooms
        bot = await host.add_bot()
        await party.start()
        at_first = host.view.boards[bot].fields[progress]
        await host.until(lambda: host.view.boards[bot].fields[progress] > at_first)
        assert host.board.fields[progress] == at_first
