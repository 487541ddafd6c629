"""docs/architecture.md draws the files that a move passes through. This holds it to a real move."""

import re
import signal
import sys

from support.docs import code_blocks
from support.processes import Server
from support.waiting import until
from support.wire import create, flag, mines_at, playing, reveal, watching

MOVES = 7


async def files_of_a_move(server):
    """Those that each of several moves entered, which leaves out timers and chores that happened to run."""
    made = await create(server.url, "minesweeper", options=mines_at((0, 1), difficulty="expert"))
    async with playing(server.url, made) as player, watching(server.url, made) as spectator:
        await player.play(reveal(0, 0))
        for number in range(1, MOVES + 1):
            server.child.send_signal(signal.SIGUSR1)
            await until(lambda number=number: server.log.count("tracing") == number)
            await player.play(flag(5, number))
            await spectator.until(lambda: spectator.board == player.board)
            server.child.send_signal(signal.SIGUSR2)
            await until(lambda number=number: len(re.findall("entered .*\n", server.log)) == number)
    return set.intersection(*(set(line.split()) for line in re.findall("entered (.*)", server.log)))


def traced(server):
    server.command[:3] = [sys.executable, "-m", "support.traced_server"]
    return server


async def test_the_diagram_names_exactly_the_files_that_a_move_enters(launch, redis, tmp_path):
    entered = await files_of_a_move(launch(traced(Server(tmp_path, redis.url))))
    [diagram] = code_blocks("architecture.md", "mermaid")
    assert set(re.findall(r"[\w/]+\.py", diagram)) == entered
