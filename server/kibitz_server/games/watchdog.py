"""Interrupts a game's code that runs too long, from a thread of its own.

A signal would need the main thread, and belongs to the site where Kibitz is mounted.
"""

import ctypes
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from types import coroutine
from typing import Any, TypeVar

T = TypeVar("T")

LOOKS_PER_LIMIT = 20
WAITING_COUNTS_FOR = 0.1
"""Time in which a call uses no CPU counts a tenth, so that a loop of sleeps ends too."""


class OutOfTime(BaseException):
    """Is raised inside the game's code. It is no `Exception`, so that nothing takes it for the outcome of a move."""


@dataclass(slots=True)
class _Call:
    seconds_left: float
    counted_until: float
    overdue: bool = False


class Watchdog:
    def __init__(self) -> None:
        self._call: _Call | None = None
        self._thread_id = 0
        self._interrupting = threading.Lock()

    @contextmanager
    def watching(self, shortest_limit: float, *, counts_other_threads: bool = False) -> Iterator[None]:
        """Watches the calls of the thread that enters this. What others compute meanwhile is not held against it."""
        self._thread_id, stop = threading.get_ident(), threading.Event()
        arguments = stop, shortest_limit / LOOKS_PER_LIMIT, time.process_time if counts_other_threads else _own_clock()
        watcher = threading.Thread(target=self._watch, args=arguments, name="kibitz-watchdog", daemon=True)
        watcher.start()
        try:
            yield
        finally:
            stop.set()
            watcher.join()  # This thread's clock ends with it.

    def run(self, work: Callable[[], T], seconds: float) -> T:
        """Raises `OutOfTime` here or not at all. Calls must not nest."""
        call = _Call(seconds, time.monotonic())
        try:
            try:
                self._call = call
                return work()
            except OutOfTime:
                call.overdue = False  # This one knows the line that it interrupted.
                raise
            finally:
                self._call = None
                if call.overdue:
                    raise OutOfTime  # The game caught the first, and what it did afterwards cannot be trusted.
        except OutOfTime:
            self._call = None
            self._use_up_interrupt()
            raise

    def _use_up_interrupt(self) -> None:
        """Another may still be on its way, and must not reach the caller's code. This one replaces it, and is caught.

        Python can also take one back, but on 3.11 that slows the process for good, and hangs it under a profiler.
        """
        try:
            with self._interrupting:
                _raise_in_thread(threading.get_ident())
                while True:
                    pass
        except OutOfTime:
            pass

    def _watch(self, stop: threading.Event, interval: float, cpu_time: Callable[[], float]) -> None:
        cpu_before = cpu_time()
        while not stop.wait(interval):
            now, cpu = time.monotonic(), cpu_time()
            if (call := self._call) is not None:
                # CPU time leaves out a pause, and the time that has passed leaves out other cores.
                used = min(cpu - cpu_before, now - call.counted_until)
                call.seconds_left -= max(used, interval * WAITING_COUNTS_FOR)
                call.counted_until = now
                if call.seconds_left < 0:
                    self._interrupt(call)
            cpu_before = cpu

    def _interrupt(self, call: _Call) -> None:
        with self._interrupting:
            # In this order. A call that ends now either sees `overdue` and waits for the lock, or is left alone.
            call.overdue = True
            if self._call is call:
                _raise_in_thread(self._thread_id)


@coroutine
def in_stretches(work: Generator[Any, Any, Any], run: Callable[[Callable[[], Any]], Any]) -> Generator[Any, Any, Any]:
    """Awaits async work, and gives `run` each stretch of it between two awaits."""
    resume = partial(work.send, None)
    while True:
        try:
            awaited = run(resume)
        except StopIteration as end:
            return end.value
        try:
            resume = partial(work.send, (yield awaited))
        except BaseException as error:
            resume = partial(work.throw, error)


def _own_clock() -> Callable[[], float]:
    """This thread's CPU time, for another to read. Where the system has no such clock, the whole process's."""
    if not hasattr(time, "pthread_getcpuclockid"):
        return time.process_time
    return partial(time.clock_gettime, time.pthread_getcpuclockid(threading.get_ident()))


def _raise_in_thread(thread_id: int) -> None:
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread_id), ctypes.py_object(OutOfTime))
