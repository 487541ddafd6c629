"""Measures the CPU time of Minesweeper's heaviest work, with no server: first clicks, moves and no-guess boards."""

import asyncio
from itertools import pairwise
from statistics import median
from time import thread_time

import orjson
from rich.console import Console
from rich.table import Table

from kibitz_engines import Board, Prep, Randomness
from kibitz_engines.minesweeper import Flag, MinesweeperGame, MinesweeperOptions, Reveal

EXPERT = MinesweeperOptions(difficulty="expert")


def largest(mines):
    return MinesweeperOptions(rows=128, cols=128, mines=mines)


def move(options, seed, action, repeats=1):
    """The time of one move, with its stored state and its diff as JSON."""
    board = Board.start(MinesweeperGame, options, Randomness.from_seed(str(seed)))
    began = thread_time()
    for _ in range(repeats):
        orjson.dumps(board.play(action).diff)
    return (thread_time() - began) / repeats


def stretches(options, seed):
    """The times between the pauses of one search for a no-guess board."""
    marks = [thread_time()]

    async def pause():
        marks.append(thread_time())

    asyncio.run(MinesweeperGame.prepare(options, Prep(Randomness.from_seed(str(seed)), "race", True, pause)))
    return [end - start for start, end in pairwise([*marks, thread_time()])]


def measurements():
    for mines in (1, 3379, 16383):
        yield f"First click, 128×128, mines: {mines}", [move(largest(mines), n, Reveal(64, 64)) for n in range(30)]
    for name, options in [("expert", EXPERT), ("128×128", largest(3379))]:
        yield f"A flag, {name}", [move(options, n, Flag(0, 0), repeats=500) for n in range(30)]
    for name, options, boards in [("expert", EXPERT, 200), ("128×128, mines: 3379", largest(3379), 5)]:
        searches = [stretches(options, seed) for seed in range(boards)]
        yield f"No-guess board, {name}", [sum(search) for search in searches]
        yield "  its longest stretch without a pause", [max(search) for search in searches]


def main():
    table = Table("Work", "Median, ms", "Worst, ms")
    for name, seconds in measurements():
        table.add_row(name, f"{median(seconds) * 1000:.3g}", f"{max(seconds) * 1000:.3g}")
    Console().print(table)


if __name__ == "__main__":
    main()
