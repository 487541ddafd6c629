"""How a submitted command ends. It has exactly one of these three outcomes."""

from typing import NamedTuple

from kibitz_engines import Refusal
from kibitz_protocol import Close
from kibitz_server.games.errors import Halted
from kibitz_server.rooms.change import Answer
from kibitz_server.stores.errors import NewerData, RoomGone, StoreError, StoreFull


class Refused(NamedTuple):
    """The command certainly changed nothing: the rules said no, or the store was full."""

    error: Refusal | StoreFull


class Unknown(NamedTuple):
    """The command may or may not have counted. Only the room, once it can be read again, will tell."""

    error: StoreError


Outcome = Answer | Refused | Unknown

_ENDS_A_REPLICA = {RoomGone: Close.NO_ROOM, NewerData: Close.RESTARTING, Halted: Close.HALTED}


def close_for(error: StoreError) -> Close | None:
    """The close code, for an error after which this process cannot keep the room open."""
    return next((code for kind, code in _ENDS_A_REPLICA.items() if isinstance(error, kind)), None)
