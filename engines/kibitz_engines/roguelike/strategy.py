"""Plays the roguelike carefully: it guards against any blow that could end the run, and otherwise hurries."""

from typing import Any

from kibitz_engines import SightLike


def choose(view: SightLike) -> dict[str, Any]:
    fields = view.fields
    match fields["phase"]:
        case "question":
            question = fields["question"]
            return {"kind": "answer", "value": question["a"] * question["d"] + question["b"] * question["c"]}
        case "offer":
            return {"kind": "take" if fields["offer"]["damage"] > fields["weapon"]["damage"] else "keep"}
        case "reward":
            affordable = any(item["action"]["kind"] == "enhance" for item in fields["actions"])
            return {"kind": "enhance" if affordable else "rest"}
    return {"kind": _in_battle(fields["player"], fields["weapon"], fields["book"])}


def _in_battle(player: dict[str, Any], weapon: dict[str, Any], book: dict[str, Any]) -> str:
    if book["intent"] == "attack" and player["hp"] <= book["damage"][1]:
        return "guard"
    if book["intent"] == "shield":
        return "guard" if player["reviewed"] else "review"
    # A review and an attack do the work of 2.5 days in 2, so only a last blow is better struck at once.
    pages = book["pages"] + (_mean(book["heal"]) if book["intent"] == "heal" else 0)
    last_blow = pages <= _mean(player["damage"]) + weapon["damage"]
    return "attack" if player["reviewed"] or last_blow else "review"


def _mean(ends: list[int]) -> float:
    return sum(ends) / 2
