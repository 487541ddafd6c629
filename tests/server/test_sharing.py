"""Several seats on one board: moves that cross, and who made what."""

import asyncio

import pytest

from kibitz_client import Client, Refused
from kibitz_protocol import RoomView
from kibitz_server.rooms.sharing import Turns
from support.pages import WALL


async def pair(client, game, options=None, mode="coop"):
    host = await client.create(game, options, mode=mode)
    return host, await client.join(host.room, host.invite)


async def test_of_two_moves_made_for_one_state_one_is_played(server):
    async with Client(server.url) as client:
        ann, bo = await pair(client, "roguelike", {"difficulty": "easy", "seed": "a"})
        async with client.play(ann) as first, client.play(bo) as second:
            for day in (1, 2, 3):
                moves = [room.send({"kind": "sleep"}, seen=room.view.seq) for room in (first, second)]
                answers = await asyncio.gather(*moves, return_exceptions=True)
                assert [answer.code for answer in answers if isinstance(answer, Refused)] == ["stale_move"]
                for room in (first, second):
                    await room.until(lambda room=room, day=day: room.board.fields["days_used"] == day)
        assert (await client.view(ann.room)).boards["main"].fields["days_used"] == 3


async def test_drafts_ones_own_moves_and_moves_that_change_nothing_make_nothing_stale(one_server):
    async with Client(one_server.url) as client:
        ann, bo = await pair(client, "wordle", {"answer": "apple"})
        async with client.play(ann) as first, client.play(bo) as second:
            seen = first.view.seq
            await second.move({"kind": "type", "text": "mo"})
            with pytest.raises(Refused):
                await second.move({"kind": "guess", "word": "mo"})
            for word in ("crane", "moist"):
                await first.move({"kind": "guess", "word": word}, seen=seen)
            await second.move({"kind": "guess", "word": "dumpy"})
            with pytest.raises(Refused, match="stale_move"):
                await first.move({"kind": "guess", "word": "apple"}, seen=seen)

        ann, bo = await pair(client, "minesweeper", WALL)
        async with client.play(ann) as first, client.play(bo) as second:
            await first.move({"kind": "reveal", "row": 0, "col": 0})
            await second.move({"kind": "reveal", "row": 0, "col": 0})
            await first.move({"kind": "reveal", "row": 4, "col": 4}, seen=first.view.seq)


async def test_in_a_race_seen_means_nothing(one_server):
    async with Client(one_server.url) as client:
        ann, bo = await pair(client, "wordle", {"answer": "apple"}, "race")
        async with client.play(ann) as first, client.play(bo) as second:
            await first.start(countdown_ms=0)
            await second.move({"kind": "guess", "word": "crane"})
            await first.move({"kind": "guess", "word": "apple"}, seen=0)
            assert first.board.status == "won"


def test_a_process_that_loaded_a_checkpoint_of_format_1_decides_as_one_that_saw_every_move():
    for turns in (Turns(moved_seq={"2": 7}), Turns()):
        turns.check("1", seen=5, seq=9)
        turns.moved_seq["1"] = 9
        with pytest.raises(Exception, match="Another seat has moved"):
            turns.check("2", seen=5, seq=10)


@pytest.mark.parametrize(
    ("game", "options", "moves", "signed"),
    [
        (
            "minesweeper",
            WALL,
            [
                {"kind": "flag", "row": 0, "col": 4, "on": True},
                {"kind": "flag", "row": 1, "col": 4, "on": True},
                {"kind": "flag", "row": 1, "col": 4, "on": False},
                {"kind": "reveal", "row": 0, "col": 0},
            ],
            ["1", "2"],
        ),
        ("roguelike", {"seed": "term-127"}, [{"kind": "sleep"}, {"kind": "sleep"}, {"kind": "guard"}], ["1", "2", "1"]),
    ],
)
async def test_who_made_what_is_the_same_live_in_a_snapshot_and_in_the_replay(one_server, game, options, moves, signed):
    async with Client(one_server.url) as client:
        ann, bo = await pair(client, game, options)
        async with client.play(ann) as first, client.play(bo) as second:
            for number, move in enumerate(moves):
                await (mover := (first, second)[number % 2]).move(move)
            replay, replayed = await client.replay(ann.room), RoomView()
            for step in (replay["start"], *replay["steps"]):
                replayed.apply(step)
            for view in (await client.view(ann.room), replayed):
                assert (view.boards, view.room["last_moves"]) == (mover.view.boards, mover.view.room["last_moves"])
            assert [item["by"] for item in (*mover.board.cells.values(), *mover.board.log) if "by" in item] == signed
            assert mover.view.room["last_moves"][-1]["seat"] == mover.seat
