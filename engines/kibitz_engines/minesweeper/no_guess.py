"""Finds a layout that logic alone clears.

Trying random layouts until one works takes exponentially longer as boards grow. So the solver plays one, and
wherever it is stuck, a mine there moves to a random cell. That can spoil an earlier deduction, so the board is
played again from the first click, until a whole pass moves nothing.
"""

from collections.abc import Awaitable, Callable, Iterator

from kibitz_engines import Stream
from kibitz_engines.minesweeper.config import Config
from kibitz_engines.minesweeper.grid import BORDER, FLAGGED, MINE, REVEALED, empty_cells, index_of, with_mines
from kibitz_engines.minesweeper.laying import allowed_indexes, pick_mines
from kibitz_engines.minesweeper.solver import Solver

# Work is counted in the solver's steps and never in time, so a seed gives the same board on any machine.
STEPS_PER_PAUSE = 50
BASE_STEPS = 150_000
STEPS_PER_CELL = 40
# Each of these costs about as much as one step.
CELLS_SCANNED_PER_STEP = 50

_IS_HIDDEN = bytes(cell < REVEALED for cell in range(256))


async def pick_no_guess_mines(
    config: Config, first: tuple[int, int], random: Stream, pause: Callable[[], Awaitable[None]]
) -> list[int] | None:
    """The mines' indexes, or None if a bounded search finds no such layout."""
    search = _Search(config, first, random)
    steps, paused_at = 0, 0
    for cost in search.run():
        steps += cost
        if steps > BASE_STEPS + STEPS_PER_CELL * config.rows * config.cols:
            return None
        if steps - paused_at >= STEPS_PER_PAUSE:
            paused_at = steps
            await pause()
    return sorted(search.mines)


class _Search:
    def __init__(self, config: Config, first: tuple[int, int], random: Stream) -> None:
        self.mines = set(pick_mines(config, first, random))
        self._config = config
        self._first = index_of(config, *first)
        self._allowed = allowed_indexes(config, first)
        self._random = random

    def run(self) -> Iterator[int]:
        """Ends when `mines` is such a layout, and yields the cost of each piece of work until then."""
        config, moved = self._config, True
        while moved:
            solver = Solver(config, with_mines(config, empty_cells(config), self.mines))
            solver.open(self._first)
            yield 5 + len(solver.cells) // CELLS_SCANNED_PER_STEP
            moved = False
            while True:
                for _ in solver.deduce():
                    yield 1
                if not solver.safe_left:
                    break
                moved = True
                source = self._blocking_mine(solver)
                while (target := self._random.choice(self._allowed)) in self.mines:
                    yield 1
                self._move(solver, source, target)
                yield 5 + len(solver.cells) // CELLS_SCANNED_PER_STEP // 10

    def _blocking_mine(self, solver: Solver) -> int:
        cells = solver.cells
        if solver.clues:
            _, hidden = solver.clues[next(reversed(solver.clues))]
            return self._random.choice([index for index in sorted(hidden) if cells[index] & MINE])
        # No number touches what is left, so flagged mines wall it in. Take the wall before or after its first cell.
        is_hidden = cells.translate(_IS_HIDDEN)
        index = is_hidden.find(1)
        while not (wall := [index + step for step in solver.around if FLAGGED <= cells[index + step] < BORDER]):
            index = is_hidden.find(1, index + 1)
        return self._random.choice(wall)

    def _move(self, solver: Solver, source: int, target: int) -> None:
        """Moves a mine and opens its old cell. That is no deduction, but the next pass does without it."""
        cells = solver.cells
        cells[source] &= ~(MINE | FLAGGED)
        if cells[target] & REVEALED:
            cells[target] ^= REVEALED | FLAGGED
            solver.clues.pop(target, None)
            solver.safe_left += 1
        cells[target] |= MINE
        for offset in solver.around:
            cells[target + offset] += 1
            cells[source + offset] -= 1
        self.mines.remove(source)
        self.mines.add(target)
        solver.reread_around(target)
        solver.open(source)
