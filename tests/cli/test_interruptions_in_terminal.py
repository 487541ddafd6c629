"""What the commands and the Python client say when the server itself pauses a game or ends a round."""

import pytest

from kibitz_client import Client, Refused
from kibitz_client.backoff import LONGEST_S, reconnect_delay
from kibitz_protocol import Close
from support.command import kibitz, read_until, started
from support.deployed_games import step, stop, write_game
from support.looping_games import go


async def test_a_paused_game_is_told_to_those_who_are_in_it_and_those_who_come(serve):
    url = serve("--game", "support.looping_games:Looping", "--max-game-seconds", 0.2).url
    async with Client(url) as client:
        seat = await client.create("looping", mode="coop")
        async with (
            client.play(seat) as room,
            started(url, "watch", seat.room) as watcher,
            started(url, "play", seat.code) as player,
        ):
            for command in (watcher, player):
                await read_until(command.stdout, "Looping")
            assert not room.paused
            room.send(go("apply"))
            await room.until(lambda: room.paused)
            for command in (watcher, player):
                assert "Reconnecting" not in await read_until(command.stdout, "has paused this game")
        with pytest.raises(Refused, match=r"paused.*\(unavailable\)"):
            async with client.watch(seat.room):
                pass
        late = await kibitz(url, "play", client.link(seat.room, seat.invite))
        assert late.status == 1 and late.err.endswith("No move is lost. Try again later.\n")


def test_a_paused_room_is_tried_slowly_from_the_first():
    assert reconnect_delay(0, Close.HALTED) >= LONGEST_S / 2


async def test_a_round_that_a_deploy_ended_says_so(serve, tmp_path):
    server = serve(*write_game(tmp_path, "one"))
    async with Client(server.url) as client, client.play(await client.create("tally")) as room:
        await room.move(step())
    stop(server)
    async with started(serve(*write_game(tmp_path, "two", version=2)).url, "watch", room.id) as watcher:
        await read_until(watcher.stdout, "ended because the game's rules were updated")
