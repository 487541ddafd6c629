"""The client: it fills the rooms of a workload, and plays in them."""

import asyncio
from functools import partial
from time import perf_counter

import picows
from httpx import AsyncClient

from comparison.board import Board, Cell
from comparison.joining import Joining
from comparison.viewers import Received, Viewer
from comparison.workloads import Workload

LATEST_DIFF_SECONDS = 20


class Room:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.viewers: list[Viewer] = []
        self.sent_at: dict[Cell, float] = {}
        self._to_reveal = iter(board.safe_cells)
        self._last_id = 0

    def move(self) -> bool:
        """Reveals the next cell and returns True, or begins a new round if the last one is won."""
        player, cell = self.viewers[0], next(self._to_reveal, None)
        if cell is None:
            self._to_reveal = iter(self.board.safe_cells)
            action = player.restart_action(self.board)
        else:
            self.sent_at[cell] = perf_counter()
            action = {"kind": "reveal", "row": cell[0], "col": cell[1]}
        self._last_id += 1
        player.send({"type": "move", "id": self._last_id, "action": action})
        return cell is not None


class Driver:
    def __init__(self, workload: Workload) -> None:
        self.workload, self.received, self.board = workload, Received(), Board(workload.board_side)
        self.rooms = [Room(self.board) for _ in range(workload.rooms)]

    async def connect(self, port: int, join: Joining) -> None:
        async with AsyncClient(base_url=f"http://127.0.0.1:{port}", trust_env=False) as http:
            for number, room in enumerate(self.rooms):
                entrances = join(http, f"room-{number}", self.board)
                for _ in range(self.workload.sockets_per_room):
                    kind, path, credentials = await anext(entrances)
                    listener = partial(kind, self.received, room.sent_at, credentials)
                    _, viewer = await picows.ws_connect(listener, f"ws://127.0.0.1:{port}{path}")
                    assert isinstance(viewer, Viewer)
                    room.viewers.append(viewer)
                    await viewer.joined.wait()
                await entrances.aclose()

    def disconnect(self) -> None:
        for room in self.rooms:
            for viewer in room.viewers:
                viewer.transport.disconnect(graceful=False)

    async def stagger(self) -> None:
        """Gives each room a head start of one move more than the room before it, up to the length of a round."""
        length = len(self.board.safe_cells)
        for made in range(length - 1):
            self.received.latencies.clear()
            behind = [room for number, room in enumerate(self.rooms) if number % length > made]
            await self._wait_for_diffs(sum(room.move() for room in behind))

    async def play(self, seconds: float) -> int:
        """Moves in each room in turn, by the clock, so that a slow server gets no fewer. Returns how many reveals."""
        self.received.latencies.clear()
        self.received.ticks = reveals = 0
        began, rate = perf_counter(), self.workload.moves_per_second
        for turn in range(round(seconds * rate)):
            await _until(began + turn / rate)
            reveals += self.rooms[turn % len(self.rooms)].move()
        await _until(began + seconds)
        await self._wait_for_diffs(reveals)
        return reveals

    async def _wait_for_diffs(self, reveals: int) -> None:
        give_up, expected = perf_counter() + LATEST_DIFF_SECONDS, reveals * self.workload.sockets_per_room
        while len(self.received.latencies) < expected and not self.received.errors and perf_counter() < give_up:
            await asyncio.sleep(0.02)


async def _until(moment: float) -> None:
    # The loop's timers count whole milliseconds, so a shorter sleep would spin.
    while perf_counter() < moment:
        await asyncio.sleep(0.001)
