"""The first release's tic-tac-toe, byte for byte, on today's server."""

import hashlib

from support.processes import TESTS
from support.seating import in_phase, party_at

# What `git rev-parse 55d5c9f:examples/tictactoe/tictactoe.py` prints.
BLOB = "e7b374f770752acbf9c0fc474ea1bf86272bb0f7"


def test_the_copy_is_the_releases():
    source = (TESTS / "support/released_tictactoe.py").read_bytes()
    assert hashlib.sha1(b"blob %d\0%b" % (len(source), source)).hexdigest() == BLOB


async def test_it_is_won_played_again_and_left(serve):
    async with party_at([serve("--game", "support.released_tictactoe:TicTacToe")], "tictactoe") as party:
        x, o = party.rooms
        await party.start()
        for player, row, col in [(x, 0, 0), (o, 1, 0), (x, 0, 1), (o, 1, 1), (x, 0, 2)]:
            await player.move({"kind": "mark", "row": row, "col": col})
        assert x.board.fields["winners"] == [x.seat]

        for player in (o, x):
            await player.again()
        for player in (o, x):
            await in_phase(player, "playing", 2)
        assert not o.board.cells
        await x.move({"kind": "mark", "row": 1, "col": 1})
        await x.leave()
        await in_phase(o, "finished", 2)
        assert (o.board.fields["winners"], o.view.room["ended_by"]) == ([o.seat], "too_few")
        assert o.view.room["host"] == o.seat
