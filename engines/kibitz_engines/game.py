"""The interface between a game's rules and Kibitz."""

import re
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, Generic, Literal, NamedTuple, Self, TypeVar, get_args, get_origin

from msgspec import Struct

from kibitz_engines.analysis import Analysis, Judgement
from kibitz_engines.bots import Bot, Sight
from kibitz_engines.crowd import Crowd
from kibitz_engines.randomness import Randomness, Stream
from kibitz_engines.roles import narrowed_limits
from kibitz_engines.seating import Company, Seating

Mode = Literal["solo", "coop", "versus", "race"]
Cell = dict[str, Any]
Hook = Literal["on_join", "on_leave", "on_away", "on_back"]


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
    """How well a board or a seat did. The lowest `order` comes first. Only a seat's may have negative numbers."""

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
    """What a game is given for one step: its start, a move, a deadline, or a seat that comes or goes."""

    now: int
    randomness: Randomness
    mode: Mode = "solo"
    shared: bool = False
    """Others play the same secret: a race, a challenge or a daily puzzle."""
    seats: Mapping[str, str] = {}
    """Each seat's name, in the order of joining."""
    seat: str = ""
    """Who moved, came or went. Empty at the start and at a deadline."""
    found: Any = None
    """What `Game.look_up` returned for this move, as JSON."""
    deadline: int | None = None
    """Set this to a later time, and `Game.on_deadline` runs then. None cancels."""
    logged: list[dict[str, Any]] = []
    changed: list[Cell] = []
    """A game with `reports_cells` adds each cell of its view that this step changed."""
    company: Company = Company()

    @property
    def round(self) -> int:
        """The round's number in its room, from 1."""
        return self.company.round

    @property
    def roles(self) -> Mapping[str, str]:
        """Each seat's role, in a game that has them."""
        return self.company.roles

    @property
    def host(self) -> str:
        """The host's seat in a `hosted` game. It is not among `seats`."""
        return self.company.host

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
    seating: ClassVar[Seating | None] = None
    """Only with this are `on_join`, `on_leave`, `on_away`, `on_back`, `seat_standing` and `bot_move` called."""
    crowd: ClassVar[Crowd | None] = None
    analysis: ClassVar[Analysis | None] = None
    """Only with this are `analyse` and `judge_move` called."""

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
    def _needs_format_2(cls, prepared: OptionsT) -> bool:
        """Whether Kibitz 0.1's copy of this built-in game would misread the round. Other games raise `version`."""
        return False

    def needs_look_up(self, action: ActionT) -> bool:
        """False skips `look_up` for this move, which is faster."""
        return True

    async def look_up(self, action: ActionT, prep: Prep) -> Any:
        """Does slow or outside work for a move, and changes nothing. The result is `turn.found`.

        Earlier moves of this round may still be on their way, so the state can be a little old.
        """

    def on_join(self, turn: Turn) -> None:
        """`turn.seat` has entered a round in play. Raise a `Refusal`, and in a versus room it waits for the next."""

    def on_leave(self, turn: Turn) -> None:
        """`turn.seat` is leaving, and is in `turn.seats` for the last time.

        Without this, a versus round with too few seats ends, and those who stayed win.
        """

    def on_away(self, turn: Turn) -> None:
        """`turn.seat` has had no connection for `away_seconds`."""

    def on_back(self, turn: Turn) -> None:
        """`turn.seat` was away, and is connected again."""

    def seat_standing(self, seat: str) -> Standing:
        """Ranks one seat of a versus round. Everyone sees the result after each step."""
        raise NotImplementedError

    @classmethod
    async def bot_move(cls, bot: Bot) -> Action | Mapping[str, Any] | None:
        """A bot's next action, or None to wait until its views change. It may be slow, or reach outside."""
        complete = [item["action"] for item in bot.menu if "input" not in item]
        return bot.random.choice(complete) if complete else None

    @classmethod
    def check_vote(cls, action: ActionT, board: Sight) -> ActionT:
        """Raises a `Refusal`, or gives the action as the tally should count it. `board` is the public view."""
        return action

    @classmethod
    async def analyse(cls, board: Sight) -> View:
        """What spectators are told of a board in play. It gets the public view alone, and may be slow."""
        raise NotImplementedError

    @classmethod
    async def judge_move(cls, before: Sight, after: Sight) -> Judgement | None:
        """For a review: the public views around one step, or None if it was no move. `after.log` has its own lines."""
        return None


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
    own, default = getattr(game, method), getattr(Game, method)
    # A class method is a new object each time that it is looked up, so this compares the functions inside.
    return getattr(own, "__func__", own) is not getattr(default, "__func__", default)


def seating_of(game: type[AnyGame]) -> Seating | None:
    """It is known by its type, because a game may have a field of that name."""
    return game.seating if isinstance(game.seating, Seating) else None


def crowd_of(game: type[AnyGame]) -> Crowd | None:
    """Known by its type, as `seating` is."""
    return game.crowd if isinstance(game.crowd, Crowd) else None


def analysis_of(game: type[AnyGame]) -> Analysis | None:
    """Known by its type, as `seating` is."""
    return game.analysis if isinstance(game.analysis, Analysis) else None


@cache
def has_hook(game: type[AnyGame], method: str) -> bool:
    """For a method that needs `seating`. Without that, one of the same name is the game's own business."""
    return seating_of(game) is not None and overrides(game, method)


def seat_limits(game: type[AnyGame]) -> tuple[int, int | None]:
    """The fewest and the most that may play a versus round."""
    return narrowed_limits(seating_of(game) or Seating(), game.min_seats, game.max_seats)


def bot_of(game: type[AnyGame]) -> Callable[[Bot], Awaitable[Action | Mapping[str, Any] | None]]:
    return game.bot_move if has_hook(game, "bot_move") else Game.bot_move
