"""Runs a game's analysis. This happens on a thread, which is given JSON and so shares nothing with a room."""

import time
from collections import deque

import msgspec
import orjson
from msgspec import Raw, Struct

from kibitz_engines import Judgement, Sight
from kibitz_engines.diffing import as_json
from kibitz_engines.game import AnyGame
from kibitz_protocol import BoardView
from kibitz_protocol.views import Json

SLICE_SECONDS = 0.01


async def analyse(game: type[AnyGame], public_view: bytes) -> bytes:
    fields, cells = await game.analyse(Sight.of(orjson.loads(public_view)))
    shown = {name: value for name, value in fields.items() if value is not None}
    return as_json({"fields": shown, "cells": list(cells), "log": []})


class _Room(Struct):
    round: int = 0
    phase: str = ""


class _Step(Struct):
    """Of a replay, or its start. Only one board of it will be parsed."""

    boards: dict[str, Raw] = {}
    room: _Room = msgspec.field(default_factory=_Room)
    at_ms: int = 0


class _Replay(Struct):
    start: _Step
    steps: list[Raw]


class Review:
    """Judges one board of a replay, a slice at a time."""

    def __init__(self, game: type[AnyGame], replay: bytes, board: str) -> None:
        parsed = msgspec.json.decode(replay, type=_Replay)
        self._game, self._name, self._board = game, board, BoardView()
        self._steps = deque(enumerate(parsed.steps))
        self._start: _Step | None = parsed.start
        self.round, self._phase = parsed.start.room.round, parsed.start.room.phase
        self.has_board = False
        self.moves: list[Json] = []

    @property
    def is_done(self) -> bool:
        return self._start is None and not self._steps

    async def go_on(self) -> None:
        ends_at = time.monotonic() + SLICE_SECONDS
        if self._start is not None:
            self._apply(self._start)
            self._start = None
        while self._steps and time.monotonic() < ends_at:
            number, text = self._steps.popleft()
            if self._name in (step := msgspec.json.decode(text, type=_Step)).boards:
                await self._judge(number, step)
            self._phase = step.room.phase or self._phase

    async def _judge(self, number: int, step: _Step) -> None:
        was_in_play = self._phase == "playing" and not self._board.finished
        before = self._sight(self._board.log)
        diff = self._apply(step)
        if diff and was_in_play:
            judgement = await self._game.judge_move(before, self._sight(diff.get("log", [])))
            if judgement is not None:
                shown = msgspec.to_builtins(msgspec.convert(msgspec.to_builtins(judgement), Judgement))
                self.moves.append({"step": number, "at_ms": step.at_ms, **shown})

    def _apply(self, step: _Step) -> Json | None:
        diff: Json | None = msgspec.json.decode(step.boards.get(self._name, b"null"))
        if diff is not None:
            self.has_board = True
            self._board.apply(diff)
        return diff

    def _sight(self, log: list[Json]) -> Sight:
        return Sight(dict(self._board.fields), dict(self._board.cells), list(log))
