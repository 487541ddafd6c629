"""Measures how well the bots play. Game number n has the seed "n", so every run prints the same figures."""

import argparse
import asyncio
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random
from statistics import mean
from typing import Any, NamedTuple

import msgspec
from rich.console import Console
from rich.progress import Progress
from rich.table import Table

from kibitz_client.bots import STRATEGIES
from kibitz_engines import Board, Prep, Randomness
from kibitz_engines.diffing import detached
from kibitz_engines.game import AnyGame, declared_types
from kibitz_engines.minesweeper import MinesweeperGame
from kibitz_engines.roguelike import RoguelikeGame
from kibitz_engines.wordle import WordleGame
from kibitz_protocol import BoardView


class Trial(NamedTuple):
    game: type[AnyGame]
    options: dict[str, str]
    counted: str | None = None
    """The field to average over the wins."""
    at_random: bool = False

    @property
    def label(self) -> str:
        return ", ".join([self.game.name, *self.options.values(), *["random play"] * self.at_random])


TRIALS = [
    Trial(WordleGame, {}, "guesses"),
    Trial(MinesweeperGame, {"difficulty": "beginner"}),
    Trial(MinesweeperGame, {"difficulty": "expert"}),
    Trial(RoguelikeGame, {"difficulty": "normal"}, "days_used"),
    Trial(RoguelikeGame, {"difficulty": "hard"}, "days_used"),
    Trial(RoguelikeGame, {"difficulty": "normal"}, at_random=True),
    Trial(RoguelikeGame, {"difficulty": "hard"}, at_random=True),
]


def from_menu(random: Random, view: BoardView) -> dict[str, Any]:
    item = random.choice(view.fields["actions"])
    return {**item["action"], item["input"]: 0} if "input" in item else item["action"]


async def _play(trial: Trial, seed: str) -> BoardView:
    choose = partial(from_menu, Random(seed)) if trial.at_random else STRATEGIES[trial.game.name]
    options_type, action_type = declared_types(trial.game)
    options = msgspec.convert(trial.options, options_type)
    options = await trial.game.prepare(options, Prep(Randomness.from_seed(seed)))
    board = Board.start(trial.game, options, Randomness.from_seed(seed))
    view = BoardView.of(detached(board.view()))
    while not view.finished:
        action = msgspec.convert(choose(view), action_type)
        found = await board.game.look_up(action, Prep(Randomness.from_seed(seed)))
        view.apply(detached(board.play(action, found=detached(found)).diff))
    return view


def play(trial: Trial, number: int) -> dict[str, Any]:
    """The last fields of one game. The bot sees what a client would: a snapshot, and then diffs."""
    return asyncio.run(_play(trial, str(number))).fields


def average(wins: list[dict[str, Any]], field: str | None) -> str:
    return f"{mean(win[field] for win in wins):.2f} {field.replace('_', ' ')}" if field and wins else ""


def rows(trials: list[Trial], games: int, jobs: int | None) -> Iterator[tuple[str, str, str]]:
    with ProcessPoolExecutor(jobs) as pool, Progress(console=Console(stderr=True), transient=True) as progress:
        for trial in trials:
            played = pool.map(partial(play, trial), range(games), chunksize=5)
            wins = [end for end in progress.track(played, games, description=trial.label) if end["status"] == "won"]
            yield trial.label, f"{len(wins) / games:.1%}", average(wins, trial.counted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", choices=sorted(STRATEGIES), help="measure this game alone")
    parser.add_argument("--games", type=int, default=1000, help="games for each row (default: %(default)s)")
    parser.add_argument("--jobs", type=int, help="processes to use (default: one for each core)")
    arguments = parser.parse_args()
    if arguments.games < 1 or (arguments.jobs is not None and arguments.jobs < 1):
        parser.error("--games and --jobs must be at least 1")
    table = Table("Game", "Wins", "Mean of the wins", title=f"{arguments.games:,} games each", box=None)
    chosen = [trial for trial in TRIALS if arguments.game in (None, trial.game.name)]
    for row in rows(chosen, arguments.games, arguments.jobs):
        table.add_row(*row)
    Console().print(table)


if __name__ == "__main__":
    main()
