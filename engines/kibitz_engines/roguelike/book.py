"""The workbook that the student is up against."""

from typing import Self

from msgspec import Struct

from kibitz_engines import Stream
from kibitz_engines.roguelike.dice import Range, by_odds, rounded, up_to
from kibitz_engines.roguelike.tables import (
    EXAM_DAYS,
    EXAM_PAGES,
    INTENT_ODDS,
    LAST_STAGE,
    MOST_DAMAGE,
    SUBJECT_ODDS,
    SUBJECT_WEIGHT,
    Intent,
    Subject,
)


class Book(Struct):
    subject: Subject
    pages: int
    max_pages: int
    days_left: int
    max_days: int
    damage: Range
    heal: Range
    intent: Intent

    @classmethod
    def draw(cls, stage: int, stream: Stream) -> Self:
        subject = by_odds(stream, SUBJECT_ODDS)
        weight = SUBJECT_WEIGHT[subject]
        size = weight + stage
        if stage == LAST_STAGE:
            pages, days = EXAM_PAGES, EXAM_DAYS
        else:
            pages, days = 13 * size + up_to(stream, 10 * size) + 20 * (stage - 1) ** 2, 20 + 3 * size
        fatigue = weight + 3 * stage + 2
        return cls(subject, pages, pages, days, days, (fatigue, fatigue + 5), (5, 20), by_odds(stream, INTENT_ODDS))

    def compound_fatigue(self) -> None:
        """Scales by `max_days / days_left`. Each day multiplies the day before, so dawdling kills."""
        low, high = (min(MOST_DAMAGE, rounded(end * self.max_days, self.days_left)) for end in self.damage)
        self.damage = low, high
        more = rounded(self.max_days, self.days_left)
        self.heal = self.heal[0] + more, self.heal[1] + more
