"""Keeps a number of workers running. It holds no room and takes no connection."""

import asyncio
import logging
import os
import pickle
import signal
import socket
import sys
from collections.abc import Sequence
from contextlib import suppress
from tempfile import TemporaryDirectory

from prometheus_client.multiprocess import mark_process_dead

from kibitz_server.standalone.errors import CannotServe
from kibitz_server.standalone.process import Companion, accompanied
from kibitz_server.standalone.worker import METRICS_FOLDER, Orders

log = logging.getLogger("kibitz")

GOODBYE_SECONDS = 0.5
KILL_AFTER_SECONDS = 4.0
RETRY_SECONDS = 1.0
"""The least time between two starts in one place, so that a worker that cannot run does not eat a core."""
WORKER = [sys.executable, "-P", "-c", "from kibitz_server.standalone.worker import main; main()"]


def run_workers(count: int, orders: Orders, companions: Sequence[Companion]) -> None:
    """Returns after SIGINT or SIGTERM. Companions start once every worker answers."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    with TemporaryDirectory(prefix="kibitz-metrics-", ignore_cleanup_errors=True) as metrics:
        asyncio.run(_supervise([_Place(orders, metrics) for _ in range(count)], companions))


async def _supervise(places: "list[_Place]", companions: Sequence[Companion]) -> None:
    async def accompany() -> None:
        for place in places:
            await place.has_served.wait()
        async with accompanied(companions):
            await stop.wait()

    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    keeping = [asyncio.create_task(place.keep_filled()) for place in places]
    tasks = [*keeping, accompanying := asyncio.create_task(accompany()), stopping := asyncio.create_task(stop.wait())]
    await asyncio.wait([*keeping, stopping], return_when=asyncio.FIRST_COMPLETED)
    await asyncio.wait([accompanying], timeout=GOODBYE_SECONDS)
    for task in tasks:
        task.cancel()
    for outcome in await asyncio.gather(*tasks, return_exceptions=True):
        if isinstance(outcome, Exception):
            raise outcome


class _Place:
    """One worker after another."""

    def __init__(self, orders: Orders, metrics: str) -> None:
        self._orders, self._metrics = pickle.dumps(orders), metrics
        self._stop_seconds = KILL_AFTER_SECONDS + orders.seal_seconds
        self.has_served = asyncio.Event()

    async def keep_filled(self) -> None:
        loop = asyncio.get_running_loop()
        while True:
            not_before = loop.time() + RETRY_SECONDS
            try:
                ending = await self._run_one()
            except OSError as error:
                ending = f"A worker could not be started ({error.strerror})"
            if not self.has_served.is_set():
                raise CannotServe(f"{ending} before it served.")
            log.warning("%s. Starting another.", ending)
            await asyncio.sleep(not_before - loop.time())

    async def _run_one(self) -> str:
        """Returns how the worker ended."""
        loop = asyncio.get_running_loop()
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                worker = await asyncio.create_subprocess_exec(
                    *WORKER,
                    str(theirs.fileno()),
                    pass_fds=[theirs.fileno()],
                    env={**os.environ, METRICS_FOLDER: self._metrics},
                    start_new_session=True,  # Ctrl-C is for the supervisor alone.
                )
            try:
                ours.setblocking(False)
                with suppress(ConnectionError):
                    await loop.sock_sendall(ours, self._orders)
                    if await loop.sock_recv(ours, 1):
                        self.has_served.set()
                status = await worker.wait()
            finally:
                await _stop(worker, self._stop_seconds)
                # Its gauges go. Its counters stay in the sums, which must never fall.
                mark_process_dead(worker.pid, self._metrics)  # type: ignore[no-untyped-call]
        return f"Worker {worker.pid} " + (f"was ended by signal {-status}" if status < 0 else f"exited with {status}")


async def _stop(worker: asyncio.subprocess.Process, seconds: float) -> None:
    with suppress(ProcessLookupError):
        worker.terminate()
        try:
            await asyncio.wait_for(worker.wait(), seconds)
        except TimeoutError:
            worker.kill()
            await worker.wait()
