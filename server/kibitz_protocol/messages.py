"""What a client sends over the socket."""

from typing import Annotated, Any

from msgspec import Meta, Raw, Struct

PROTOCOL = 1

# JavaScript counts exactly up to here.
Count = Annotated[int, Meta(ge=0, le=2**53 - 1)]
MoveId = Annotated[int, Meta(ge=1, le=2**53 - 1)]
Key = Annotated[str, Meta(max_length=128)]

LONGEST_LINE = 200
LONGEST_DELAY_MS = 600_000
REACTIONS = ("👏", "😂", "😱", "🤔", "🔥", "❤️")
SlowMs = Annotated[int, Meta(ge=0, le=600_000)]
DelayMs = Annotated[int, Meta(ge=0, le=LONGEST_DELAY_MS)]
VoteMs = Annotated[int, Meta(ge=100, le=300_000)]


class Message(Struct, tag_field="type", omit_defaults=True):
    pass


class ClientInfo(Struct):
    """Tells one tab or program, and one of its tries, from another."""

    id: Key
    attempt: Count = 0
    resume: bool = False


class Hello(Message, tag="hello"):
    """The first message. Without a token it makes a spectator."""

    protocol: int
    token: Key | None = None
    client: ClientInfo | None = None
    player_key: Key | None = None
    analysis: bool = False


class Move(Message, tag="move"):
    """A game's action or a room's, under an id that rises with each move of the seat."""

    id: MoveId
    action: Raw
    round: Count | None = None
    seen: Count | None = None


class Ping(Message, tag="ping"):
    """Asks for a pong."""


class Say(Message, tag="say"):
    """A line of chat, of at most 200 characters."""

    text: str


class React(Message, tag="react"):
    """One of the `reactions` in /api/server."""

    emoji: Key


class Vote(Message, tag="vote"):
    """A game's action, for the crowd's next move. It takes the place of the voter's last in this poll."""

    poll: Count
    action: Raw


ClientMessage = Hello | Move | Ping | Say | React | Vote


class RoomAction(Struct, tag_field="kind", forbid_unknown_fields=True, omit_defaults=True):
    """An action on the room and not on a board. Only the host may send one, unless it is a `SeatAction`."""


class Restart(RoomAction, tag="room.restart"):
    """Begins the next round."""

    options: dict[str, Any] | None = None


class Start(RoomAction, tag="room.start"):
    """Starts play in a race or versus round."""

    countdown_ms: Annotated[int, Meta(ge=0, le=60_000)] | None = None
    time_limit_ms: Annotated[int, Meta(ge=1_000, le=86_400_000)] | None = None


class End(RoomAction, tag="room.end"):
    """Ends the round now."""


class Lock(RoomAction, tag="room.lock"):
    """Stops or allows new seats."""

    on: bool = True


class Update(RoomAction, tag="room.update"):
    """Changes the settings that it names."""

    public: bool | None = None
    chat: bool | None = None
    slow_ms: SlowMs | None = None
    delay_ms: DelayMs | None = None
    analysis: bool | None = None
    vote_ms: VoteMs | None = None


class Unsay(RoomAction, tag="room.unsay"):
    """Removes a line of chat."""

    line: Key


class Mute(RoomAction, tag="room.mute"):
    """Stops or allows the lines, reactions and votes of whoever said this line."""

    line: Key
    on: bool = True


class Remove(RoomAction, tag="room.remove"):
    """Removes a seat."""

    seat: Key


class Rename(RoomAction, tag="room.rename"):
    """Renames a seat."""

    seat: Key
    name: str


class Relink(RoomAction, tag="room.relink"):
    """Gives a seat a new token, which comes in the ack with a short code for it."""

    seat: Key


class Play(RoomAction, tag="room.play"):
    """Says whether the host plays. A former host who sits out may send it too."""

    on: bool = True


class HandOver(RoomAction, tag="room.hand_over"):
    """Makes another person the host."""

    seat: Key


class AddBot(RoomAction, tag="room.add_bot"):
    """Adds a seat that the server plays. The ack names it."""

    role: Key | None = None


class Leave(RoomAction, tag="room.leave"):
    """Gives up the sender's seat."""


class Again(RoomAction, tag="room.again"):
    """Asks for another round, which starts once every connected person who plays has."""

    on: bool = True


class Pick(RoomAction, tag="room.pick"):
    """Takes a role before the start. Null gives it back."""

    role: Key | None


SeatAction = Leave | Again | Pick
ChatAction = Unsay | Mute
AnyRoomAction = (Restart | Start | End | Lock | Update | Remove | Rename | Relink | Play | HandOver | AddBot) | (
    SeatAction | ChatAction
)
