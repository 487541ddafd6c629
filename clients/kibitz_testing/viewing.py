"""Checks the views of a game at rest: that they only read, and have the protocol's shape."""

from collections.abc import Iterator
from copy import deepcopy

from kibitz_engines import Board, Mode, View
from kibitz_engines.diffing import Json, detached
from kibitz_engines.game import AnyGame, overrides
from kibitz_protocol import FINISHED
from kibitz_testing.failures import ContractError, blaming, difference
from kibitz_testing.script import everyone_at, hand_of


def check_views(board: Board, mode: Mode, last_leaver: str | None = None) -> None:
    """`last_leaver` ended the round by leaving, so the game's menu may still name it."""
    game, seats = deepcopy(board.game), everyone_at(board)
    with blaming("exception", "A view"):
        views, again = _read(game, seats), _read(game, seats)
    if game != board.game:
        raise ContractError("pure_view", f"Viewing the game changed it: {difference(game, board.game)}.")
    if views != again:
        raise ContractError("pure_view", f"Two looks at the same game differ: {difference(views, again)}.")
    for name, view in views.items():
        for problem in _shape_problems(view, [*seats, last_leaver] if last_leaver else seats):
            raise ContractError("view_shape", f"In `{name}`, {problem}.")
    for problem in _status_problems(views, mode, list(board.seats)):
        raise ContractError("view_shape", problem)
    with blaming("standing", "`standing`"):
        board.standing()


def _read(game: AnyGame, seats: list[str]) -> dict[str, Json]:
    views = {"view": game.view(), **{hand_of(seat): game.private_view(seat) or View({}) for seat in seats}}
    if overrides(type(game), "masked_view"):
        views["masked_view"] = game.masked_view()
    return {name: detached({"fields": dict(fields), "cells": list(cells)}) for name, (fields, cells) in views.items()}


def _shape_problems(view: Json, seats: list[str]) -> Iterator[str]:
    places = set()
    for cell in view["cells"]:
        place = cell.get("row"), cell.get("col")
        if not all(type(number) is int for number in place):
            yield f"the cell {cell} needs an integer `row` and `col`"
        if len(cell) == 2:
            yield f"the cell {cell} is empty, so it should be left out"
        if place in places:
            yield f"two cells are at row {place[0]}, col {place[1]}"
        places.add(place)
    for item in view["fields"].get("actions") or ():
        if not (isinstance(item, dict) and isinstance(item.get("label"), str) and isinstance(item.get("action"), dict)):
            yield f"the item {item!r} of `actions` must be like {{'label': 'Pass', 'action': {{'kind': 'pass'}}}}"
        if "seat" in item and item["seat"] not in seats:
            yield f"the item {item} of `actions` is for none of the seats {seats}"


def _status_problems(views: dict[str, Json], mode: Mode, seats: list[str]) -> Iterator[str]:
    fields = views["view"]["fields"]
    status, winners = fields["status"], fields.get("winners")
    if "masked_view" in views and views["masked_view"]["fields"].get("status") != status:
        yield f"`masked_view` must have the same `status` as `view`, which is {status!r}."
    if mode == "versus" and status in FINISHED:
        if status != "ended":
            yield f"A versus game finishes with the `status` 'ended', not {status!r}."
        if not isinstance(winners, list) or any(seat not in seats for seat in winners):
            yield f"`winners` is {winners!r}. It must list some of the seats {seats}, or be [] for a draw."
