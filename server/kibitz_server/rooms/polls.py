"""Applies the entry that ends a crowd's poll. The votes themselves are never in the journal."""

import msgspec

from kibitz_engines import Refusal
from kibitz_protocol.views import Json
from kibitz_server.rooms import phases
from kibitz_server.rooms.change import Change, Emit
from kibitz_server.rooms.commands import Decision, Play
from kibitz_server.rooms.room import Room
from kibitz_server.rooms.seats import FIRST_SEAT


def decide(room: Room, decision: Decision, now: int, entry_bytes: int, emit: Emit) -> None:
    """Plays the best candidate that the rules accept. A decision for any poll but the open one is ignored."""
    current, state = room.round, room.state
    if (decision.round, decision.poll) != (current.number, state.poll) or current.phase != "playing":
        return
    state.moved_at, current.state.idle_deadlines = now, 0
    current.state.moves += 1
    current.state.move_bytes += entry_bytes
    change, outcome = Change(now), Json(poll=decision.poll, voters=decision.voters, votes=0, action=None)
    for candidate in decision.candidates:
        try:
            change, _ = current.play(Play(FIRST_SEAT, "", 0, None, candidate.action, candidate.found), now, state.seq)
        except Refusal:
            continue
        outcome.update(votes=candidate.votes, action=msgspec.json.decode(candidate.action))
        break
    state.last_poll, change.room = outcome, {"last_poll": outcome}
    phases.publish(room, change, emit)
