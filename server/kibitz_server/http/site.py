"""Serves the browser client."""

from collections.abc import Sequence

from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Scope

METHODS = {"GET", "HEAD"}
POLICY = "Content-Security-Policy"
HEADERS = {
    POLICY: (
        "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; frame-ancestors 'self'"
    ),
    "X-Content-Type-Options": "nosniff",
    # A `?code=` link holds its answer.
    "Referrer-Policy": "same-origin",
    # The files have no version in their names, so a browser must ask whether they changed.
    "Cache-Control": "no-cache",
}
PARTS = (".js", ".css", ".woff2")
"""These follow the policies of the page that loads them. Repeating those for each would add 9 KB to a first visit."""
PART_HEADERS = {name: value for name, value in HEADERS.items() if not name.endswith("-Policy")}


class _Pages(StaticFiles):
    def __init__(self, frame_ancestors: Sequence[str]) -> None:
        super().__init__(packages=[("kibitz_web", "static")], html=True)
        self._headers = {**HEADERS, POLICY: " ".join([HEADERS[POLICY], *frame_ancestors])}

    async def get_response(self, path: str, scope: Scope) -> Response:
        if "\0" in path:  # Older versions of Starlette pass it to the file system, which raises.
            raise HTTPException(404)
        # Asking as a GET first makes an address with nothing at it a 404, whatever the method.
        response = await super().get_response(path, {**scope, "method": "GET"})
        if scope["method"] not in METHODS:
            raise HTTPException(405)
        response.headers.update(PART_HEADERS if path.endswith(PARTS) else self._headers)
        if path.endswith(".js"):
            # Windows takes this from its registry, which often says text/plain, and then no module loads.
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response


def site(frame_ancestors: Sequence[str]) -> ASGIApp:
    return GZipMiddleware(_Pages(frame_ancestors), compresslevel=6)
