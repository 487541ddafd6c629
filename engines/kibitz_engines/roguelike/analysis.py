"""Each choice's risk: the chance that the run is lost on this very day. It reads the rules off the public view."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import Any

from kibitz_engines import Judgement, SightLike, View
from kibitz_engines.roguelike.dice import rounded
from kibitz_engines.roguelike.tables import LAST_STAGE

Fields = Mapping[str, Any]

LOGGED_KINDS = ("guard", "review", "sleep", "flee")
"""Each of these logs an event of its own name. An attack may not get as far as that."""


def analyse(board: SightLike) -> View:
    return View({"status": board.fields["status"], "risks": _risks(board.fields)})


def judge(before: SightLike, after: SightLike, events: list[str]) -> Judgement | None:
    """Rewards put no run at risk, so they are not judged."""
    if "wrong_answer" in events:
        return Judgement("mistake", "The sum was wrong.")
    if "right_answer" in events:
        return Judgement("safe", "The sum was right.")
    if before.fields.get("phase") != "battle" or after.fields["days_used"] == before.fields["days_used"]:
        return None
    kind, risks = next((each for each in LOGGED_KINDS if each in events), "attack"), _risks(before.fields)
    safest = min(risks, key=risks.__getitem__)
    day = f"Day {after.fields['days_used']}: {kind.capitalize()}"
    if risks[kind] == 0:
        return Judgement("safe", f"{day} could not end the run.")
    text = f"{day} had a {risks[kind]:.0%} chance to end the run."
    if risks[kind] > risks[safest]:
        return Judgement("mistake", f"{text} {safest.capitalize()} had {risks[safest]:.0%}.")
    return Judgement("guess", f"{text} Nothing was safer.")


def _risks(fields: Fields) -> dict[str, float]:
    kinds = [item["action"]["kind"] for item in fields["actions"]]
    if fields["phase"] == "battle":
        return {kind: round(1 - _survival(fields, kind), 4) for kind in kinds}
    # A sum comes in the middle of a day. On a last day, the outcome hangs on a roll that the view does not show.
    is_last_day = fields["book"]["days_left"] == 1 or fields["days_used"] == fields["term_days"]
    return {} if fields["phase"] == "question" and is_last_day else dict.fromkeys(kinds, 0.0)


def _survival(fields: Fields, kind: str) -> float:
    book, term_ends = fields["book"], fields["days_used"] + 1 == fields["term_days"]
    if kind == "flee":
        return float(not term_ends)
    must_finish = term_ends or book["days_left"] == 1
    if kind == "sleep":
        return float(not must_finish)
    if term_ends and fields["stage"] != LAST_STAGE:
        return 0.0
    blows = _rolls(book["damage"])
    is_hit = book["intent"] == "attack" and kind != "guard"
    stands = bisect_left(blows, fields["player"]["hp"]) / len(blows) if is_hit else 1.0
    return stands * _chance_to_finish(fields, kind) if must_finish else stands


def _chance_to_finish(fields: Fields, kind: str) -> float:
    book, player = fields["book"], fields["player"]
    plain = [roll + fields["weapon"]["damage"] for roll in _rolls(player["damage"])]
    pages = [book["pages"]]
    if book["intent"] == "heal":
        pages = [min(book["pages"] + roll, book["max_pages"]) for roll in _rolls(book["heal"])]
    elif book["intent"] == "skill" and book["subject"] == "english":
        pages = [book["pages"] - roll for roll in plain]
    solved = [0]
    if kind == "attack" and book["intent"] != "shield":
        solved = [rounded(roll * 5, 2) for roll in plain] if player["reviewed"] else plain
    return 1 - sum(bisect_left(solved, left) for left in pages) / (len(pages) * len(solved))


def _rolls(ends: list[int]) -> range:
    return range(ends[0], ends[1] + 1)
