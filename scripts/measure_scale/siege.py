"""What the worst room and the worst client that the default limits allow do to a server, over five minutes."""

import asyncio
import json
import os
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import httpx
from neighbours import FLAG, LARGEST, apart, for_seconds, waits_ms
from rig import Figures, Rig, p99, running
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

SMALL_BOARDS_SECONDS, MINUTES = 60, 5
ADDRESS = "127.0.0.2"
"""Also loopback. The room that is measured is at another address, and so has limits of its own."""
RETRY_SECONDS = 1.0
MOST_BOTS, START = 50, {"kind": "room.start", "countdown_ms": 0}
Send = Callable[[dict[str, Any]], Awaitable[bool]]


async def siege() -> Figures:
    """A room whose game loops for ever, and one address that does all the dearest things at once."""
    os.environ["PYTHONPATH"] = str(Path(__file__).parent)
    async with running("--game", "looping:Looping", rate_limits=True) as rig:
        quiet = await waits_ms(rig, for_seconds(30), 0.04)
        pests = apart(partial(_besiege, rig.client.url))
        try:
            while not await _halts(rig):
                await asyncio.sleep(0.2)
            at_first = await waits_ms(rig, for_seconds(SMALL_BOARDS_SECONDS), 0.04)
            waits, memory = [], []
            for _ in range(MINUTES):
                waits += await waits_ms(rig, for_seconds(60), 0.04)
                memory.append(rig.mib)
            retries, moves = await _halts(rig) - 1, await rig.metric("moves_total")
            refused = await rig.metric('refusals_total{code="rate_limited"}')
        finally:
            pests.kill()
        stored = rig.redis.memory_info().rss / 2**20
    return {
        "the other room's quiet p99, ms": p99(quiet),
        "its p99 in the first minute, with ordinary boards, ms": p99(at_first),
        "its p99 after that, with the largest boards too, ms": p99(waits),
        "its worst, ms": max(waits),
        **{f"memory after {number} min, MiB": mib for number, mib in enumerate(memory, 1)},
        "retries of the halted room, each of 1 s, % of the time": 100 * retries / (SMALL_BOARDS_SECONDS + 60 * MINUTES),
        "moves acknowledged": moves,
        "refusals for a limit": refused,
        "Redis's memory, MiB": stored,
    }


async def _halts(rig: Rig) -> float:
    with suppress(RuntimeError):  # The metric appears with the first halt.
        return await rig.metric('game_halts_total{game="looping"}')
    return 0


class _Pest:
    """It waits a second after a refusal, and otherwise never."""

    def __init__(self, http: httpx.AsyncClient) -> None:
        self._http = http

    async def ask(self, path: str, **body: Any) -> Any:
        while not (answer := await self._http.request("POST" if body else "GET", path, json=body or None)).is_success:
            await asyncio.sleep(RETRY_SECONDS)
        return answer.json() if body else None

    @asynccontextmanager
    async def seated(self, made: Any) -> AsyncIterator[Send]:
        url = self._http.base_url.copy_with(scheme="ws", path=f"/ws/{made['room']}")
        async with connect(str(url), local_addr=(ADDRESS, 0), max_size=None, compression=None) as socket:
            await socket.send(json.dumps({"type": "hello", "protocol": 1, "token": made["token"]}))
            await socket.recv(decode=False)
            ids = count(time.time_ns() // 1000)

            async def send(action: dict[str, Any]) -> bool:
                await socket.send(json.dumps({"type": "move", "id": next(ids), "action": action}))
                while not (answer := await socket.recv(decode=False)).startswith((b'{"type":"ack', b'{"type":"error')):
                    pass
                if is_limited := b"rate_limited" in answer:
                    await asyncio.sleep(RETRY_SECONDS)
                return not is_limited

            yield send

    async def play(self, made: Any, *actions: dict[str, Any]) -> None:
        while True:
            with suppress(WebSocketException):
                async with self.seated(made) as send:
                    while True:
                        for action in actions:
                            while not await send(action):
                                pass
            await asyncio.sleep(RETRY_SECONDS)

    async def race_bots(self) -> None:
        """As many as a room may have. They play for as long as their host is connected."""
        made = await self.ask("/api/rooms", game="minesweeper", mode="race", options={"difficulty": "expert"})
        async with self.seated(made) as send:
            for action in [*[{"kind": "room.add_bot"}] * MOST_BOTS, START]:
                while not await send(action):
                    pass
            while True:
                await send(FLAG)
                await asyncio.sleep(RETRY_SECONDS)

    async def keep_asking(self, path: str, **body: Any) -> None:
        while True:
            await self.ask(path, **body)


async def _besiege(url: str) -> None:
    transport = httpx.AsyncHTTPTransport(local_address=ADDRESS, limits=httpx.Limits(max_connections=None))
    async with httpx.AsyncClient(base_url=url, transport=transport, timeout=None, trust_env=False) as http:
        pest, restart = _Pest(http), {"kind": "room.restart"}
        make = partial(pest.ask, "/api/rooms")
        race = await make(game="minesweeper", mode="race", options={**LARGEST, "mines": 0})
        for _ in range(11):
            await pest.ask(f"/api/rooms/{race['room']}/seats", invite=race["invite"])
        largest = await make(game="minesweeper", options={**LARGEST, "mines": 1})
        no_guess = {**LARGEST, "mines": 8000, "no_guess": True}
        work = [
            pest.play(await make(game="looping"), {"kind": "go"}),
            pest.play(await make(game="wordle"), {"kind": "type", "text": "x" * 16_000}),
            *[pest.play(await make(game="minesweeper"), FLAG) for _ in range(60)],
            pest.keep_asking("/api/rooms", game="minesweeper", options={"difficulty": "expert", "no_guess": True}),
            pest.keep_asking("/api/rooms", game="roguelike"),
            *[pest.race_bots() for _ in range(3)],
        ]

        async def later_with_the_largest_boards() -> None:
            await asyncio.sleep(SMALL_BOARDS_SECONDS + 2)
            await asyncio.gather(
                pest.play(race, START, restart),
                pest.play(largest, {"kind": "reveal", "row": 64, "col": 64}, restart),
                *[pest.keep_asking(f"/api/rooms/{race['room']}/replay") for _ in range(80)],
                pest.keep_asking("/api/rooms", game="minesweeper", options=no_guess),
            )

        with suppress(TimeoutError):
            async with asyncio.timeout(SMALL_BOARDS_SECONDS + 60 * MINUTES + 60):
                await asyncio.gather(*work, later_with_the_largest_boards())
