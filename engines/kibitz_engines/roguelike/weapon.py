"""The student's stationery."""

from typing import Any, Self

from msgspec import Struct, structs

from kibitz_engines import Stream
from kibitz_engines.roguelike.dice import by_odds, rounded
from kibitz_engines.roguelike.tables import ENHANCEMENTS, GRADE_ODDS, STATIONERY, Grade, Growth


class Weapon(Struct):
    model: str = "Pencil"
    grade: Grade = "E"
    type: Growth = Growth.UNDERSTANDING
    damage: int = 0
    heal: int = 0
    plus: int = 0
    chance: int = 80
    """The percentage of enhancements that succeed."""

    @classmethod
    def draw(cls, stream: Stream) -> Self:
        grade = by_odds(stream, GRADE_ODDS)
        model = stream.choice(STATIONERY[grade])
        return cls(model.name, grade, model.type, model.damage, model.heal)

    @property
    def name(self) -> str:
        return f"{self.model}+{self.plus}" if self.plus else self.model

    @property
    def enhance_cost(self) -> int:
        return 2 + self.plus

    def enhance(self, stage: int) -> tuple[int, int]:
        """Returns the damage and heal that were added."""
        rule = ENHANCEMENTS[self.grade]
        damage, heal = rule.damage.at(stage), rule.heal.at(stage)
        self.damage += damage
        self.heal += heal
        self.plus += 1
        self.chance = max(1, rounded(self.chance * rule.chance_kept, 100))
        return damage, heal

    def growth(self, levels_gained: int, max_hp: int) -> int:
        """The damage that it gains after a reward is picked."""
        return {
            Growth.UNDERSTANDING: rounded(levels_gained * self.plus, 2),
            Growth.CRAMMING: 0,
            Growth.WILLPOWER: rounded(max_hp * self.plus * 3, 20),
            Growth.IGNORANCE: rounded(self.plus * 10, levels_gained),
        }[self.type]

    def cramming(self, max_days: int, days_left: int) -> int:
        """The damage that it gains on the day that leaves `days_left`."""
        if self.type != Growth.CRAMMING:
            return 0
        return (rounded(50 * max_days, days_left) - rounded(50 * max_days, days_left + 1)) * (self.plus + 1)

    def shown(self) -> dict[str, Any]:
        fields = structs.asdict(self)
        del fields["model"]
        return {"name": self.name, **fields}
