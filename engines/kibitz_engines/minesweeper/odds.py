"""The chance of a mine in each hidden cell, from counting the layouts that fit the numbers."""

from collections import Counter
from functools import cache
from math import comb
from typing import NamedTuple

Place = tuple[int, int]
# Partway through the cells: the mines laid so far, and how many each clue still needs.
_State = tuple[int, tuple[int, ...]]

# These bound the work on a large board. What lies beyond them is ignored, which never makes a mine look safe.
MOST_CLUES = 80
MOST_STATES = 30_000


class Clue(NamedTuple):
    """So many mines lie among these hidden cells."""

    mines: int
    cells: frozenset[Place]


class Odds(NamedTuple):
    chances: dict[Place, float]
    exact: bool
    """False if a bound on the work left some clues out."""


def mine_odds(clues: list[Clue], hidden: set[Place], mines: int) -> dict[Place, float]:
    return counted_odds(clues, hidden, mines, MOST_CLUES).chances


def counted_odds(clues: list[Clue], hidden: set[Place], mines: int, most_clues: int) -> Odds:
    """`mines` lie among the `hidden` cells.

    Layouts that leave every clue with the same need go on alike, so they are counted together: forwards for the
    ways to reach each state, then backwards for the ways to finish from it.
    """
    distinct, clues = len(set(clues)), _chained(clues, most_clues)
    ways: Counter[_State] = Counter({(0, tuple(clue.mines for clue in clues)): 1})
    undecided = [len(clue.cells) for clue in clues]
    layers: dict[Place, list[tuple[_State, int, int, _State]]] = {}
    for cell in dict.fromkeys(cell for clue in clues for cell in sorted(clue.cells)):
        if sum(map(len, layers.values())) > MOST_STATES:
            break
        touched = [number for number, clue in enumerate(clues) if cell in clue.cells]
        for number in touched:
            undecided[number] -= 1
        layers[cell] = [
            (state, count, mine, following)
            for state, count in ways.items()
            for mine in (0, 1)
            if (following := _after(state, mine, touched, undecided))
        ]
        ways = Counter()
        for _, count, _, following in layers[cell]:
            ways[following] += count

    elsewhere = len(hidden) - len(layers)
    layouts_elsewhere = cache(lambda laid: comb(elsewhere, mines - laid) if laid <= mines else 0)
    finishes = Counter({state: layouts_elsewhere(state[0]) for state in ways})
    total = sum(count * finishes[state] for state, count in ways.items())
    mines_elsewhere = sum(count * finishes[state] * (mines - state[0]) for state, count in ways.items())
    odds = dict.fromkeys(hidden, mines_elsewhere / (total * max(elsewhere, 1)))
    for cell, steps in reversed(layers.items()):
        odds[cell] = sum(count * finishes[following] for _, count, mine, following in steps if mine) / total
        earlier: Counter[_State] = Counter()
        for state, _, _, following in steps:
            earlier[state] += finishes[following]
        finishes = earlier
    return Odds(odds, len(clues) == distinct and not any(undecided))


def _after(state: _State, mine: int, touched: list[int], undecided: list[int]) -> _State | None:
    """The state once one more cell is decided, or None if a clue can no longer be met."""
    laid, needs = state[0], list(state[1])
    for number in touched:
        needs[number] -= mine
        if not 0 <= needs[number] <= undecided[number]:
            return None
    return laid + mine, tuple(needs)


def _chained(clues: list[Clue], most: int) -> list[Clue]:
    """Puts next the clue that adds the fewest cells to those begun, so that few are half decided at a time."""
    waiting, chain = list(dict.fromkeys(clues)), list[Clue]()
    seen: set[Place] = set()
    while waiting and len(chain) < most:
        chain.append(min(waiting, key=lambda clue: (seen.isdisjoint(clue.cells), len(clue.cells - seen))))
        waiting.remove(chain[-1])
        seen |= chain[-1].cells
    return chain
