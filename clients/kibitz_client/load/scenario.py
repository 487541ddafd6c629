"""What a run does. Times are seconds, and thresholds milliseconds."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from kibitz_protocol.messages import LONGEST_LINE, VoteMs

DAY_S = 86_400
Seconds = Annotated[float, Meta(ge=0, le=DAY_S)]
SomeSeconds = Annotated[float, Meta(gt=0, le=DAY_S)]
HeaderText = Annotated[str, Meta(pattern=r"^[!-~]([ -~]*[!-~])?\Z")]
Milliseconds = Annotated[float, Meta(ge=0, le=DAY_S * 1000)]


class Group(Struct, kw_only=True, forbid_unknown_fields=True):
    """Rooms that are alike, and are reported together."""

    name: str = ""
    game: str = "minesweeper"
    options: dict[str, Any] = {}
    mode: Literal["solo", "coop", "versus", "race", "crowd"] | None = None
    matches: bool = False
    rooms: Annotated[int, Meta(ge=1, le=100_000)] = 10
    players: Annotated[int, Meta(ge=1, le=10_000)] = 1
    spectators: Annotated[int, Meta(ge=0, le=1_000_000)] = 2
    rate: Annotated[float, Meta(gt=0, le=10_000)] = 2
    churn: Annotated[float, Meta(ge=0, le=6_000)] = 0
    script: str | None = None
    tick_ms: Annotated[int, Meta(ge=250, le=60_000)] = 1_000
    join_at: Seconds | None = None
    join_over: Seconds = 0
    voters: Annotated[int, Meta(ge=0, le=1_000_000)] = 0
    vote_ms: VoteMs = 5_000
    talkers: Annotated[int, Meta(ge=0, le=1_000_000)] = 0
    talk_rate: Annotated[float, Meta(gt=0, le=100)] = 1
    line: Annotated[str, Meta(max_length=LONGEST_LINE, pattern=r"\S")] = "I would have tried the other one"
    analysis: bool = False

    @property
    def clients(self) -> int:
        return self.rooms * (self.players + self.spectators)

    @property
    def speakers(self) -> int:
        """A room's first spectators, who each have a player: the talkers, and then the voters."""
        return self.talkers + self.voters


class Scenario(Struct, kw_only=True, forbid_unknown_fields=True):
    url: Annotated[list[str], Meta(min_length=1)] = []
    headers: dict[HeaderText, HeaderText] = {}
    ramp: Seconds = 2
    duration: SomeSeconds = 10
    timeout: SomeSeconds = 10
    settle: SomeSeconds = 20
    processes: Annotated[int, Meta(ge=1, le=60)] = 1
    seed: int = 0
    keep_rooms: bool = False
    max_p99: Milliseconds | None = None
    max_viewer_p99: Milliseconds | None = None
    max_connect_p99: Milliseconds | None = None
    max_match_p99: Milliseconds | None = None
    max_poll_p99: Milliseconds | None = None
    max_gap: Milliseconds | None = None
    max_errors: Annotated[int, Meta(ge=0)] | None = None
    groups: list[Group] = []

    @property
    def step_s(self) -> int:
        """The length of one point of the timeline. A long run gets longer ones, so that its report stays small."""
        return 1 + int(self.ramp + self.duration) // 600
