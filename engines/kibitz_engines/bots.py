"""What a bot is given to choose a move."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from kibitz_engines.randomness import Stream


class SightLike(Protocol):
    """For a strategy that takes a client's `BoardView` as well as a `Sight`."""

    @property
    def fields(self) -> Mapping[str, Any]: ...

    @property
    def cells(self) -> Mapping[tuple[int, int], Mapping[str, Any]]: ...


@dataclass(frozen=True)
class Sight:
    """A view as a client has it."""

    fields: dict[str, Any] = field(default_factory=dict)
    cells: dict[tuple[int, int], dict[str, Any]] = field(default_factory=dict)
    log: list[dict[str, Any]] = field(default_factory=list)

    @classmethod
    def of(cls, view: Mapping[str, Any] | None) -> "Sight":
        if view is None:
            return cls()
        return cls(view["fields"], {(cell["row"], cell["col"]): cell for cell in view["cells"]}, view["log"])


@dataclass(frozen=True)
class Bot:
    """All that a person in this seat would know, and no more."""

    seat: str
    role: str | None
    board: Sight
    hand: Sight
    """Its private view, which is empty in a game that has none."""
    random: Stream
    """Its own, which says nothing of the round's secret."""

    @property
    def menu(self) -> list[dict[str, Any]]:
        """The items of `actions` that are open to this seat."""
        items = (item for view in (self.board, self.hand) for item in view.fields.get("actions", ()))
        return [item for item in items if item.get("seat", self.seat) == self.seat]
