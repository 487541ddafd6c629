"""Minesweeper as a Kibitz game."""

from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from kibitz_engines import (
    Analysis,
    BadOptions,
    Bot,
    Game,
    IllegalMove,
    Judgement,
    Prep,
    Refusal,
    Seating,
    Sight,
    Standing,
    Stopwatch,
    Turn,
    View,
)
from kibitz_engines.minesweeper.analysis import analyse, judge
from kibitz_engines.minesweeper.bbbv import bbbv, bbbv_left
from kibitz_engines.minesweeper.config import DIFFICULTIES, Config
from kibitz_engines.minesweeper.grid import all_indexes, index_of, position_of
from kibitz_engines.minesweeper.laying import pick_mines
from kibitz_engines.minesweeper.minefield import Minefield
from kibitz_engines.minesweeper.no_guess import pick_no_guess_mines
from kibitz_engines.minesweeper.strategy import choose
from kibitz_engines.minesweeper.wire import Chord, Flag, MinesweeperOptions, Place, Reveal, shown_cells, visible_cells

Move = Reveal | Chord | Flag


class Effort(Struct):
    """How well a finished board was played. These numbers tell of the layout, so they are as secret as it is."""

    bbbv: int
    bbbv_per_second: float | None
    efficiency: int | None


class MinesweeperGame(Game[MinesweeperOptions, Move], omit_defaults=True):
    name = "minesweeper"
    title = "Minesweeper"
    modes = ("solo", "coop", "race")
    secret_options = ("seed", "mine_positions")
    reports_cells = True
    credits_cells = True
    seating = Seating(bot_seconds=0.8)
    analysis = Analysis()

    field: Minefield
    clock: Stopwatch
    no_guess: bool = False
    clicks: int = 0
    effort: Effort | None = None

    @classmethod
    async def prepare(cls, options: MinesweeperOptions, prep: Prep) -> MinesweeperOptions:
        config = options.config()
        if options.chosen_mines() is not None:
            if options.no_guess:
                raise BadOptions("`no_guess` picks its own layout, so it cannot go with `mine_positions`.")
            return options
        if not (prep.mode == "race" if options.no_guess is None else options.no_guess):
            return options
        if not prep.shared and config in DIFFICULTIES.values():
            return options
        # A board of one's own is made at its first click. This trial refuses a hopeless density before that.
        mines = await pick_no_guess_mines(config, config.centre, prep.randomness.stream("mines"), prep.pause)
        if mines is None:
            raise BadOptions(f"{_none_found(config)} Use fewer `mines`, or set `no_guess` to false.")
        if not prep.shared:
            return options
        places = [Place(*position_of(config, index)) for index in mines]
        return replace(options, no_guess=True, mine_positions=places)

    @classmethod
    def start(cls, options: MinesweeperOptions, turn: Turn) -> Self:
        config, chosen = options.config(), options.chosen_mines()
        game = cls(Minefield.empty(config), Stopwatch(), bool(options.no_guess))
        if chosen is not None:
            game.field.lay(chosen)
        if turn.shared:
            made_to_fit = chosen is None or game.no_guess
            game.apply(Reveal(*(config.centre if made_to_fit else _best_start(game.field))), turn)
        return game

    def needs_look_up(self, action: Move) -> bool:
        return self.no_guess and not self.field.laid and isinstance(action, Reveal)

    async def look_up(self, action: Move, prep: Prep) -> list[int] | None:
        config = self.field.config
        if not (self.needs_look_up(action) and config.contains(action.row, action.col)):
            return None
        return await pick_no_guess_mines(config, (action.row, action.col), prep.randomness.stream("mines"), prep.pause)

    def apply(self, action: Move, turn: Turn) -> None:
        field, config = self.field, self.field.config
        if not config.contains(action.row, action.col):
            raise IllegalMove(f"`row` must be from 0 to {config.rows - 1}, and `col` from 0 to {config.cols - 1}.")
        index = index_of(config, action.row, action.col)
        if isinstance(action, Reveal):
            if not field.laid and field.can_reveal(index):
                field.lay(self._mines_around(action, turn))
            changed = field.reveal(index)
        elif isinstance(action, Chord):
            changed = field.chord(index)
        else:
            changed = field.flag(index, action.on)
        self.clicks += 1
        if field.status != "ready":
            self.clock.start(turn.now)
        if field.over:
            self.clock.stop(turn.now)
            if field.status == "won" or turn.mode != "race":
                changed += self._show_layout()
        turn.changed += shown_cells(field, changed)

    def on_round_end(self) -> None:
        if self.field.laid and self.effort is None:
            self._show_layout()

    @classmethod
    async def bot_move(cls, bot: Bot) -> dict[str, Any]:
        return choose(bot.board)

    @classmethod
    async def analyse(cls, board: Sight) -> View:
        return analyse(board)

    @classmethod
    async def judge_move(cls, before: Sight, after: Sight) -> Judgement | None:
        return judge(before, after)

    def view(self) -> View:
        fields = self._public_fields()
        if self.field.exploded is not None:
            fields["exploded"] = position_of(self.field.config, self.field.exploded)._asdict()
        if effort := self.effort:
            fields.update(bbbv=effort.bbbv, bbbv_per_second=effort.bbbv_per_second, efficiency=effort.efficiency)
        return View(fields, visible_cells(self.field))

    def masked_view(self) -> View:
        return View(self._public_fields())

    def standing(self, elapsed_ms: int) -> Standing:
        if self.field.status == "won":
            return Standing((0, elapsed_ms), f"{elapsed_ms / 1000:.2f} s")
        opened, safe = self.field.revealed, self.field.config.safe_cells
        return Standing((1, safe - opened), f"{opened} of {safe} cells")

    @classmethod
    def category(cls, options: MinesweeperOptions) -> str | None:
        for name, config in DIFFICULTIES.items():
            if config == options.config():
                return f"{name}-no-guess" if options.no_guess else name
        return None

    @classmethod
    def cell_count(cls, options: MinesweeperOptions) -> int:
        config = options.config()
        return config.rows * config.cols

    def _public_fields(self) -> dict[str, Any]:
        field, config = self.field, self.field.config
        return {
            "status": field.status,
            "rows": config.rows,
            "cols": config.cols,
            "mines": config.mines,
            "remaining_mines": config.mines - field.flags,
            "revealed": field.revealed,
            "no_guess": self.no_guess or None,
        }

    def _mines_around(self, first: Reveal, turn: Turn) -> list[int]:
        if not self.no_guess:
            return pick_mines(self.field.config, (first.row, first.col), turn.random("mines"))
        if turn.found is None:
            raise Refusal("no_board", f"{_none_found(self.field.config)} Try another cell, or fewer mines.")
        return list(turn.found)

    def _show_layout(self) -> list[int]:
        field = self.field
        total = bbbv(field)
        solved = max(0, total - bbbv_left(field))
        # The clock of a board that a time limit stopped still runs here, as `on_round_end` is not given the time.
        seconds = self.clock.banked_ms / 1000
        self.effort = Effort(
            total,
            round(solved / seconds, 2) if seconds else None,
            round(100 * solved / self.clicks) if self.clicks else None,
        )
        return field.flag_mines() if field.status == "won" else field.reveal_mines() + field.mark_wrong_flags()


def _none_found(config: Config) -> str:
    return f"No no-guess board of {config.rows}×{config.cols} with {config.mines} mines was found."


def _best_start(field: Minefield) -> tuple[int, int]:
    """The safe cell nearest the centre, of those with the fewest mines beside them."""
    config = field.config
    fewest = min(field.cells)
    places = (position_of(config, index) for index in all_indexes(config) if field.cells[index] == fewest)
    centre_row, centre_col = config.centre
    return min(places, key=lambda place: abs(place.row - centre_row) + abs(place.col - centre_col))
