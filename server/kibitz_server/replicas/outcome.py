"""How a submitted command ends. It has exactly one of these three outcomes."""

from typing import NamedTuple

from kibitz_engines import Refusal
from kibitz_server.rooms.change import Answer
from kibitz_server.stores.errors import StoreError, StoreFull


class Refused(NamedTuple):
    """The command certainly changed nothing: the rules said no, or the store was full."""

    error: Refusal | StoreFull


class Unknown(NamedTuple):
    """The command may or may not have counted. Only the room, once it can be read again, will tell."""

    error: StoreError


Outcome = Answer | Refused | Unknown
