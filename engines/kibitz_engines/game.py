"""The interface between a game's rules and Kibitz."""

import re
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, Generic, Literal, NamedTuple, Self, TypeVar, get_args, get_origin

from msgspec import Struct

from kibitz_engines.randomness import Randomness, Stream

Mode = Literal["solo", "coop", "versus", "race"]
Cell = dict[str, Any]


def _kind(qualified_name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", qualified_name.rpartition(".")[2]).lower()


class Options(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """Base of a game's options. One named `seed` fixes the round's randomness."""


class Action(Struct, tag_field="kind", tag=_kind, forbid_unknown_fields=True, omit_defaults=True):
    """Base of a game's actions. The class `PlayCard` is `{"kind": "play_card"}` on the wire."""


class View(NamedTuple):
    """What someone may see. `fields` has a `status`, and those that are None are left out."""

    fields: Mapping[str, Any]
    cells: Iterable[Cell] = ()


class Standing(NamedTuple):
    """How well a board did. The lowest `order` comes first, and no number in it is negative."""

    order: tuple[int, ...]
    text: str


async def _carry_on() -> None:
    pass


@dataclass(slots=True)
class Prep:
    """What a game is given for slow or outside work, which runs before anything is stored."""

    randomness: Randomness
    mode: Mode = "solo"
    shared: bool = False
    """Others play the same secret: a race, a challenge or a daily puzzle."""
    pause: Callable[[], Awaitable[None]] = _carry_on
    """Await this every millisecond or so of long work, so that other rooms go on."""
    previous: Options | None = None
    """For `prepare`, on a restart that gives no options: what it returned for the room's last round."""


class Turn(Struct):
    """What a game is given for one step: its start, a move or a deadline."""

    now: int
    randomness: Randomness
    mode: Mode = "solo"
    shared: bool = False
    """Others play the same secret: a race, a challenge or a daily puzzle."""
    seats: Mapping[str, str] = {}
    """Each seat's name, in the order of joining."""
    seat: str = ""
    """Who moved. Empty at the start and at a deadline."""
    found: Any = None
    """What `Game.look_up` returned for this move, as JSON."""
    deadline: int | None = None
    """Set this to a later time, and `Game.on_deadline` runs then. None cancels."""
    logged: list[dict[str, Any]] = []
    changed: list[Cell] = []
    """A game with `reports_cells` adds each cell of its view that this step changed."""

    def random(self, purpose: str = "") -> Stream:
        return self.randomness.stream(purpose)

    def log(self, event: str, text: str, **details: Any) -> None:
        """Adds a line to the board's log, which goes with `view` and never with `masked_view`."""
        self.logged.append({"event": event, "text": text, **details})


OptionsT = TypeVar("OptionsT", bound=Options)
ActionT = TypeVar("ActionT", bound=Action)


class Game(Struct, Generic[OptionsT, ActionT]):
    """One board's state and rules. Subclass it as `Game[MyOptions, OneAction | Another]`.

    The annotated fields are the state, and are stored as JSON. Time and randomness come from the turn alone.
    """

    name: ClassVar[str]
    title: ClassVar[str] = ""
    modes: ClassVar[tuple[Mode, ...]] = ("solo", "coop")
    min_seats: ClassVar[int] = 1
    max_seats: ClassVar[int | None] = None
    secret_options: ClassVar[tuple[str, ...]] = ("seed",)
    """Options that fix the secret. A restart drops them, and a round with one is not ranked."""
    reports_cells: ClassVar[bool] = False
    """Diffs take their cells from `turn.changed`. Give `View` a generator, and a move never runs it."""
    draft_kinds: ClassVar[tuple[str, ...]] = ()
    """Actions that only show what a seat is about to play. They make no other seat's move stale."""
    credits_cells: ClassVar[bool] = False
    """In co-op, viewers are told the `row` and `col` of each seat's last action, and that cell gets `by`, the seat."""
    version: ClassVar[int] = 1
    """Raise this when stored moves would play out differently. Rounds of an older version are ended."""
    view_module: ClassVar[str | None] = None
    """A browser view that the game brings, as `package:file.js`."""

    @classmethod
    def start(cls, options: OptionsT, turn: Turn) -> Self:
        """Makes the board when play starts."""
        return cls()

    def apply(self, action: ActionT, turn: Turn) -> Mapping[str, Any] | None:
        """Plays a move, or raises a `Refusal`. What it returns goes to the mover alone."""
        raise NotImplementedError

    def view(self) -> View:
        raise NotImplementedError

    def masked_view(self) -> View:
        """What rivals and spectators see of a secret that they share. Races and daily puzzles need it."""
        raise NotImplementedError

    def private_view(self, seat: str) -> View | None:
        """What one seat alone sees, such as a hand of cards."""
        return None

    def on_deadline(self, turn: Turn) -> None:
        """Runs once when `turn.deadline` passes, before any later move."""

    def on_round_end(self) -> None:
        """Runs when a race or a time limit ends. From now on the view may show the secret."""

    def standing(self, elapsed_ms: int) -> Standing:
        """Ranks this board. Rivals see the result. `elapsed_ms` is 0 until the board has finished."""
        if self.view().fields["status"] == "won":
            return Standing((0, elapsed_ms), "won")
        return Standing((1,), "")

    @classmethod
    def category(cls, options: OptionsT) -> str | None:
        """The leaderboard for wins with these options, or None for none."""
        return None

    @classmethod
    def cell_count(cls, options: OptionsT) -> int:
        """The most cells that one board shows, for the server's limit."""
        return 0

    @classmethod
    async def prepare(cls, options: OptionsT, prep: Prep) -> OptionsT:
        """Does slow or outside work for a round. `start` gets the options that this returns."""
        return options

    @classmethod
    async def preview_options(cls, options: OptionsT, prep: Prep) -> Mapping[str, Any]:
        """Tells whoever gave these options what the game makes of them, before there is a round."""
        return {}

    @classmethod
    def needs_newer_server(cls, prepared: OptionsT) -> bool:
        """Whether the first release of Kibitz would misread this round. It then closes the room and changes nothing."""
        return False

    def needs_look_up(self, action: ActionT) -> bool:
        """False skips `look_up` for this move, which is faster."""
        return True

    async def look_up(self, action: ActionT, prep: Prep) -> Any:
        """Does slow or outside work for a move, and changes nothing. The result is `turn.found`.

        Earlier moves of this round may still be on their way, so the state can be a little old.
        """


AnyGame = Game[Any, Any]


@cache
def declared_types(game: type[AnyGame]) -> tuple[type[Options], Any]:
    """The options class and the action union that a game named in `Game[...]`."""
    for ancestor in game.__mro__:
        for base in vars(ancestor).get("__orig_bases__", ()):
            if get_origin(base) is Game:
                options, actions = get_args(base)
                return options, actions
    raise TypeError(f"{game.__name__} must subclass Game[ItsOptions, ItsActions]")


def overrides(game: type[AnyGame], method: str) -> bool:
    return getattr(game, method) is not getattr(Game, method)
