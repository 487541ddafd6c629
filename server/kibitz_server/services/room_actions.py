"""Turns an action on a room into a command. What is slow, costs something or needs to know who is connected is here."""

from contextlib import suppress
from itertools import count

import msgspec

from kibitz_engines import IllegalMove, Refusal
from kibitz_protocol import messages
from kibitz_protocol.views import Json
from kibitz_server.access import tokens
from kibitz_server.access.allowance import Allowance
from kibitz_server.access.decoding import decode
from kibitz_server.access.limits import RESTART_COST
from kibitz_server.access.names import clean_name, distinct_name
from kibitz_server.audience.presence import Presence
from kibitz_server.context import Context
from kibitz_server.records import seat_codes
from kibitz_server.records.chat_log import Line
from kibitz_server.rooms import fairness, managing
from kibitz_server.rooms.commands import Manage
from kibitz_server.rooms.room import Room
from kibitz_server.services.chat import check_chat_allowed
from kibitz_server.services.moves import Mover, check_round_length
from kibitz_server.services.planning import Planner
from kibitz_server.services.registry import OpenRoom


class _HasKind(msgspec.Struct):
    kind: str


_kinds = msgspec.json.Decoder(_HasKind)
_actions: "msgspec.json.Decoder[messages.AnyRoomAction]" = msgspec.json.Decoder(messages.AnyRoomAction)


def is_room_action(move: messages.Move) -> bool:
    return "." in decode(_kinds, move.action, "action").kind


class RoomActions:
    def __init__(self, context: Context, planner: Planner) -> None:
        self._games = context.games
        self._settings, self._limits, self._ids = context.settings, context.limits, context.ids
        self._store, self._planner = context.store, planner

    async def prepare(self, opened: OpenRoom, mover: Mover, move: messages.Move) -> tuple[Manage, Json | None]:
        """The command, and anything that its ack must tell the mover."""
        room, replica, presence = opened.room, opened.replica, opened.presence
        action = decode(_actions, move.action, "action")
        managing.check_sender(room, mover.seat, action)
        command, allowance = (
            Manage(mover.seat, mover.sender, move.id, move.round, action),
            self._limits.of(mover.address),
        )
        if not _is_way_out(room, action):
            check_round_length(replica, self._settings, mover.seat)
        if mover.bucket is not None and _is_heavy(action):
            mover.bucket.spend(RESTART_COST)
        match action:
            case messages.Restart(options):
                command.plan = await self._planner.plan_next(room, options, mover.address)
                action.options = None  # The plan has all that is needed of them.
            case messages.Start() if room.round.phase == "waiting" and allowance:
                allowance.check_long_steps(room.round.plan.cells)
                allowance.spend_on_boards(room.round.plan.cells * len(room.round.board_names()))
            case messages.Rename(seat_id, name):
                action.name = self._new_name(room, seat_id, name)
            case messages.Relink(seat_id):
                command.was_connected = await _is_connected_rival(room, presence, seat_id)
                fairness.check_relink(room, is_connected=command.was_connected)
                code, token = await seat_codes.issue(self._store, self._ids, room.id)
                command.token_hash = tokens.hashed(token)
                return command, {"seat": seat_id, "token": token, "code": code}
            case messages.Remove(seat_id):
                command.as_leaving = _removal_is_leaving(room)
                command.was_connected = await _is_connected_rival(room, presence, seat_id)
            case messages.Update(chat=chat, analysis=analysis):
                check_chat_allowed(chat, self._settings)
                if analysis:
                    self._games.named(room.profile.game).check_analysis(analysis)
            case messages.Unsay(line_id):
                await _line(opened, line_id)
                await opened.extras.chat_to_moderate().unsay(line_id)
            case messages.Mute(line_id, True):
                if (line := await _line(opened, line_id)).seat == room.host:
                    raise IllegalMove("That line is the host's own.")
                command.speaker = line.speaker
            case messages.Mute(line_id, False):
                with suppress(IllegalMove):  # The room itself remembers the line for which someone was muted.
                    command.speaker = (await _line(opened, line_id)).speaker
            case messages.AddBot():
                self._check_takes_bot(room, allowance)
                if allowance:
                    allowance.spend_on_boards(room.round.plan.cells if room.mode.board_each else 0)
                taken = {name.casefold() for name in room.seats.names().values()}
                command.name = next(f"Bot {number}" for number in count(1) if f"bot {number}" not in taken)
        return command, None

    def _new_name(self, room: Room, seat_id: str, name: str) -> str:
        longest, taken = self._settings.max_name_length, room.seats.names(but=seat_id).values()
        if not (name := distinct_name(clean_name(name, longest), taken, longest)):
            raise Refusal("bad_message", "`name` is empty.")
        return name

    def _check_takes_bot(self, room: Room, allowance: Allowance | None) -> None:
        room.check_space(self._settings.max_seats)
        if len(room.seats.server_bots()) >= (most := self._settings.max_bots):
            raise Refusal("room_full", f"A room may have {most} bots (max_bots).")
        current, rules = room.round, room.round.rules
        if rules is None:
            raise Refusal("not_allowed", "The game has changed. Begin a new round first.")
        if (
            rules.has_bot
            or room.seats.server_bots()
            or any("actions" in each.fields for each in current.boards.values())
        ):
            return
        if allowance:
            allowance.spend_on_boards(current.plan.cells)  # Looking for a menu takes a board.
        if not self._planner.shows_menu(rules, current.plan, room.mode):
            raise Refusal("not_allowed", "The computer cannot play this game.")


async def _line(opened: OpenRoom, line_id: str) -> Line:
    if (line := await opened.extras.chat_to_moderate().line(line_id)) is None:
        raise IllegalMove("That line is too old, or was never said.")
    return line


def _is_heavy(action: messages.AnyRoomAction) -> bool:
    """It begins a round, or sends everyone a snapshot for a setting of the audience."""
    if isinstance(action, messages.Update):
        return action != messages.Update(public=action.public)
    return isinstance(action, messages.Restart) or action == messages.Again()


def _removal_is_leaving(room: Room) -> bool:
    """Kibitz 0.1 cannot follow such a removal, so it is asked for only where it can make a difference."""
    may_be_under_way = room.round.is_under_way or any(seat.again for seat in room.seats.by_id.values())
    return bool(room.profile.fair or room.round.plan.seating or (room.mode.needs_seats and may_be_under_way))


async def _is_connected_rival(room: Room, presence: Presence, seat_id: str) -> bool:
    return room.profile.fair and seat_id != room.host and seat_id in (await presence.call_roll()).seats


def _is_way_out(room: Room, action: messages.AnyRoomAction) -> bool:
    """These are allowed even in a round that has all the moves that it may."""
    ends_round = isinstance(action, messages.End) and room.round.phase == "playing"
    return ends_round or isinstance(action, messages.Restart | messages.Leave)
