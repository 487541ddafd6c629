"""The moves that are legal now. The same list is shown to the player and decides what is refused."""

from typing import Any

from kibitz_engines.roguelike.run import Run
from kibitz_engines.roguelike.tables import DRAW_COST, FLEE_COST


def menu(run: Run) -> list[dict[str, Any]]:
    if run.cause is not None:
        return []
    if run.question is not None:
        return [{**_item("answer", f"Answer {run.question.text}"), "input": "value"}]
    if run.offer is not None:
        return [_item("take", f"Take the {run.offer.name}"), _item("keep", f"Keep the {run.weapon.name}")]
    return _rewards(run) if run.phase == "reward" else _battle(run)


def _battle(run: Run) -> list[dict[str, Any]]:
    flee = [_item("flee", "Flee")] if run.player.max_hp > FLEE_COST else []
    return [
        _item("attack", "Attack"),
        _item("sleep", "Sleep"),
        *flee,
        _item("review", "Review"),
        _item("guard", "Guard"),
    ]


def _rewards(run: Run) -> list[dict[str, Any]]:
    weapon, items = run.weapon, [_item("rest", "Rest")]
    if run.player.can_pay(weapon.enhance_cost):
        items.append(_item("enhance", f"Enhance ({weapon.enhance_cost} levels, {weapon.chance}% chance)"))
    if run.player.can_pay(DRAW_COST):
        items.append(_item("draw", f"Draw new stationery ({DRAW_COST} levels)"))
    return items


def _item(kind: str, label: str) -> dict[str, Any]:
    return {"label": label, "action": {"kind": kind}}
