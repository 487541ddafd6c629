"""The client's side of the socket protocol, with no I/O: messages in, messages and answers out."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from kibitz_protocol import PROTOCOL, BoardView, RoomView
from kibitz_protocol.views import Json


class Reaction(NamedTuple):
    """What to send because of a message, and the `ack` or `error` of each move that it settled."""

    send: Sequence[Json] = ()
    answers: Sequence[Json] = ()


_NO_REACTION = Reaction()


class Session:
    """One seat or spectator in one room, across any number of connections."""

    def __init__(self, token: str | None = None, client_id: str | None = None, in_hello: Json | None = None) -> None:
        self.view = RoomView()
        self.you: Json | None = None
        self.viewers = 0
        self.online: list[str] = []
        self.in_sync = False
        """This connection has had its snapshot. Until then moves wait."""
        self.token = token
        self._client_id = client_id or secrets.token_urlsafe(12)
        self._in_hello, self._attempt = in_hello or {}, 0
        self._last_id = 0
        self._unanswered: dict[int, Json] = {}

    @property
    def seat(self) -> str | None:
        return str(self.you["seat"]) if self.you else None

    @property
    def board(self) -> BoardView:
        boards = self.view.boards
        return boards.get("main") or boards.get(self.seat or "") or BoardView()

    def hello(self) -> Json:
        """The first message of a new connection."""
        self._attempt += 1
        client = {"id": self._client_id, "attempt": self._attempt, "resume": self.you is not None}
        token = {} if self.token is None else {"token": self.token}
        return {"type": "hello", "protocol": PROTOCOL, **token, **self._in_hello, "client": client}

    def move(self, action: Mapping[str, Any], seen: int | None = None) -> Json:
        """Numbers a move and keeps it until it is answered. Send it now if `in_sync`."""
        self._last_id += 1
        move = {"type": "move", "id": self._last_id, "round": self.view.room["round"], "action": action}
        if seen is not None:
            move["seen"] = seen
        self._unanswered[self._last_id] = move
        return move

    def receive(self, message: Json) -> Reaction:
        match message.get("type"):
            case "diff":
                self.view.apply(message)
            case "ack" | "error" if self._unanswered.pop(message.get("id", 0), None):
                return Reaction(answers=[message])
            case "presence":
                self.viewers, self.online = message["viewers"], message["online"]
            case "snapshot":
                return self._take_snapshot(message)
        return _NO_REACTION

    def disconnected(self) -> None:
        self.in_sync = False

    def abandon(self) -> list[int]:
        """Stops for good, and returns the ids of the moves that will get no answer."""
        self.in_sync = False
        unanswered, self._unanswered = self._unanswered, {}
        return list(unanswered)

    def snapshot(self) -> Json:
        """The view as it stands, in a message that later diffs leave alone."""
        boards = {
            name: {"fields": dict(board.fields), "cells": list(board.cells.values()), "log": list(board.log)}
            for name, board in self.view.boards.items()
        }
        room = {**self.view.room, "seats": dict(self.view.room.get("seats", {}))}
        return {"type": "snapshot", "seq": self.view.seq, "you": self.you, "room": room, "boards": boards}

    def _take_snapshot(self, snapshot: Json) -> Reaction:
        self.view.apply(snapshot)
        self.you = snapshot.get("you")
        last_move = self.you["last_move"] if self.you else 0
        # Never lower: after a store lost data, an old id may still be on its way to it.
        self._last_id = max(self._last_id, last_move)
        if self.in_sync:
            # On a live connection, each move's own answer is still to come.
            return _NO_REACTION
        self.in_sync = True
        settled = [move_id for move_id in self._unanswered if move_id <= last_move]
        for move_id in settled:
            del self._unanswered[move_id]
        answers = [{"type": "ack", "id": move_id, "seq": self.view.seq, "duplicate": True} for move_id in settled]
        return Reaction(list(self._unanswered.values()), answers)
