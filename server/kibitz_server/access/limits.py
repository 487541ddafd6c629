"""Rate limits, by seat and by address. Each process keeps its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import IPv6Address, IPv6Network

from starlette.types import Scope

from kibitz_server.access.allowance import LARGE_BOARD_CELLS, Allowance
from kibitz_server.access.bucket import Bucket
from kibitz_server.runtime.clock import Clock
from kibitz_server.settings import Settings

SEAT_COST, RESTART_COST = 10, 20
CELLS_PER_MESSAGE, BYTES_PER_MESSAGE = 100, 512
"""What heavy work counts as, in messages."""


def address_of(scope: Scope) -> str:
    host = str((scope.get("client") or ("",))[0])
    try:
        address = IPv6Address(host)
    except ValueError:
        return host
    # One IPv6 customer has a whole /64.
    return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))


class Limits:
    """With `rate_limits` off, it gives None for each."""

    def __init__(self, settings: Settings, clock: Clock) -> None:
        self._settings, self._clock = settings, clock
        self._allowances: dict[str, Allowance] = {}
        rate, burst = settings.messages_per_second, settings.message_burst
        self._too_many = f"At most {rate:g} messages a second, in bursts of {burst} (messages_per_second)."

    def message_bucket(self) -> Bucket | None:
        """A new one, for a seat or a spectator."""
        settings = self._settings
        if not settings.rate_limits:
            return None
        return Bucket(self._clock, settings.messages_per_second, settings.message_burst, self._too_many)

    def of(self, address: str | None) -> Allowance | None:
        """The server's own work has no address."""
        if address is None or not self._settings.rate_limits:
            return None
        if address not in self._allowances:
            self._allowances[address] = Allowance(self._settings, self._clock)
        return self._allowances[address]

    def work(self, address: str, seconds: float) -> None:
        if allowance := self.of(address):
            allowance.work.spend(seconds)

    def took_step(self, address: str | None, seconds: float) -> None:
        if allowance := self.of(address):
            allowance.took_step(seconds)

    @contextmanager
    def step_on(self, board_cells: int, address: str | None) -> Iterator[None]:
        """Times work that awaits nothing, and charges the address if it was a long step on a large board."""
        if board_cells <= LARGE_BOARD_CELLS:
            yield
            return
        began, cpu_then = self._clock.monotonic(), self._clock.cpu()
        try:
            yield
        finally:
            # CPU time leaves out time in which another process ran. Windows counts it too coarsely to use it alone.
            self.took_step(address, min(self._clock.monotonic() - began, self._clock.cpu() - cpu_then))

    def forget_idle(self) -> None:
        self._allowances = {address: each for address, each in self._allowances.items() if not each.is_untouched()}
