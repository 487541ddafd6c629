"""Stands in front of the server's HTTP. It adds a script to the page, and answers all that is under `/playground`."""

from functools import partial
from hashlib import blake2b
from importlib.resources import files

import orjson
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kibitz_engines import Refusal
from kibitz_protocol.codes import http_status
from kibitz_server.authoring.access import Exposure, is_from_author
from kibitz_server.authoring.inspecting import inspect_room
from kibitz_server.authoring.problems import Problems
from kibitz_server.context import Context
from kibitz_server.games.errors import UnreadableState
from kibitz_server.http import site
from kibitz_server.http.exchange import answer
from kibitz_server.services.assembly import Services
from kibitz_server.stores.errors import StoreError, as_refusal

WEB = files("kibitz_web")
MEDIA_TYPES = {"html": "text/html", "js": "text/javascript", "css": "text/css"}
HEADERS = {**site.HEADERS, "Cache-Control": "no-store"}
REVALIDATED, BRIEFLY_CACHED = (b"cache-control", b"no-cache"), (b"cache-control", b"max-age=5")
FIRST_SCRIPT = '<script type="module"'


class AuthoringRoutes:
    def __init__(
        self, problems: Problems, exposure: Exposure, app: ASGIApp, context: Context, services: Services
    ) -> None:
        self._problems, self._exposure, self._app, self._registry = problems, exposure, app, services.registry
        self._process, self._own_games = context.store.process, [rules.game.name for rules in context.games.brought]
        context.faults.listener = problems.on_fault
        for rules in context.games.brought:
            rules.shows_edits = True
        loaded_by_pages = [orjson.dumps(rules.describe()) + (rules.view_module or b"") for rules in context.games]
        self._edition = blake2b(b"\0".join(loaded_by_pages), digest_size=8).hexdigest()
        """Pages reload when this changes. After any other edit they need only reconnect."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await self._answer(Request(scope)) if scope["method"] == "GET" else None
        except (Refusal, StoreError) as error:
            refusal = as_refusal(error)
            response = answer({"error": {"code": refusal.code, "message": refusal.message}}, http_status(refusal.code))
        await (response or self._app)(scope, receive, partial(_send_cacheable, send))

    async def _answer(self, request: Request) -> Response | None:
        """None leaves it to the ordinary server, which has nothing at these addresses but its own page."""
        is_author = is_from_author(request, self._exposure)
        has_playground = is_author and self._exposure is Exposure.LOOPBACK
        match request.scope["path"].split("/")[1:]:
            case [""] | ["index.html"]:
                return self._page((WEB / "static" / "index.html").read_text(encoding="utf-8"))
            case ["reloading", "status"]:
                problem = self._problems.shown_in(request.query_params.get("room", ""), with_text=is_author)
                return answer({"process": self._process, "edition": self._edition, "problem": problem})
            case ["reloading", name]:
                return _file("reloading", name)
            case ["playground"] if has_playground:
                return self._page((WEB / "playground" / "index.html").read_text(encoding="utf-8"))
            case ["playground", ""] if has_playground:
                return RedirectResponse("/playground")
            case ["playground", "games"] if has_playground:
                return answer({"games": self._own_games})
            case ["playground", "rooms", room_id] if has_playground:
                return await self._inspect(room_id, request.query_params.get("known"))
            case ["playground", name] if has_playground:
                return _file("playground", name)
        return None

    async def _inspect(self, room_id: str, known: str | None) -> Response:
        try:
            room = (await self._registry.open(room_id)).room
        except UnreadableState:  # Its own advice is for a deploy.
            raise Refusal("unavailable", "The code as it is now cannot open this room.") from None
        stamp = f"{self._process}.{room.seq}"
        return answer({"stamp": stamp} if stamp == known else {"stamp": stamp, **inspect_room(room)})

    def _page(self, html: str) -> Response:
        added = f'{FIRST_SCRIPT} src="reloading/main.js" data-edition="{self._edition}"></script>\n    '
        return Response(html.replace(FIRST_SCRIPT, added + FIRST_SCRIPT, 1), headers=HEADERS, media_type="text/html")


async def _send_cacheable(send: Send, message: Message) -> None:
    """Caches Kibitz's own files briefly, or each playground frame would ask for them all. A game's view is not."""
    if "headers" in message:
        message["headers"] = [BRIEFLY_CACHED if each == REVALIDATED else each for each in message["headers"]]
    await send(message)


def _file(folder: str, name: str) -> Response | None:
    for file in (WEB / folder).iterdir():
        if file.name == name and (media_type := MEDIA_TYPES.get(name.rpartition(".")[2])):
            return Response(file.read_bytes(), headers=HEADERS, media_type=media_type)
    return None
