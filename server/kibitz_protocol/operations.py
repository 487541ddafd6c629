"""Each HTTP operation, with the types of its request and its answer."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta

from kibitz_protocol import requests, responses
from kibitz_protocol.server_messages import Day, Snapshot

Cursor = Annotated[str, Meta(pattern=requests.CURSOR)]


class Operation(NamedTuple):
    name: str
    route: str
    summary: str
    answer: Any = None
    """The type of a JSON answer."""
    body: Any = None
    status: int = 200
    query: Mapping[str, Any] = {}
    text: str | None = None
    """The media type of an answer that is not JSON."""
    token: Literal["host", "admin"] | None = None
    player: Literal["needed", "optional"] | None = None
    """Whether it takes a player's key."""


OPERATIONS = [
    Operation(
        "createRoom",
        "POST /api/rooms",
        "Make a room, and be its host",
        responses.RoomMade,
        requests.NewRoom,
        201,
        player="optional",
    ),
    Operation(
        "listRooms",
        "GET /api/rooms",
        "List public rooms",
        responses.Lobby,
        query={"game": str, "cursor": Cursor},
    ),
    Operation("getRoom", "GET /api/rooms/{room}", "See a room as a spectator would", Snapshot),
    Operation("deleteRoom", "DELETE /api/rooms/{room}", "Delete a room and its records", status=204, token="host"),
    Operation(
        "takeSeat",
        "POST /api/rooms/{room}/seats",
        "Take a seat",
        responses.SeatTaken,
        requests.NewSeat,
        201,
        player="optional",
    ),
    Operation(
        "getReplay",
        "GET /api/rooms/{room}/replay",
        "Replay a round, by default the latest",
        responses.Replay,
        query={"round": Annotated[int, Meta(ge=1, le=requests.LAST_ROUND)]},
    ),
    Operation(
        "getReview",
        "GET /api/rooms/{room}/review",
        "Judge each move of a finished board",
        responses.Review,
        query={"round": Annotated[int, Meta(ge=1, le=requests.LAST_ROUND)], "board": str},
    ),
    Operation(
        "getResults",
        "GET /api/rooms/{room}/results",
        "See how each round ended",
        responses.Results,
        query={"format": Literal["json", "csv"]},
        text="text/csv",
    ),
    Operation("lookUpCode", "POST /api/codes", "Find a room by its join code", responses.Invitation, requests.JoinCode),
    Operation("drawQrCode", "POST /api/qr", "Draw a QR code", body=requests.QrCode, text="image/svg+xml"),
    Operation(
        "createChallenge",
        "POST /api/challenges",
        "Make a puzzle that many can play apart",
        responses.ChallengeMade,
        requests.NewChallenge,
        201,
    ),
    Operation(
        "getChallenge",
        "GET /api/challenges/{challenge}",
        "See a challenge's best tries",
        responses.Challenge,
        player="optional",
    ),
    Operation(
        "getLeaderboard",
        "GET /api/leaderboards/{game}",
        "See the best solo wins, of a day or of all time",
        responses.Leaderboard,
        query={"category": str, "day": Day},
    ),
    Operation(
        "createPlayer",
        "POST /api/players",
        "Make a player, or another key to one",
        responses.PlayerMade,
        requests.NewPlayer,
        201,
    ),
    Operation(
        "getPlayer", "GET /api/players/{player}", "See a player's ratings and rated rounds", responses.PlayerProfile
    ),
    Operation("getMe", "GET /api/me", "See your name, ratings and streaks", responses.Me, player="needed"),
    Operation(
        "changeMe",
        "PATCH /api/me",
        "Change your name, or add earlier daily puzzles",
        responses.Me,
        requests.PlayerChanges,
        player="needed",
    ),
    Operation("forgetMe", "DELETE /api/me", "Delete what is kept about you", status=204, player="needed"),
    Operation(
        "listMyRooms",
        "GET /api/me/rooms",
        "List your rooms, unfinished first",
        responses.OwnRooms,
        query={"cursor": Cursor},
        player="needed",
    ),
    Operation(
        "createLink",
        "POST /api/me/links",
        "Make a code for another device",
        responses.LinkMade,
        status=201,
        player="needed",
    ),
    Operation("signOutOthers", "DELETE /api/me/keys", "Sign out every other device", status=204, player="needed"),
    Operation(
        "createTicket",
        "POST /api/tickets",
        "Ask for a match",
        responses.TicketMade,
        requests.NewTicket,
        201,
        player="needed",
    ),
    Operation(
        "pollTicket", "GET /api/tickets/{ticket}", "Wait up to 20 s for a match", responses.TicketState, player="needed"
    ),
    Operation(
        "cancelTicket",
        "DELETE /api/tickets/{ticket}",
        "Stop waiting",
        status=204,
        query={"decline": bool},
        player="needed",
    ),
    Operation("countWaiting", "GET /api/waiting", "Count those who wait for a match", responses.Waiting),
    Operation("getLadder", "GET /api/ratings/{game}", "See a game's best ratings", responses.Ladder),
    Operation("listGames", "GET /api/games", "List the games", responses.Games),
    Operation("getGameView", "GET /api/games/{game}/view.js", "Get a game's browser module", text="text/javascript"),
    Operation(
        "previewOptions",
        "POST /api/games/{game}/preview",
        "See what a game makes of its options",
        dict[str, Any],
        requests.Preview,
    ),
    Operation("getServer", "GET /api/server", "See the server's address and day", responses.Server),
    Operation("checkAlive", "GET /healthz", "Check that the process runs", responses.Health),
    Operation("checkReady", "GET /readyz", "Check that the store answers", responses.Health),
    Operation("getMetrics", "GET /metrics", "Read the Prometheus metrics", text="text/plain"),
    Operation("getOpenApi", "GET /openapi.json", "Get this document", dict[str, Any]),
    Operation("getAsyncApi", "GET /asyncapi.json", "Get the socket's AsyncAPI document", dict[str, Any]),
]
