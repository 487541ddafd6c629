"""What players and spectators share: connecting on time, coming back through the next address, and churn."""

import asyncio
from dataclasses import dataclass, field
from random import Random

from websockets.uri import parse_uri

from kibitz_client.address import socket_url, with_login
from kibitz_client.backoff import reconnect_delay
from kibitz_client.connection import LOST, STEADY_S
from kibitz_client.load.ledger import Ledger
from kibitz_client.load.samples import Recorder, now, sleep_until
from kibitz_client.load.scenario import Group, Scenario
from kibitz_client.load.wire import Wire, tls
from kibitz_protocol import RoomView, reconnects


@dataclass
class Site:
    """A room, as one worker's clients in it know it."""

    room: str
    group_index: int
    scenario: Scenario
    recorder: Recorder
    random: Random
    ledger: Ledger = field(default_factory=Ledger)

    @property
    def group(self) -> Group:
        return self.scenario.groups[self.group_index]


class Link:
    def __init__(self, site: Site, address: int, connects_at: float) -> None:
        self.site = site
        self.connects_at = connects_at
        self.connected = False
        self.stopped = False
        """The server closed it for good."""
        self._address = address
        self._wire: Wire | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._away_since, self._away_as = connects_at, "connect"
        self._dropped = False
        self._last_tick: float | None = None

    @property
    def view(self) -> RoomView:
        raise NotImplementedError

    @property
    def url(self) -> str:
        urls = self.site.scenario.url
        return urls[self._address % len(urls)]

    async def stay_connected(self) -> None:
        await sleep_until(self.connects_at)
        failures = 0
        while True:
            began = now()
            self._dropped = False
            code = await self._try_once()
            if not reconnects(code):
                self.stopped = True
                return
            self._address += 1
            if self._away_since - began > STEADY_S:
                failures = 0
            if not self._dropped:
                await asyncio.sleep(reconnect_delay(failures, code))
                failures += 1

    def drop(self, error: str | None = None) -> None:
        """Cuts the connection with no goodbye, as a phone does, and comes back at once."""
        if self._wire and not self._dropped:
            if error:
                self._error(error)
            self._dropped = True
            self._wire.abort()
            self._on_lost(by_choice=error is None)

    def _hello(self) -> bytes:
        raise NotImplementedError

    def _on_message(self, payload: bytes) -> None:
        raise NotImplementedError

    def _on_lost(self, *, by_choice: bool) -> None:
        if self._timer:
            self._timer.cancel()
        if self.connected:
            self.connected, self._away_since = False, now()
            self.site.recorder.count(self.site.group_index, "connected", -1)

    def _on_snapshot(self, time: float) -> None:
        self._last_tick = None
        if self.connected:
            return
        site = self.site
        self.connected = True
        site.recorder.count(site.group_index, "connected")
        if self._away_as == "connect" and not site.group.matches:  # There, a person counts once for all their seats.
            site.recorder.count(site.group_index, "clients_in")
        if self._away_as == "connect" or self._away_since < site.recorder.schedule.ends_at:
            site.recorder.time(site.group_index, self._away_as, self._away_since, time)
        self._away_as = "reconnect"
        if self._timer:
            self._timer.cancel()
        if site.group.churn:
            wait = max(0, site.recorder.schedule.plays_at - time) + site.random.expovariate(site.group.churn / 60)
            self._timer = asyncio.get_running_loop().call_later(wait, self._churn)

    def _on_tick(self, time: float) -> None:
        site = self.site
        if self._last_tick is not None and time < site.recorder.schedule.ends_at:
            due = self._last_tick + site.group.tick_ms / 1000
            site.recorder.time(site.group_index, "tick_jitter", min(due, time), max(due, time))
        self._last_tick = time

    def _churn(self) -> None:
        if now() < self.site.recorder.schedule.ends_at:
            self.drop()

    def _error(self, code: str) -> None:
        self.site.recorder.error(self.site.group_index, code)

    async def _try_once(self) -> int:
        loop, scenario = asyncio.get_running_loop(), self.site.scenario
        uri = parse_uri(socket_url(self.url, self.site.room))
        wire = Wire(uri, with_login(self.url, scenario.headers), self._hello(), self._on_message)
        try:
            async with asyncio.timeout(scenario.timeout):
                await loop.create_connection(lambda: wire, uri.host, uri.port, ssl=tls() if uri.secure else None)
        except OSError:
            self._error("connect_failed")
            return LOST
        self._wire = wire
        if not self.connected:
            self._timer = loop.call_later(scenario.timeout, self.drop, "timeout")
        try:
            await wire.closed.wait()
        finally:
            self._wire = None
            wire.abort()
        if not self._dropped:
            self._on_lost(by_choice=False)
            if wire.failure:
                self._error("bad_frame")
            else:
                self._error(f"http_{wire.http_status}" if wire.http_status else f"close_{wire.close_code or LOST}")
        return wire.close_code or LOST
