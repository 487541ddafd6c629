"""Each hidden cell's chance of a mine, and how wise a click was. Only open numbers count as evidence, never flags."""

from collections.abc import Iterator
from itertools import product

from kibitz_engines import Judgement, SightLike, View
from kibitz_engines.minesweeper.odds import Clue, Odds, Place, counted_odds

MOST_CLUES = 200
DIGITS = 6
NEEDLESS_RISK = 0.1
"""A guess is a mistake if another cell was safer by more than this."""

Numbers = dict[Place, int]


def analyse(board: SightLike) -> View:
    chances, exact = _odds(board, _numbers(board))
    cells = [{"row": row, "col": col, "mine_chance": _rounded(chances[row, col])} for row, col in sorted(chances)]
    return View({"status": board.fields["status"], "exact": exact}, cells)


def judge(before: SightLike, after: SightLike) -> Judgement | None:
    """None for a step that opened nothing, such as a flag."""
    if "rows" not in before.fields:
        return None
    exploded = None if "exploded" in before.fields else after.fields.get("exploded")
    if not exploded and after.fields["revealed"] == before.fields["revealed"]:
        return None
    numbers = _numbers(before)
    opened = {place: count for place, count in _numbers(after).items() if place not in numbers}
    if not numbers:
        return Judgement("guess", "The first cell was a mine.") if exploded else Judgement("safe", "The first click.")
    clicks = [[(exploded["row"], exploded["col"])]] if exploded else list(_possible_clicks(opened))
    if not clicks:
        return None

    def riskiest(chances: dict[Place, float]) -> Place:
        likely = [min(cells, key=lambda place: chances.get(place, 1)) for cells in clicks]
        return max(likely, key=lambda place: chances.get(place, 1))

    # Most clicks are proved safe by single numbers, which saves counting layouts.
    odds = Odds(_settled(_clues(numbers, _hidden(before, numbers)))[0], exact=False)
    if odds.chances.get(riskiest(odds.chances)) != 0:
        odds = _odds(before, numbers)
    return _judgement(riskiest(odds.chances), odds)


def _judgement(place: Place, odds: Odds) -> Judgement:
    safest = min(odds.chances, key=lambda each: (odds.chances[each], each))
    chance, least = odds.chances[place], odds.chances[safest]
    risk, other = f"{_percent(chance)} chance of a mine", f"row {safest[0] + 1}, column {safest[1] + 1}"
    if chance == 0:
        return Judgement("safe", "The numbers proved it safe.", *place)
    if chance == 1:
        return Judgement("mistake", "The numbers proved that this was a mine.", *place)
    if not odds.exact:
        return Judgement("guess", f"About {risk}. There were too many layouts to count.", *place)
    if least == 0:
        return Judgement("mistake", f"{risk}, while {other} was sure to be safe.", *place)
    if chance > least + NEEDLESS_RISK:
        return Judgement("mistake", f"{risk}, while {other} had only {_percent(least)}.", *place)
    return Judgement("guess", f"{risk}. No cell was sure to be safe.", *place)


def _possible_clicks(opened: Numbers) -> Iterator[list[Place]]:
    """For each cell that was clicked or chorded, where it may be. A view does not say where an opening began."""
    blanks = {place for place, count in opened.items() if count == 0}
    yield from ([place] for place, count in opened.items() if count and blanks.isdisjoint(_around(place)))
    while blanks:
        blanks.remove(first := min(blanks))
        opening = [first]
        for place in opening:
            opening += (beside := sorted(blanks.intersection(_around(place))))
            blanks.difference_update(beside)
        yield opening


def _odds(board: SightLike, numbers: Numbers) -> Odds:
    hidden = _hidden(board, numbers)
    known, clues = _settled(_clues(numbers, hidden))
    mines = board.fields["mines"] - int(sum(known.values()))
    chances, exact = counted_odds(clues, hidden - known.keys(), mines, MOST_CLUES)
    return Odds(chances | known, exact)


def _settled(clues: list[Clue]) -> tuple[dict[Place, float], list[Clue]]:
    """The cells that single numbers decide, one after another, and the clues that are left."""
    known: dict[Place, float] = {}
    while found := {
        place: float(clue.mines > 0) for clue in clues if clue.mines in (0, len(clue.cells)) for place in clue.cells
    }:
        known |= found
        clues = [
            Clue(clue.mines - sum(found.get(place) == 1 for place in clue.cells), rest)
            for clue in clues
            if (rest := clue.cells.difference(found))
        ]
    return known, clues


def _numbers(board: SightLike) -> Numbers:
    return {place: cell["adjacent"] for place, cell in board.cells.items() if "adjacent" in cell}


def _hidden(board: SightLike, numbers: Numbers) -> set[Place]:
    return set(product(range(board.fields["rows"]), range(board.fields["cols"]))).difference(numbers)


def _clues(numbers: Numbers, hidden: set[Place]) -> list[Clue]:
    """In the board's order, so that an estimate does not depend on the order of the moves."""
    beside = ((numbers[place], hidden.intersection(_around(place))) for place in sorted(numbers))
    return [Clue(count, frozenset(cells)) for count, cells in beside if cells]


def _around(place: Place) -> Iterator[Place]:
    row, col = place
    return product((row - 1, row, row + 1), (col - 1, col, col + 1))


def _rounded(chance: float) -> float:
    """Only a certainty is 0 or 1."""
    return chance if chance in (0, 1) else round(min(max(chance, 10**-DIGITS), 1 - 10**-DIGITS), DIGITS)


def _percent(chance: float) -> str:
    return f"{min(max(chance, 0.01), 0.99):.0%}"
