"""How a round ended, in a line."""

from rich.text import Text

from kibitz_cli.terminal.games.view import Scene
from kibitz_cli.terminal.parts import names_of
from kibitz_cli.terminal.standings import ranking
from kibitz_cli.terminal.text import plain
from kibitz_protocol import RoomView

_ENDED_BY = {
    "rules_changed": "This round was ended because the game's rules were updated. Its board and result are kept.",
    "abandoned": "This round was ended because nobody had moved for a long time.",
    "too_few": "This round ended because too few players were left.",
    "conceded": "The host cut this round short, which counts as their loss.",
}
_MATCH_ENDED_BY = {
    **_ENDED_BY,
    "no_show": "This match was called off, as someone did not come.",
    "abandoned": "This round was abandoned, and does not count.",
}


def why_ended(view: RoomView) -> Text:
    reasons = _MATCH_ENDED_BY if view.room.get("matched") else _ENDED_BY
    return Text(reasons.get(view.room["ended_by"], "The server ended this round."), "yellow")


def outcome(scene: Scene, own: str | None) -> Text:
    view, fields = scene.view, scene.board.fields
    if view.room.get("ended_by") == "no_show":
        return Text()
    if view.room["mode"] == "race":
        return _of_race(scene, own)
    if (winners := fields.get("winners")) is not None:
        return _of_versus(winners, view, own)
    who = "You" if own else "They"
    if scene.board.status != "won":
        return Text(f"{who} lost.", "bold red") if scene.board.status == "lost" else Text("The round is over.", "bold")
    if fields.get("assisted"):
        return Text(f"{who} won! A win after seeing the answer is not ranked.", "bold")
    late = " It is not ranked, because the puzzle's day had ended." if view.room.get("late") else ""
    if view.room.get("unranked"):
        late = " It is not ranked, because it was a second attempt."
    return Text(f"{who} won!{late}", "bold green")


def _of_versus(winners: list[str], view: RoomView, own: str | None) -> Text:
    if not winners:
        return Text("Nobody wins." if view.room.get("hosted") else "A draw.", "bold")
    # Where the losers have gone, those who are left have all won.
    losers_may_be_gone = "ended_by" in view.room or "roles" in view.room
    is_draw = len(winners) > 1 and set(winners) == set(view.room["seats"]) and not losers_may_be_gone
    return Text("A draw.", "bold") if is_draw else _naming(winners, view, own)


def _of_race(scene: Scene, own: str | None) -> Text:
    view, placed = scene.view, ranking(scene.view)
    if view.room["phase"] != "finished":
        return Text(f"You {'finished' if scene.board.status == 'won' else 'are out'}. The others race on.")
    first = [seat for place, seat in placed if place == 1]
    solved = any(board.status == "won" for board in view.boards.values())
    verdict = _naming(first, view, own) if solved or len(first) < len(placed) else Text("Nobody wins.", "bold")
    # A long list of standings leaves no room for the board, which would show this.
    answer = scene.board.fields.get("answer")
    return Text.assemble(verdict, plain(f" The answer was {answer}.") if isinstance(answer, str) else "")


def _naming(winners: list[str], view: RoomView, own: str | None) -> Text:
    if winners == [own]:
        return Text("You win!", "bold green")
    if own in winners:
        others = [seat for seat in winners if seat != own]
        return Text.assemble("You win, with ", names_of(view, others), "!", style="bold green")
    return Text.assemble(names_of(view, winners), " wins." if len(winners) == 1 else " win.", style="bold")
