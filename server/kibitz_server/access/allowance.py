"""All that one address may make this process spend, and what each thing costs."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from kibitz_engines import Refusal
from kibitz_server.access.bucket import Bucket
from kibitz_server.access.spacing import Spacing
from kibitz_server.runtime.clock import Clock
from kibitz_server.settings import Settings

SOCKET_REQUESTS = 10
"""Opening a socket counts as this many requests."""
ENTRY_BYTES, ROUND_BYTES, CELL_BYTES = 300, 2_000, 50
"""What a move, a round and a cell take in the store, with their share of the replay, beyond what the client sent."""
ROW_BYTES = 500
"""What a player, a link or a ticket takes in the store."""
CELL_SECONDS = 8e-6
"""To deal a cell, show it, and archive it."""
ROW_SECONDS = 20e-6
"""To read a row of results or of a leaderboard."""
BOT_MOVE_SECONDS = 0.001
"""To store, play and show a bot's move."""
MESSAGE_SECONDS = 0.0003
"""To store, play and show a person's move."""
LARGE_BOARD_CELLS = 2_500
"""Opening or showing more cells than this can be a long step: one for which every other room has to wait."""
SHORT_STEP_SECONDS = 0.005
BYTES_PER_WORK_SECOND = 25_000_000
MESSAGE_BURST_SECONDS = 5
FETCHES_AT_ONCE, OPENINGS_AT_ONCE = 2, 8
GOOD_CODE_SECONDS = 3600


class Allowance:
    """Each method raises a `Refusal` that names its setting, and is called before the cost is paid."""

    def __init__(self, settings: Settings, clock: Clock) -> None:
        def bucket(setting: str, what: str, seconds: float = 60, bursts: float = 1) -> Bucket:
            most = getattr(settings, setting)
            return Bucket(clock, most / seconds, most * bursts, f"At most {most:,.10g} {what} ({setting}).")

        self._settings, self._now = settings, clock.monotonic
        self.requests = bucket("requests_per_minute", "requests a minute from one address")
        self.messages = bucket(
            "address_messages_per_second", "messages a second from one address", 1, MESSAGE_BURST_SECONDS
        )
        self.spacing = Spacing(clock, settings.address_messages_per_second)
        self.creations = bucket("creations_per_minute", "of these a minute from one address")
        self.work = bucket("work_seconds_per_minute", "s of slow work a minute")
        self._long_steps = bucket("long_step_seconds_per_minute", "s a minute for very large boards")
        self.thinking = bucket("bot_seconds_per_minute", "s of bots' thinking a minute")
        self.storage = bucket("stored_bytes_per_day", "bytes stored a day from one address", 86_400)
        self._wrong_codes = bucket("wrong_codes_per_minute", "wrong codes a minute")
        self._good_codes: dict[str, float] = {}
        self.sockets = self._waiting = self._fetches = self._received = self._unsent = 0
        self._turns, self._sent = asyncio.Semaphore(FETCHES_AT_ONCE), asyncio.Event()
        self._openings = asyncio.Semaphore(OPENINGS_AT_ONCE)

    def is_untouched(self) -> bool:
        """Whether a new one would be the same."""
        self._good_codes = {code: until for code, until in self._good_codes.items() if until > self._now()}
        buckets = (
            self.requests,
            self.messages,
            self.creations,
            self.work,
            self._long_steps,
            self.thinking,
            self.storage,
            self._wrong_codes,
        )
        in_use = self.sockets or self._waiting or self._fetches or self._received or self._unsent or self._good_codes
        return not in_use and all(bucket.full for bucket in buckets)

    def open_socket(self) -> None:
        """Counts the socket even if it refuses it, so the caller must always take one from `sockets` afterwards."""
        self.sockets += 1
        if self.sockets > (most := self._settings.connections_per_address):
            raise Refusal("rate_limited", f"At most {most} sockets from one address (connections_per_address).")
        self.requests.spend(SOCKET_REQUESTS)

    @contextmanager
    def waiting(self) -> Iterator[None]:
        if self._waiting >= (most := self._settings.waiting_per_address):
            raise Refusal("rate_limited", f"At most {most} waiting requests from one address (waiting_per_address).")
        self._waiting += 1
        try:
            yield
        finally:
            self._waiting -= 1

    def spend_on_boards(self, cells: int) -> None:
        """For new boards with this many cells in all: the work of making them, and the space for their round."""
        self.work.spend(cells * CELL_SECONDS)
        self.storage.spend(ROUND_BYTES + cells * CELL_BYTES)

    def check_long_steps(self, board_cells: int) -> None:
        """Refuses to deal a large board, or to fetch its replay, while this address is in debt for long steps."""
        if board_cells > LARGE_BOARD_CELLS:
            self._long_steps.spend(0)

    def spend_on_bot_move(self, board_cells: int) -> None:
        """It also counts as messages, so that bots add nothing to the most that the address's people could cost.

        They come first: bots leave them half of a burst.
        """
        seconds = BOT_MOVE_SECONDS + board_cells * CELL_SECONDS
        self.thinking.spend(seconds)
        self.messages.spend(min(seconds / MESSAGE_SECONDS, half := self.messages.burst / 2), leaving=half)

    def pays_for_analysis(self, board_cells: int) -> bool:
        """Passing a large board to the analysing thread, and back, holds up every room."""
        seconds = board_cells * CELL_SECONDS
        return (board_cells <= LARGE_BOARD_CELLS or self._long_steps.take(seconds)) and self.thinking.take(seconds)

    def took_step(self, seconds: float) -> None:
        """For work that could not be sliced. Its length is known only afterwards, so this never raises."""
        if seconds > SHORT_STEP_SECONDS:
            # Bring the bucket up to date first. Otherwise its next refill would count the time for which it sat
            # full, and wipe out this charge.
            self._long_steps.take(0)
            self._long_steps.charge(seconds - SHORT_STEP_SECONDS)

    def spend_on_snapshot(self, cells: int) -> None:
        self.work.spend(cells * CELL_BYTES / BYTES_PER_WORK_SECOND)

    def try_code(self, code: str) -> None:
        """A code that has worked from this address costs nothing, so that one guesser does not lock out a class."""
        if code not in self._good_codes:
            self._wrong_codes.spend()

    def code_was_good(self, code: str) -> None:
        self._good_codes[code] = self._now() + GOOD_CODE_SECONDS

    def try_secret(self) -> None:
        """For a link's code or the admin token. They are too secret to keep, so each try is charged until it works."""
        self._wrong_codes.spend()

    def secret_was_good(self) -> None:
        self._wrong_codes.charge(-1)

    def receive(self, size: int) -> None:
        """For a part of a request's body. Call `release` once the request has ended, even if this raises."""
        self._received += size
        if self._received > self._settings.buffered_bytes_per_address:
            raise self._too_much_buffered()
        self.work.spend(size / BYTES_PER_WORK_SECOND)

    def release(self, size: int) -> None:
        self._received -= size

    @asynccontextmanager
    async def fetching(self) -> AsyncIterator[None]:
        """For building an answer that may be large. It waits until this address has read enough of its others."""
        self._fetches += 1
        try:
            if self._fetches > self._settings.connections_per_address:
                raise self._too_much_buffered()
            async with self._turns:
                await self._wait_for_reading()
                self.work.spend(0)
                yield
        finally:
            self._fetches -= 1

    @asynccontextmanager
    async def opening(self) -> AsyncIterator[None]:
        """For reading a room from the store. Its size is known only afterwards, so few may be under way."""
        async with self._openings:
            self.work.spend(0)
            yield

    @asynccontextmanager
    async def sending(self, size: int) -> AsyncIterator[None]:
        self.work.charge(size / BYTES_PER_WORK_SECOND)
        self._unsent += size
        try:
            yield
        finally:
            self._unsent -= size
            self._sent.set()

    async def _wait_for_reading(self) -> None:
        try:
            async with asyncio.timeout(self._settings.stall_seconds):
                while self._unsent > self._settings.buffered_bytes_per_address:
                    self._sent.clear()
                    await self._sent.wait()
        except TimeoutError:
            raise self._too_much_buffered() from None

    def _too_much_buffered(self) -> Refusal:
        most = self._settings.buffered_bytes_per_address
        return Refusal(
            "rate_limited", f"At most {most:,} bytes on their way for one address (buffered_bytes_per_address)."
        )
