"""Rate limits. Each process keeps its own."""

from collections import Counter
from dataclasses import dataclass, field
from ipaddress import IPv6Address, IPv6Network

from starlette.types import Scope

from kibitz_engines import Refusal
from kibitz_server.runtime.clock import Clock
from kibitz_server.settings import Settings

SEAT_COST, RESTART_COST, CELLS_PER_MESSAGE = 10, 20, 100
"""What heavy work counts as, in messages."""


class Bucket:
    """A token bucket."""

    __slots__ = ("_at", "_burst", "_now", "_per_second", "_tokens")

    def __init__(self, clock: Clock, per_second: float, burst: float) -> None:
        self._now, self._per_second, self._burst = clock.monotonic, per_second, burst
        self._tokens, self._at = burst, self._now()

    @property
    def full(self) -> bool:
        return self.left() >= self._burst

    def left(self) -> float:
        now = self._now()
        self._tokens, self._at = min(self._burst, self._tokens + (now - self._at) * self._per_second), now
        return self._tokens

    def take(self, cost: float = 1) -> bool:
        if self.left() < min(cost, self._burst):
            return False
        self._tokens -= cost
        return True

    def charge(self, cost: float) -> None:
        """For work already done. It can leave a debt."""
        self._tokens -= cost


def address_of(scope: Scope) -> str:
    host = str((scope.get("client") or ("",))[0])
    try:
        address = IPv6Address(host)
    except ValueError:
        return host
    # One IPv6 customer has a whole /64.
    return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))


@dataclass
class _Visitor:
    creations: Bucket
    wrong_codes: Bucket
    work: Bucket
    good_codes: dict[str, float] = field(default_factory=dict)


class Limits:
    GOOD_CODE_SECONDS = 3600

    def __init__(self, settings: Settings, clock: Clock) -> None:
        self._settings, self._clock = settings, clock
        self._on = settings.rate_limits
        self._visitors: dict[str, _Visitor] = {}
        self._connections: Counter[str] = Counter()

    def message_bucket(self) -> Bucket | None:
        rate, burst = self._settings.messages_per_second, self._settings.message_burst
        return Bucket(self._clock, rate, burst) if self._on else None

    def spend(self, bucket: Bucket | None, messages: int) -> None:
        if bucket is None or bucket.take(messages):
            return
        rate, burst = self._settings.messages_per_second, self._settings.message_burst
        raise Refusal(
            "rate_limited", f"At most {rate:g} messages a second, in bursts of {burst} (messages_per_second)."
        )

    def connect(self, address: str) -> None:
        """Call `disconnect` later, even if this raises."""
        self._connections[address] += 1
        most = self._settings.connections_per_address
        if self._on and self._connections[address] > most:
            raise Refusal("rate_limited", f"At most {most} sockets from one address (connections_per_address).")

    def disconnect(self, address: str) -> None:
        self._connections[address] -= 1
        if not self._connections[address]:
            del self._connections[address]

    def create(self, address: str) -> None:
        if self._on and not self._visitor(address).creations.take():
            most = self._settings.creations_per_minute
            raise Refusal("rate_limited", f"At most {most} of these a minute from one address (creations_per_minute).")

    def work(self, address: str, seconds: float) -> None:
        if self._on and not self._visitor(address).work.take(seconds):
            most = self._settings.work_seconds_per_minute
            raise Refusal("rate_limited", f"At most {most:g} s of slow work a minute (work_seconds_per_minute).")

    def try_code(self, address: str, code: str) -> None:
        """A code that has worked from this address costs nothing, so that one guesser does not lock out a class."""
        if self._on and code not in (visitor := self._visitor(address)).good_codes and not visitor.wrong_codes.take():
            most = self._settings.wrong_codes_per_minute
            raise Refusal("rate_limited", f"At most {most} wrong codes a minute (wrong_codes_per_minute).")

    def code_was_good(self, address: str, code: str) -> None:
        if self._on:
            self._visitor(address).good_codes[code] = self._clock.monotonic() + self.GOOD_CODE_SECONDS

    def forget_idle(self) -> None:
        now = self._clock.monotonic()
        for address, visitor in list(self._visitors.items()):
            visitor.good_codes = {code: until for code, until in visitor.good_codes.items() if until > now}
            if visitor.creations.full and visitor.wrong_codes.full and visitor.work.full and not visitor.good_codes:
                del self._visitors[address]

    def _visitor(self, address: str) -> _Visitor:
        if address not in self._visitors:
            settings = self._settings
            rates = (settings.creations_per_minute, settings.wrong_codes_per_minute, settings.work_seconds_per_minute)
            creations, wrong_codes, work = (Bucket(self._clock, rate / 60, rate) for rate in rates)
            self._visitors[address] = _Visitor(creations, wrong_codes, work)
        return self._visitors[address]
