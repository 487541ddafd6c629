"""One run of one workload on one server."""

import asyncio
import time
from typing import NamedTuple

import uvloop

from comparison.driver import Driver
from comparison.joining import Joining
from comparison.servers import Server
from comparison.workloads import Workload
from measure_scale.processes import Processes, temporary_processes

LONGEST_RUN_SECONDS = 300


class Figures(NamedTuple):
    cpu_us_per_move: float
    p50_ms: float
    p99_ms: float
    kib_per_viewer: float
    delivered: float
    """The share of reveals that reached each socket of their room."""
    ticks_per_viewer: float
    client_load: float
    """The share of its core that the client used. Near 1, the latencies are the client's own."""


class RunFailed(Exception):
    pass


def measure(server: Server, workload: Workload, seconds: float) -> Figures:
    with temporary_processes() as processes:
        port = server.start(processes)
        return uvloop.run(_drive(processes, port, server.join, workload, seconds))


async def _drive(processes: Processes, port: int, join: Joining, workload: Workload, seconds: float) -> Figures:
    driver, idle_kib = Driver(workload), _kib(processes)
    try:
        async with asyncio.timeout(LONGEST_RUN_SECONDS):
            await driver.connect(port, join)
            if workload.staggered:
                await driver.stagger()
            await driver.play(seconds / 4)
            return await _timed(processes, driver, seconds, idle_kib)
    except TimeoutError:
        raise RunFailed("it took too long") from None
    finally:
        driver.disconnect()


async def _timed(processes: Processes, driver: Driver, seconds: float, idle_kib: float) -> Figures:
    cpu_before, client_before, began = _cpu_seconds(processes), time.process_time(), time.monotonic()
    reveals = await driver.play(seconds)
    client_load = (time.process_time() - client_before) / (time.monotonic() - began)
    cpu = _cpu_seconds(processes) - cpu_before
    workload, received, latencies = driver.workload, driver.received, sorted(driver.received.latencies)
    if received.errors:
        raise RunFailed(f"it refused a move with {received.errors[0]}")
    if not latencies:
        raise RunFailed("it sent no diff")
    return Figures(
        cpu_us_per_move=cpu / reveals * 1e6,
        p50_ms=latencies[len(latencies) // 2] * 1000,
        p99_ms=latencies[len(latencies) * 99 // 100] * 1000,
        kib_per_viewer=(_kib(processes) - idle_kib) / workload.viewers,
        delivered=len(latencies) / (reveals * workload.sockets_per_room),
        ticks_per_viewer=received.ticks / workload.viewers,
        client_load=client_load,
    )


def _cpu_seconds(processes: Processes) -> float:
    """Includes threads and children that have ended, such as the one in which Redis rewrites its file."""
    times = [process.cpu_times() for process in processes.living()]
    return sum(spent.user + spent.system + spent.children_user + spent.children_system for spent in times)


def _kib(processes: Processes) -> float:
    return sum(process.memory_info().rss for process in processes.living()) / 1024
