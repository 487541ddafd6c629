import asyncio
from contextlib import AsyncExitStack

import pytest

from kibitz_client import Client, Refused
from kibitz_client.bots.roguelike import choose
from kibitz_engines import Board
from kibitz_engines.roguelike import RoguelikeGame, RoguelikeOptions
from kibitz_protocol import BoardView

SEED = "a"


def untimed(view):
    return BoardView({**view.fields, "elapsed_ms": None}, view.cells, view.log)


def as_a_library(pick):
    """The same run with no server to kill."""
    board = Board.start(RoguelikeGame, RoguelikeOptions(seed=SEED))
    while not board.finished:
        board.play(pick(BoardView(board.fields)))
    return untimed(BoardView.of(board.view()))


async def play_until(room, condition, pick=choose):
    while not condition(room.board.fields) and not room.board.finished:
        await room.move(pick(room.board))


async def test_a_bot_plays_through_a_crash_and_three_spectators_end_with_its_fields_and_log(serve, redis):
    server = serve("--no-rate-limits", store=redis.url)
    async with Client(server.url, timeout=30) as client, AsyncExitStack() as stack:
        seat = await client.create("roguelike", {"seed": SEED}, bot=True)
        bot = await stack.enter_async_context(client.play(seat))
        spectators = [await stack.enter_async_context(client.watch(seat.room)) for _ in range(2)]
        await play_until(bot, lambda fields: fields["stage"] == 4)

        in_flight = bot.send(choose(bot.board))
        await asyncio.to_thread(server.restart)
        await in_flight
        await play_until(bot, lambda fields: fields["stage"] == 8)
        spectators.append(await stack.enter_async_context(client.watch(seat.room)))
        await play_until(bot, lambda fields: False)

        assert (bot.board.status, len(bot.board.log)) == ("won", 100)
        assert untimed(bot.board) == as_a_library(choose)
        for spectator in spectators:
            await spectator.until(lambda room=spectator: room.board.finished)
            assert spectator.board == bot.board


def shopper(view):
    return {"kind": "draw"} if (view.fields["phase"], view.fields["stage"]) == ("reward", 2) else choose(view)


async def test_a_killed_server_comes_back_at_the_same_question_and_the_same_offer(serve, store):
    server = serve("--no-rate-limits", store=store)
    async with Client(server.url, timeout=30) as client:
        seat = await client.create("roguelike", {"seed": SEED})
        phases = {"question", "offer"}
        while phases:
            async with client.play(seat) as room:
                await play_until(room, lambda fields: fields["phase"] in phases, shopper)
                before = room.board
            assert before.fields[before.fields["phase"]]
            phases.remove(before.fields["phase"])
            server.restart()
            assert (await client.view(seat.room)).boards["main"] == before

        async with client.play(seat) as room:
            await play_until(room, lambda fields: False, shopper)
            assert untimed(room.board) == as_a_library(shopper)


@pytest.mark.parametrize(
    ("options", "named"), [({"difficulty": "brutal"}, "difficulty"), ({"seed": 7}, "seed"), ({"days": 9}, "days")]
)
async def test_bad_options_are_refused_by_name(one_server, options, named):
    async with Client(one_server.url) as client:
        with pytest.raises(Refused, match=named) as refused:
            await client.create("roguelike", options)
    assert refused.value.code == "bad_options"


@pytest.mark.parametrize(
    ("action", "code"),
    [
        ({"kind": "rest"}, "illegal_move"),
        ({"kind": "answer", "value": 1}, "illegal_move"),
        ({"kind": "answer", "value": "one"}, "bad_message"),
        ({"kind": "answer", "value": 2**60}, "bad_message"),
        ({"kind": "attack", "twice": True}, "bad_message"),
        ({"kind": "cheat"}, "bad_message"),
    ],
)
async def test_a_bad_action_is_refused_and_uses_no_day(one_server, action, code):
    async with Client(one_server.url) as client, client.play(await client.create("roguelike")) as room:
        with pytest.raises(Refused) as refused:
            await room.move(action)
        await room.move({"kind": "guard"})
        assert (refused.value.code, room.board.fields["days_used"]) == (code, 1)
