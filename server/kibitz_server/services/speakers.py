"""Who is behind a line, a reaction or a vote, and how often they may send one."""

from typing import NamedTuple

from kibitz_engines import Refusal
from kibitz_server.access.allowance import Allowance
from kibitz_server.access.bucket import Bucket
from kibitz_server.records.chat_log import speaker_ids
from kibitz_server.rooms.room import Room
from kibitz_server.runtime.clock import Clock


class Visitor(NamedTuple):
    """The player whose key a socket has shown."""

    player: str
    name: str
    user: str | None


class Speaker(NamedTuple):
    id: str
    name: str
    seat: str | None
    player: str | None
    user: str | None
    allowance: Allowance | None


def speaker_of(room: Room, seat_id: str | None, visitor: Visitor | None, allowance: Allowance | None) -> Speaker:
    player, name, user = visitor or (None, "", None)
    if seat_id is not None:
        seat = room.seats.named(seat_id)
        player, name, user = seat.player or player, seat.name, seat.user or user
    if not (ids := speaker_ids(player, seat_id)):
        raise Refusal("not_allowed", "This takes a seat, or a `player_key` in the hello.")
    if any(each in muted for muted in room.state.muted.values() for each in ids):
        raise Refusal("muted", "The host has muted you in this room.")
    return Speaker(ids[0], name, seat_id, player, user, allowance)


class PersonalRate:
    """A bucket for each person, on however many sockets of this process."""

    def __init__(self, clock: Clock, per_second: float, burst: int, what: str) -> None:
        self._clock, self._per_second, self._burst = clock, per_second, burst
        self._why = f"At most {per_second:g} {what} a second from one person, in bursts of {burst}."
        self._buckets: dict[str, Bucket] = {}
        self._tidy_above = 64

    def spend(self, speaker: Speaker) -> None:
        if speaker.allowance is None:
            return
        if len(self._buckets) > self._tidy_above:
            self._buckets = {person: bucket for person, bucket in self._buckets.items() if not bucket.full}
            self._tidy_above = 64 + 2 * len(self._buckets)
        if speaker.id not in self._buckets:
            self._buckets[speaker.id] = Bucket(self._clock, self._per_second, self._burst, self._why)
        self._buckets[speaker.id].spend()
