"""The real server, behind a layer that breaks one promise to each player, in the order in which they were made."""

import json
from collections import Counter
from contextlib import asynccontextmanager

from kibitz_server import Settings, create_app
from kibitz_testing.table import serving

FAULTS = (
    "loses_a_ticket",
    "refuses_a_seat",
    "matches_a_ticket_again",
    "counts_a_round_twice",
    "applies_another_change",
    "forgets_the_ratings",
    "sound",
    "sound too",
)


class FaultyMatches:
    def __init__(self, app):
        self._app, self._asked = app, Counter()
        self.players, self.keys = {}, {}
        """Each player's id by their fault, and their fault by their key."""
        self.started = set()
        """The faults whose players have been in a round that started."""
        self._rooms_told = set()

    async def __call__(self, scope, receive, send):
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        fault = self.keys.get(dict(scope["headers"]).get(b"kibitz-player", b"").decode())
        method, path = scope["method"], scope["path"]
        what = "seat" if path.endswith("/seats") else "poll" if method == "GET" and "/tickets/" in path else path
        self._asked[fault, what] += 1
        is_first = self._asked[fault, what] == 1
        if is_first and (fault, what) == ("loses_a_ticket", "poll"):
            await self._ask({**scope, "method": "DELETE"}, receive)
            status, answer = 404, {"error": {"code": "unknown_ticket", "message": "There is no such ticket."}}
        elif is_first and (fault, what) == ("refuses_a_seat", "seat"):
            status, answer = 404, {"error": {"code": "unknown_room", "message": "There is no such room."}}
        else:
            status, answer = await self._ask(scope, receive)
            if status < 300:
                self._alter(fault, what, answer)
        await send({"type": "http.response.start", "status": status, "headers": []})
        await send({"type": "http.response.body", "body": json.dumps(answer).encode() if answer else b""})

    def _alter(self, fault, what, answer):
        if what == "/api/players":
            self.keys[answer["key"]] = fault = FAULTS[len(self.keys)]
            self.players[fault] = answer["player"]
        elif what == "poll" and "room" in answer:
            is_repeat = (fault, answer["room"]) in self._rooms_told
            self._rooms_told.add((fault, answer["room"]))
            if is_repeat:
                self.started.add(fault)
                if fault == "matches_a_ticket_again":
                    answer["room"] = "another"
        elif what == "/api/me" and answer:
            for rating in answer["ratings"].values():
                rating["rounds"] += fault == "counts_a_round_twice"
                rating["rating"] += fault == "applies_another_change"
            if fault == "forgets_the_ratings":
                answer["ratings"] = {}

    async def _ask(self, scope, receive):
        events = []

        async def collect(event):
            events.append(event)

        headers = [header for header in scope["headers"] if header[0] != b"accept-encoding"]
        await self._app({**scope, "headers": headers}, receive, collect)
        return events[0]["status"], json.loads(b"".join(event.get("body", b"") for event in events) or b"{}")


@asynccontextmanager
async def faulty_matches(folder):
    settings = Settings(store=str(folder / "kibitz.db"), rate_limits=False, match_arrive_seconds=3)
    async with serving(layer := FaultyMatches(create_app(settings))) as url:
        yield url, layer
