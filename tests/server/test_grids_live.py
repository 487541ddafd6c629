"""Minesweeper and Wordle over real sockets."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from kibitz_client import Client, Refused
from kibitz_client.bots import STRATEGIES
from support.word_service import WordService

MISSES = ["crane", "sloth", "dumpy", "fight"]


def guess(word):
    return {"kind": "guess", "word": word}


async def code_of(request):
    with pytest.raises(Refused) as refused:
        await request
    return refused.value.code


async def finish(room, game):
    while not room.board.finished:
        await room.move(STRATEGIES[game](room.board))


@pytest.mark.parametrize(
    ("game", "options"),
    [("minesweeper", {"difficulty": "expert", "no_guess": True, "seed": "1"}), ("wordle", {"seed": "1"})],
)
async def test_a_bot_wins_and_three_spectators_end_with_its_board(server, game, options):
    async with Client(server.url, timeout=30) as client, AsyncExitStack() as stack:
        seat = await client.create(game, options)
        player = await stack.enter_async_context(client.play(seat))
        spectators = [await stack.enter_async_context(client.watch(seat.room)) for _ in range(2)]
        await player.move(STRATEGIES[game](player.board))
        spectators.append(await stack.enter_async_context(client.watch(seat.room)))
        await finish(player, game)
        assert player.board.status == "won"
        for spectator in spectators:
            await spectator.until(lambda room=spectator: room.board.finished)
            assert spectator.board == player.board == (await client.view(seat.room)).boards["main"]


@pytest.mark.parametrize(
    ("game", "options", "code"),
    [
        ("wordle", {"answer": " "}, "answer_required"),
        ("wordle", {"answer": "pear"}, "wrong_length"),
        ("wordle", {"answer": "app1e"}, "not_letters"),
        ("wordle", {"code": "enp6eno"}, "unknown_word"),
        ("wordle", {"answer": "apple", "seed": "1"}, "bad_options"),
        ("minesweeper", {"rows": 129}, "bad_options"),
        ("minesweeper", {"mines": 81}, "bad_options"),
        ("minesweeper", {"mines": 75, "no_guess": True}, "bad_options"),
    ],
)
async def test_a_refused_room_has_its_own_code(one_server, game, options, code):
    async with Client(one_server.url, timeout=30) as client:
        assert await code_of(client.create(game, options)) == code


async def test_a_peek_reaches_the_player_alone(one_server):
    async with Client(one_server.url, timeout=30) as client:
        seat = await client.create("wordle", {"answer": "zebra"})
        async with client.play(seat) as player, client.watch(seat.room) as spectator:
            for word in MISSES:
                await player.move(guess(word))
            assert (await player.move({"kind": "peek"}))["private"] == {"answer": "zebra"}
            await spectator.until(lambda: spectator.board.fields["assisted"])
            assert "zebra" not in repr([spectator.view, await client.replay(seat.room)])


async def test_a_restart_keeps_the_options_but_not_the_secret(one_server):
    async with Client(one_server.url, timeout=30) as client:
        seat = await client.create("wordle", {"answer": "qwxyz", "any_answer": True, "hard": True})
        async with client.play(seat) as player:
            await player.restart()
            await player.move(guess("qwxyz"))
            assert (player.board.status, player.board.fields["hard"]) == ("playing", True)

        async with client.play(await client.create("minesweeper", {"difficulty": "expert"}, mode="race")) as host:
            layouts = []
            for _ in range(2):
                await host.start(countdown_ms=0)
                await host.until(lambda: host.board.status == "playing")
                assert host.board.fields["no_guess"]
                await host.end()
                await host.until(lambda: host.board.finished)
                layouts.append({place for place, cell in host.board.cells.items() if "mine" in cell})
                await host.restart()
            assert len(layouts[0]) == 99
            assert layouts[0] != layouts[1]


async def test_a_stored_game_needs_no_word_service_and_an_outage_costs_no_turn(serve):
    async with WordService().running() as service:
        server = await asyncio.to_thread(serve, "--online-dictionary", service.url)
        async with Client(server.url, timeout=30) as client:
            seat = await client.create("wordle", {"answer": "birne", "known_words_only": True})
            async with client.play(seat) as player:
                await player.move(guess("apfel"))
                service.answer = 404, {}
                assert await code_of(player.move(guess("zzzzz"))) == "unknown_word"
                service.answer = 429, b"slow down"
                assert await code_of(player.move(guess("gurke"))) == "unavailable"
                assert await code_of(client.create("wordle", {"answer": "gurke"})) == "unavailable"
                await asyncio.to_thread(server.restart)
                await player.move(guess("birne"))
                assert (player.board.status, player.board.fields["guesses"]) == ("won", 2)
        assert service.asked == ["/birne", "/apfel", "/zzzzz", "/gurke", "/gurke"]
        assert "birne" not in server.log and "gurke" not in server.log
