"""The real server, behind a layer that breaks one promise in each room. A room's `tick_ms` says which."""

import asyncio
import json
from contextlib import asynccontextmanager

from kibitz_server import Settings, create_app
from kibitz_testing.table import serving

STALL_S = 1


class Sound:
    """One socket's filter. Each method gives the messages to pass on."""

    def __init__(self, to_client):
        self.to_client, self.is_spectator, self.diffs = to_client, False, 0

    async def incoming(self, move):
        return [move]

    def outgoing(self, message):
        return [message]

    @staticmethod
    def replay(replay):
        pass


class AcksAndDrops(Sound):
    async def incoming(self, move):
        if move["id"] != 2:
            return [move]
        await self.to_client({"type": "ack", "id": 2, "seq": 1})
        return []


class ForgetsLastMove(Sound):
    def outgoing(self, message):
        if message.get("you") and message["you"]["last_move"]:
            message["you"]["last_move"] -= 1
        return [message]


class StoresAnotherMove(Sound):
    @staticmethod
    def replay(replay):
        for step in replay["steps"][:1]:
            step["boards"]["main"]["fields"]["status"] = "ready"


class AppliesTwice(Sound):
    """The server sees doubled ids, which leaves an odd one for a copy."""

    async def incoming(self, move):
        copy = [{**move, "id": 2 * move["id"] - 1}] if move["id"] == 2 else []
        return [*copy, {**move, "id": 2 * move["id"]}]

    def outgoing(self, message):
        if message.get("you"):
            message["you"]["last_move"] //= 2
        if "id" not in message:
            return [message]
        return [] if message["id"] % 2 else [{**message, "id": message["id"] // 2}]


class AcksTwice(Sound):
    def outgoing(self, message):
        return [message] * (2 if message["type"] == "ack" and message["id"] == 2 else 1)


class StopsTellingSpectators(Sound):
    def outgoing(self, message):
        return [] if self.is_spectator and self.diffs else [message]


class MisleadsSpectatorsForOneRound(Sound):
    def outgoing(self, message):
        if self.is_spectator and self.diffs == 1 and message["type"] == "diff":
            message["boards"]["main"]["fields"]["stray"] = True
        return [message]


class BreaksReplays(Sound):
    @staticmethod
    def replay(replay):
        replay.clear()
        replay["error"] = {"code": "unknown_round", "message": "There is no such round."}


class Stalls(Sound):
    async def incoming(self, move):
        if move["id"] == 2:
            await asyncio.sleep(STALL_S)
        return [move]


def is_first_time(fault):
    """On all of the room's sockets together."""
    was_seen, type(fault).was_seen = hasattr(fault, "was_seen"), True
    return not was_seen


class DropsAVote(Sound):
    async def incoming(self, message):
        return [] if is_first_time(self) else [message]


class RefusesAVoteAsStale(Sound):
    async def incoming(self, message):
        return [{**message, "poll": 999} if is_first_time(self) else message]


class InventsVotes(Sound):
    def outgoing(self, message):
        if last_poll := message.get("room", {}).get("last_poll"):
            last_poll["voters"] += 1
        return [message]


class DropsALine(Sound):
    async def incoming(self, message):
        return [] if message["type"] == "say" and is_first_time(self) else [message]


class KeepsALineFromOneSpectator(Sound):
    def outgoing(self, message):
        return [] if message["type"] == "chat" and self.is_spectator and is_first_time(self) else [message]


FAULTS = dict(enumerate([Sound, *Sound.__subclasses__()], 1000))


class FaultyApp:
    def __init__(self, app):
        self._app, self._faults = app, {}

    async def __call__(self, scope, receive, send):
        if scope["type"] == "websocket":
            await self._socket(scope, receive, send)
        elif scope.get("path", "").endswith("/replay"):
            await self._replay(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    async def _socket(self, scope, receive, send):
        async def to_client(message):
            await send({"type": "websocket.send", "text": json.dumps(message)})

        fault, waiting = None, []

        async def receiving():
            while not waiting:
                event = await receive()
                if fault is None or event["type"] != "websocket.receive":
                    return event
                waiting.extend(await fault.incoming(json.loads(event["text"])))
            return {"type": "websocket.receive", "text": json.dumps(waiting.pop(0))}

        async def sending(event):
            nonlocal fault
            if event["type"] != "websocket.send":
                await send(event)
                return
            message = json.loads(event["text"])
            if fault is None:
                fault = self._faults[message["room"]["id"]] = FAULTS[message["room"]["tick_ms"]](to_client)
                fault.is_spectator = message["you"] is None
            fault.diffs += message["type"] == "diff"
            for each in fault.outgoing(message):
                await to_client(each)

        await self._app(scope, receiving, sending)

    async def _replay(self, scope, receive, send):
        parts = []

        async def collect(event):
            parts.append(event.get("body", b""))

        await self._app({**scope, "headers": []}, receive, collect)
        replay = json.loads(b"".join(parts))
        if "steps" in replay:
            self._faults[scope["path"].split("/")[-2]].replay(replay)
        await send({"type": "http.response.start", "status": 404 if "error" in replay else 200, "headers": []})
        await send({"type": "http.response.body", "body": json.dumps(replay).encode()})


@asynccontextmanager
async def faulty_server(folder):
    async with serving(FaultyApp(create_app(Settings(store=str(folder / "kibitz.db"), rate_limits=False)))) as url:
        yield url
