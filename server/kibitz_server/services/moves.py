"""Turns a move into a command for the journal. What can be refused, or is slow, happens here first."""

from typing import Any, Protocol

import msgspec
from msgspec import Raw, Struct
from msgspec.json import encode

from kibitz_engines import Action, Refusal
from kibitz_protocol.messages import AnyRoomAction, Move, Relink, Rename, Restart
from kibitz_protocol.views import Json
from kibitz_server.access import tokens
from kibitz_server.access.decoding import clean_name, decode
from kibitz_server.access.limits import RESTART_COST, Bucket
from kibitz_server.replicas.replica import LiveRoom
from kibitz_server.rooms.commands import Manage, Play
from kibitz_server.rooms.seats import HOST
from kibitz_server.services.planning import make_plan, slow_work


class Sender(Protocol):
    live: LiveRoom
    seat: str
    key: str
    address: str
    bucket: Bucket | None


class _HasKind(Struct):
    kind: str


_kinds = msgspec.json.Decoder(_HasKind)
_room_actions: "msgspec.json.Decoder[AnyRoomAction]" = msgspec.json.Decoder(AnyRoomAction)


def quick_play(sender: Sender, move: Move) -> Play | None:
    """The command for an ordinary move, or None for one that needs `prepared`."""
    live = sender.live
    current = live.journal.room.round
    try:
        action = _checked_action(live, move)
        if current.rules.has_look_up:
            board = current.boards.get(current.board_of(sender.seat))
            if current.state.phase == "countdown" or (board is not None and board.game.needs_look_up(action)):
                return None
        return Play(sender.seat, sender.key, move.id, move.round, Raw(encode(action)))
    except Exception:
        return None  # `prepared` tells a room's action from a bad one, and both from a fault.


async def prepared(sender: Sender, move: Move) -> tuple[Play | Manage, Json | None]:
    """The command, and anything that its ack must tell the mover."""
    if _is_for_the_room(move):
        return await _manage(sender, move)
    return await _look_up(sender, move), None


def _is_for_the_room(move: Move) -> bool:
    return "." in decode(_kinds, move.action, "action").kind


def _checked_action(live: LiveRoom, move: Move) -> Action:
    action = live.journal.room.rules.action(move.action)
    _check_round_length(live)
    return action


def _check_round_length(live: LiveRoom) -> None:
    room, most = live.journal.room, live.context.settings.max_round_entries
    if room.state.seq + live.journal.in_flight - room.round.state.first_seq >= most:
        raise Refusal("too_large", f"A round may have {most} entries (max_round_entries). The host can restart.")


async def _look_up(sender: Sender, move: Move) -> Play:
    live = sender.live
    await live.fire_overdue()
    current = live.room.round
    state, board = current.state, current.boards.get(current.board_of(sender.seat))
    # What was found holds for this round alone.
    number = state.number if move.round is None else move.round
    if state.phase == "countdown" and number == state.number:
        raise Refusal("not_started", "The round has not started.")
    with live.context.game_code(current.rules.game.name):
        action = _checked_action(live, move)
        found: Any = None
        if board is not None and not board.finished and number == state.number and board.game.needs_look_up(action):
            async with slow_work(live.context, sender.address, state.plan.key, current.mode, state.plan.shared) as prep:
                found = await board.game.look_up(action, prep)
        return Play(sender.seat, sender.key, move.id, number, Raw(encode(action)), msgspec.to_builtins(found))


async def _manage(sender: Sender, move: Move) -> tuple[Manage, Json | None]:
    live, bucket = sender.live, sender.bucket
    context, room = live.context, live.room
    action = decode(_room_actions, move.action, "action")
    if sender.seat != HOST:
        raise Refusal("not_allowed", "Only the host can do that.")
    command = Manage(sender.seat, sender.key, move.id, move.round, action)
    if isinstance(action, Restart):
        if bucket is not None and not bucket.take(RESTART_COST):
            raise context.limits.too_fast()
        options = room.round.state.plan.reusable if action.options is None else action.options
        boards = len(room.seats.by_id) if room.profile.mode == "race" else 1
        command.plan = await make_plan(context, room.rules, options, room.profile.mode, sender.address, boards=boards)
        action.options = None
        return command, None
    _check_round_length(live)
    if isinstance(action, Rename):
        action.name = clean_name(action.name, context.settings.max_name_length)
        if not action.name:
            raise Refusal("bad_message", "`name` is empty.")
    if isinstance(action, Relink):
        token = context.ids.token()
        command.token_hash = tokens.hashed(token)
        return command, {"seat": action.seat, "token": token}
    return command, None
