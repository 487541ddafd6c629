"""The ways in which a game can break the contract, each with what to do about it."""

import reprlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

from kibitz_engines.state import Unstorable

FIXES = {
    "declaration": "Correct the class statement or its settings.",
    "options": "Pass `options` that the game accepts. `prepare` must return the same Options type, fit for JSON.",
    "exception": "The traceback shows where. To turn a move down, raise IllegalMove from `apply`.",
    "determinism": (
        "Take randomness from `turn.random()` and time from `turn.now`. Keep all state in annotated fields, "
        "and sort a set before its order matters."
    ),
    "checkpoint": (
        "Keep all state in annotated fields, each annotated with exactly the type that it holds. "
        "No list or dict may sit in two places, as in `[[0] * 3] * 3`."
    ),
    "pure_view": "Make each view read the annotated fields and nothing else, and change none of them.",
    "view_shape": "Follow the shape of views that the protocol describes.",
    "reported_cells": (
        "Append every cell that a step changes to `turn.changed`, just as `view` shows it, and one with only "
        "`row` and `col` for a cell that goes. Or turn `reports_cells` off."
    ),
    "diffs": "Build the view from the annotated fields alone, since another process has nothing else.",
    "refusal": "Raise before changing anything: do every check first. `look_up` must never change the game.",
    "menu": "List only legal moves in `actions`, and give an item a `seat` if it is for that seat alone.",
    "deadline": "Write `on_deadline`, which may not raise, and set `turn.deadline` only to later than `turn.now`.",
    "standing": "Return Standing(order, text), where `order` is a tuple of integers that are 0 or more.",
    "seating": "Write `on_join` and `on_leave` to keep the state in step with `turn.seats`. Only `on_join` may refuse.",
    "bot": "Make `bot_move` an async class method that returns a legal action for its seat, or None.",
    "no_move": "List the legal moves in the field `actions`, or pass `choose`, a function that returns one.",
}


class ContractError(AssertionError):
    """A game broke the contract. `check` names the rule, and the message says what to fix."""

    def __init__(self, check: str, problem: str) -> None:
        super().__init__(f"{problem}\nTo fix it: {FIXES[check]}")
        self.check, self._problem = check, problem


@contextmanager
def blaming(check: str, doing: str) -> Iterator[None]:
    """Reports an exception from the game's own code as a broken rule."""
    try:
        yield
    except ContractError:
        raise
    except Unstorable as error:
        raise ContractError("checkpoint", f"{doing} left a state that cannot be stored: {error.__cause__}") from error
    except Exception as error:
        raise ContractError(check, f"{doing} raised {type(error).__name__}: {error}") from error


def difference(one: Any, other: Any, path: str = "") -> str:
    """Says where two unequal values first differ."""
    mine, theirs = _parts(one), _parts(other)
    if type(one) is type(other) and mine is not None and theirs is not None:
        for key in mine | theirs:
            if key not in mine or key not in theirs or mine[key] != theirs[key]:
                inner = f"{path}.{key}" if isinstance(key, str) else f"{path}[{key}]"
                return difference(mine.get(key, _ABSENT), theirs.get(key, _ABSENT), inner)
    return f"`{path.lstrip('.') or 'it'}` is {_brief.repr(one)} against {_brief.repr(other)}"


def _parts(value: Any) -> dict[Any, Any] | None:
    if isinstance(value, msgspec.Struct):
        return msgspec.structs.asdict(value)
    if isinstance(value, list | tuple | bytes | bytearray):
        return dict(enumerate(value))
    return value if isinstance(value, dict) else None


class _Absent:
    def __repr__(self) -> str:
        return "absent"


_ABSENT = _Absent()
_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 100
_brief.maxdict = 8
