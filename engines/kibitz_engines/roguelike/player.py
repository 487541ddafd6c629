"""The student."""

from msgspec import Struct

from kibitz_engines import Stream
from kibitz_engines.roguelike.dice import Range, up_to


class Player(Struct):
    hp: int = 100
    max_hp: int = 100
    level: int = 1
    damage: Range = (20, 30)
    heal: Range = (8, 15)
    reviewed: bool = False

    def recover(self, amount: int) -> int:
        """Returns how much of it there was room for."""
        healed = min(amount, self.max_hp - self.hp)
        self.hp += healed
        return healed

    def gain_levels(self, count: int, stream: Stream) -> None:
        self.level += count
        self.damage = _raised(self.damage, count, stream)
        self.heal = _raised(self.heal, count, stream)

    def can_pay(self, levels: int) -> bool:
        return self.level - levels >= 1

    def lose_levels(self, count: int) -> None:
        self.level -= count
        self.damage = _lowered(self.damage, 2 * count, 3 * count)
        self.heal = _lowered(self.heal, count, 2 * count)


def _raised(ends: Range, levels: int, stream: Stream) -> Range:
    both = levels * up_to(stream, 2)
    return ends[0] + both, ends[1] + both + levels * up_to(stream, 2)


def _lowered(ends: Range, off_low: int, off_high: int) -> Range:
    low = max(0, ends[0] - off_low)
    return low, max(low, ends[1] - off_high)
