"""Applies the entries that change what a room's audience may do: its settings, mutes and floods."""

from msgspec.structs import asdict, replace

from kibitz_engines import BadOptions, IllegalMove
from kibitz_protocol.messages import Update
from kibitz_server.rooms import describing
from kibitz_server.rooms.change import Change, Emit
from kibitz_server.rooms.commands import Audience
from kibitz_server.rooms.modes import ModeRules
from kibitz_server.rooms.room import Room

MUTES_KEPT = 1_000


def check_audience(audience: Audience, mode: ModeRules) -> None:
    if audience.delay_ms and mode.takes_votes:
        raise BadOptions("A crowd's room cannot have `delay_ms`.")


def update(room: Room, asked: Update, now: int, emit: Emit) -> None:
    profile, old = room.profile, room.profile.audience
    new = replace(
        old, **{name: value for name, value in asdict(asked).items() if value is not None and name != "public"}
    )
    check_audience(new, room.mode)
    if room.round.is_under_way and (new.delay_ms, new.analysis) != (old.delay_ms, old.analysis):
        raise IllegalMove("`delay_ms` and `analysis` change only between rounds.")
    if asked.public is not None:
        room.state.unlisted = not asked.public and (profile.public or room.state.unlisted)
        profile.public = asked.public
    if new != old:
        profile.audience = new
    if room.round.phase == "waiting" and (new.delay_ms or new.analysis):
        room.round.plan.unranked = True
    emit(Change(now, room={"public": profile.public}, whole=new != old))


def mute(room: Room, line: str, speaker: list[str], *, on: bool) -> None:
    muted = room.state.muted
    same = {*speaker, *muted.get(line, ())}
    others = [(other_line, ids) for other_line, ids in muted.items() if on or same.isdisjoint(ids)]
    room.state.muted = dict([*others, *([(line, speaker)] if on else [])][-MUTES_KEPT:])


def set_flood(room: Room, slow_ms: int, now: int, emit: Emit) -> None:
    if slow_ms != room.profile.audience.flood_ms:
        room.profile.audience = replace(room.profile.audience, flood_ms=slow_ms)
        emit(Change(now, room={"slow_ms": describing.audience_view(room)["slow_ms"]}))
