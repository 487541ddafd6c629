"""What a journal's entries say. This is stored data: add to it, and never change what is here."""

from typing import Any

import msgspec
from msgspec import Raw, Struct

from kibitz_engines import Mode
from kibitz_protocol.messages import AnyRoomAction, ClientInfo
from kibitz_server.stores.errors import NewerData


class Plan(Struct, omit_defaults=True, kw_only=True):
    """Everything that a round needs, with the slow work done. It holds the secret."""

    rules: int
    key: bytes
    prepared: Raw
    """The options that the game starts with."""
    reusable: dict[str, Any] = {}
    """The options as they were asked for, less those that fixed the secret."""
    cells: int = 0
    category: str | None = None
    """The leaderboard, if the round is ranked."""
    challenge: str | None = None
    daily: str | None = None
    masked_until: int | None = None

    @property
    def shared(self) -> bool:
        """Whether other rooms play the same secret."""
        return self.daily is not None or self.challenge is not None


class Member(Struct, omit_defaults=True):
    token_hash: str
    name: str = ""
    user: str | None = None
    bot: bool = False


class Profile(Struct, omit_defaults=True):
    """What never changes about a room."""

    id: str
    game: str
    mode: Mode
    public: bool
    tick_ms: int
    invite: str
    code: str | None = None


class _Command(Struct, tag_field="do", tag=str.lower, omit_defaults=True):
    pass


class Create(_Command):
    profile: Profile
    host: Member
    plan: Plan


class Join(_Command):
    key: str
    member: Member
    max_seats: int
    invited: bool


class Sit(_Command):
    """A connection takes its seat, and fences the one before it."""

    key: str
    token_hash: str
    client: ClientInfo | None = None


class _Move(_Command):
    seat: str
    key: str
    """The key of the `Sit` with which the connection took its seat."""
    id: int
    round: int | None


class Play(_Move):
    action: Raw
    found: Any = None


class Manage(_Move):
    action: AnyRoomAction
    plan: Plan | None = None
    token_hash: str | None = None


class Wake(_Command):
    """Does nothing but carry a time, so that deadlines fire."""


class Retire(_Command):
    """Ends a round whose game has changed its rules."""

    round: int
    rules: int


class Delete(_Command):
    only_after: int | None = None
    """An expiry is void if any entry came after this one."""


Command = Create | Join | Sit | Play | Manage | Wake | Retire | Delete

_decoder = msgspec.json.Decoder(Command)
_encoder = msgspec.json.Encoder()


def encode(command: Command) -> str:
    return _encoder.encode(command).decode()


def decode(text: str) -> Command:
    try:
        command: Command = _decoder.decode(text)
    except msgspec.ValidationError:
        raise NewerData("This room has an entry from a later version of Kibitz.") from None
    return command
