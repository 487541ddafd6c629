"""The parent of a run: makes the rooms, starts the workers, and collects what they send."""

import asyncio
import multiprocessing
import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection, wait
from threading import Event
from typing import Any, Protocol

from kibitz_client.errors import KibitzError
from kibitz_client.load.errors import LoadError
from kibitz_client.load.match_checks import check_matches
from kibitz_client.load.people import MadePerson, delete_people, make_people
from kibitz_client.load.report import build_report
from kibitz_client.load.rooms import MadeRoom, Share, deal, delete_rooms, fit_to_games, make_rooms
from kibitz_client.load.samples import Schedule, now
from kibitz_client.load.scenario import Scenario
from kibitz_client.load.script import load_script
from kibitz_client.load.tally import Tally
from kibitz_client.load.worker import REPORT_S, work
from kibitz_protocol.views import Json

START_S = 60
HEAD_START_S = 0.1
# A worker reports four times a second. One that is silent for this long beyond `timeout` is stuck.
SILENCE_S = 5


class Watcher(Protocol):
    def on_room_made(self) -> None: ...

    def on_progress(self, tally: Tally) -> None: ...


def run_load(scenario: Scenario, typed_options: dict[str, str], watcher: Watcher) -> Json:
    """Returns the report. The first SIGINT or SIGTERM during play ends it early, and the checks still run."""
    for group in scenario.groups:
        if group.script:
            load_script(group.script)
    made: list[MadeRoom] = []
    people: list[MadePerson] = []
    try:
        asyncio.run(fit_to_games(scenario, typed_options))
        asyncio.run(make_rooms(scenario, made, watcher.on_room_made))
        asyncio.run(make_people(scenario, people))
        with _workers(scenario, deal(scenario, made, people)) as pipes, _stop_request() as stop:
            began_at, started = now() + HEAD_START_S, time.time() + HEAD_START_S
            plays_at = began_at + scenario.ramp
            schedule = Schedule(began_at, plays_at, plays_at + scenario.duration, scenario.step_s)
            tally = Tally(schedule, {room.id: room.group for room in made}, len(pipes))
            _tell(pipes, schedule)
            _collect(pipes, scenario, tally, watcher, stop)
            if matched := [person for person in people if scenario.groups[person.group].matches]:
                asyncio.run(check_matches(scenario, matched, tally.diaries, schedule.ends_at))
    except KibitzError as error:
        raise LoadError(f"{error}. Is `kibitz serve` running there?") from None
    finally:
        left = asyncio.run(delete_rooms(scenario, made)) if made and not scenario.keep_rooms else 0
        players_left = asyncio.run(delete_people(scenario, people)) if people and not scenario.keep_rooms else 0
    return build_report(scenario, tally, started, rooms_left=left, players_left=players_left)


@contextmanager
def _workers(scenario: Scenario, shares: list[list[Share | MadePerson]]) -> Iterator[list[Connection]]:
    context, pipes = multiprocessing.get_context("spawn"), []
    with ExitStack() as stack:
        for share in shares:
            ours, theirs = context.Pipe()
            process = context.Process(target=work, args=(theirs, scenario, share), daemon=True)
            process.start()
            theirs.close()
            stack.callback(process.join)
            stack.callback(process.kill)
            pipes.append(ours)
        for pipe in pipes:
            if not pipe.poll(START_S):
                raise LoadError(f"a worker did not start within {START_S} s")
            _receive(pipe)
        yield pipes


@contextmanager
def _stop_request() -> Iterator[Event]:
    stop = Event()

    def on_signal(*_: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()

    before = {number: signal.signal(number, on_signal) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _collect(pipes: list[Connection], scenario: Scenario, tally: Tally, watcher: Watcher, stop: Event) -> None:
    schedule, heard_at = tally.schedule, dict.fromkeys(pipes, now())
    while heard_at:
        if stop.is_set() and schedule.ends_at > now() + 2 * REPORT_S:
            schedule.ends_at = now() + 2 * REPORT_S  # Every worker hears of it before it comes.
            _tell(pipes, schedule.ends_at)
        wait(list(heard_at), REPORT_S)
        for pipe in list(heard_at):
            if pipe.poll():
                batch, heard_at[pipe] = _receive(pipe), now()
                tally.add(pipes.index(pipe), batch)
                if batch.findings is not None:
                    del heard_at[pipe]
            elif now() - heard_at[pipe] > scenario.timeout + SILENCE_S:
                raise LoadError("a worker stopped answering. Its `script` may hang, or it may have too many clients.")
        watcher.on_progress(tally)


def _tell(pipes: list[Connection], message: object) -> None:
    for pipe in pipes:
        with suppress(ConnectionError):  # Reading from it will say why.
            pipe.send(message)


def _receive(pipe: Connection) -> Any:
    try:
        message = pipe.recv()
    except (EOFError, ConnectionError):
        raise LoadError("a worker died") from None
    if isinstance(message, LoadError):
        raise message
    return message
