"""Who did what on a co-op board."""

from typing import Any

from msgspec import Struct

from kibitz_engines import Turn


class Partners(Struct, omit_defaults=True):
    drafts: dict[str, str] = {}
    guessed_by: list[str] = []
    """The seat of each row. It is empty for a row that an older server scored."""
    in_company: bool = False

    def typed(self, text: str, turn: Turn) -> None:
        drafts = self.drafts | {turn.seat: text}
        self.drafts = {seat: draft for seat, draft in drafts.items() if draft and seat in turn.seats}
        self.in_company = self.in_company or len(turn.seats) > 1

    def guessed(self, row: int, turn: Turn) -> None:
        self.guessed_by += [""] * (row - len(self.guessed_by)) + [turn.seat]
        self.typed("", turn)

    def fields(self) -> dict[str, Any]:
        return {"drafts": self.drafts, "guessed_by": self.guessed_by} if self.in_company else {}
