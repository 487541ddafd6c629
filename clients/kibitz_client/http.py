"""Makes HTTP requests, and turns each way that they fail into one of the client's errors."""

from collections.abc import Mapping, MutableMapping
from typing import Any

import httpx
import orjson

from kibitz_client.address import is_loopback
from kibitz_client.errors import KibitzError, Refused, Unreachable
from kibitz_protocol.requests import TOKEN_HEADER
from kibitz_protocol.views import Json


def given(**fields: Any) -> Json:
    """The fields of a request, less those that the caller left out."""
    return {name: value for name, value in fields.items() if value is not None}


class Http:
    def __init__(self, base: str, headers: Mapping[str, str], timeout: float) -> None:
        self._base, self._timeout = base, timeout
        # This machine is never reached through the environment's proxy, but its SSL_CERT_FILE always counts.
        self._client = httpx.AsyncClient(
            headers=headers, timeout=timeout, verify=httpx.create_ssl_context(), trust_env=not is_loopback(base)
        )

    @property
    def headers(self) -> MutableMapping[str, str]:
        """Those of every request."""
        return self._client.headers

    async def close(self) -> None:
        await self._client.aclose()

    async def get(self, path: str, **query: Any) -> Json:
        return await self.ask("GET", path, query=given(**query))

    async def post(self, path: str, **body: Any) -> Json:
        return await self.ask("POST", path, body=given(**body))

    async def ask(self, method: str, path: str, **details: Any) -> Json:
        response = await self.request(method, path, **details)
        return {} if response.status_code == httpx.codes.NO_CONTENT else self._json(response)

    async def delete(self, path: str, token: str) -> None:
        bearer = {"Authorization": f"Bearer {token}"}
        has_login = "Authorization" in self._client.headers  # A proxy's or a site's, which the token must not replace.
        try:
            await self.request("DELETE", path, headers={TOKEN_HEADER: token} if has_login else bearer)
        except Refused as refusal:
            if not has_login or refusal.code != "not_allowed":
                raise
            try:
                await self.request("DELETE", path, headers=bearer)  # Kibitz 0.1 knows no other header.
            except KibitzError:
                raise refusal from None

    async def request(
        self,
        method: str,
        path: str,
        *,
        query: Json | None = None,
        body: Json | None = None,
        headers: Json | None = None,
        patience: float = 0,
    ) -> httpx.Response:
        """`patience` is how many seconds the server may hold the request, on top of the timeout."""
        timeout = httpx.Timeout(self._timeout, read=self._timeout + patience) if patience else self._client.timeout
        try:
            response = await self._client.request(
                method, self._base + path, params=query, json=body, headers=headers, timeout=timeout
            )
        except httpx.TimeoutException as error:
            raise Unreachable(f"{self._base} did not answer within {timeout.read:g} s") from error
        except httpx.ConnectError as error:
            raise Unreachable(f"Cannot reach {self._base}: {error}") from error
        except httpx.HTTPError as error:
            raise Unreachable(f"The link to {self._base} broke before it answered") from error
        if response.is_success:
            return response
        match self._json(response):
            case {"error": {"code": code, "message": message}}:
                raise Refused(code, message)
        raise self._stranger(response)

    def _json(self, response: httpx.Response) -> Json:
        try:
            return dict(orjson.loads(response.content))
        except (ValueError, TypeError):
            raise self._stranger(response) from None

    def _stranger(self, response: httpx.Response) -> Unreachable:
        status = f"{response.status_code} {response.reason_phrase}"
        return Unreachable(f"{self._base} answered {status}, and not as a Kibitz server does")
