"""The one rule for what a caller may see of a room. A caller is a seat, or None for everyone else.

Whatever leaves the server about a board passes through here: by socket or HTTP, live or in a replay.
"""

from typing import Literal

from kibitz_protocol.views import Json
from kibitz_server.rooms.change import PRIVATE, Change
from kibitz_server.rooms.room import Room
from kibitz_server.rooms.round import Round


def diff_for(seat: str | None, change: Change) -> Json:
    is_owner = seat is not None and seat == change.owner
    boards = change.boards if change.masked is None or is_owner else change.masked
    if change.hands and seat in change.hands:
        boards = {**boards, PRIVATE: change.hands[seat]}
    return {"boards": boards, "room": change.room} if change.room else {"boards": boards}


def public_view(current: Round, board: str) -> Json:
    return current.view_of(board, masked=current.masked)


def own_views(seat: str | None, current: Round) -> Json:
    """What a seat sees beyond the public views, or in their place: its board with no mask, and its hand."""
    if seat is None or not current.takes_part(seat):
        return {}
    board = current.board_of(seat)
    own = {board: current.view_of(board, masked=False)} if current.masked else {}
    if (hand := current.hand_of(seat)) is not None:
        own[PRIVATE] = hand
    return own


def all_of_seat(seat: str, current: Round) -> tuple[Json, Json | None]:
    """For a bot: its board as a person in that seat would see it, and its hand."""
    board, own = current.board_of(seat), own_views(seat, current)
    return own.get(board) or public_view(current, board), own.get(PRIVATE)


def about_you(seat: str | None, room: Room) -> Json | None:
    """The `you` of a snapshot."""
    if seat is None:
        return None
    you = {"seat": seat, "last_move": room.last_move_of(seat)}
    if seat == room.host:
        you["invite"] = room.profile.invite
        if room.profile.code is not None:
            you["code"] = room.profile.code
    return you


def replay_is_masked(masked_until: int | None, now: int) -> bool:
    """For a finished round. Others may still be playing its secret, as with a daily puzzle."""
    return now < (masked_until or 0)


def still_plays(seat: str, current: Round) -> bool:
    """Then no line of the audience may reach it. In a crowd's room, the audience is who plays."""
    is_in_play = current.phase == "playing" and not current.mode.takes_votes
    return is_in_play and seat in current.players and not current.has_finished_racing(seat)


def speaks_among(seat: str | None, room: Room) -> Literal["players", "audience"]:
    current = room.round
    if seat is None or current.phase != "playing" or current.mode.takes_votes:
        return "audience" if seat is None else "players"
    is_host_sitting_out = seat == room.host and seat not in current.players
    return "players" if is_host_sitting_out or still_plays(seat, current) else "audience"
