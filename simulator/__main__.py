"""Runs seed after seed until enough faults have been injected, or until a check fails."""

import argparse
import gc
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import count, islice

from kibitz_cli.progress_bars import progress_bars
from simulator.run import Report, run

SEEDS_AT_ONCE = 32


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/simulate", description=__doc__)
    parser.add_argument("--faults", type=int, default=100_000, help="how many to inject (default: %(default)s)")
    parser.add_argument("--first-seed", type=int, default=1, help="where to begin (default: %(default)s)")
    parser.add_argument("--seed", type=int, help="run only this seed, and print its last events")
    parser.add_argument("--events", type=int, default=60, help="how many events to print (default: %(default)s)")
    parser.add_argument("--jobs", type=int, default=1, help="how many processes to use (default: %(default)s)")
    arguments = parser.parse_args()
    gc.freeze()  # Each run searches the memory for rooms, and can skip what the imports made.
    if arguments.seed is None:
        _run_many(_reports(arguments.first_seed, arguments.events, arguments.jobs), arguments.faults)
    else:
        _show(run(arguments.seed, arguments.events))


def _reports(first_seed: int, events: int, jobs: int) -> Iterator[Report]:
    seeds, run_one = count(first_seed), partial(run, events_wanted=events)
    if jobs == 1:
        yield from map(run_one, seeds)
    with ProcessPoolExecutor(jobs) as pool:
        while True:
            yield from pool.map(run_one, islice(seeds, SEEDS_AT_ONCE))


def _run_many(reports: Iterator[Report], wanted: int) -> None:
    began, faults, totals = time.monotonic(), Counter[str](), Counter[str]()
    with progress_bars() as show_progress:
        for report in reports:
            faults += report.faults
            totals.update(report.totals, seeds=1)
            show_progress("Faults", faults.total(), wanted)
            if report.failure or faults.total() >= wanted:
                break
    if report.failure:
        _show(report)
    for kind, number in faults.most_common():
        print(f"{number:9,}  {kind}")
    print(f"Bots' moves: {totals['by_bots']:,}. Absences: {totals['aways']:,}. Rematches: {totals['rematches']:,}.")
    print(f"Matches: {totals['matches']:,}. Rated: {totals['rated']:,}.")
    print(f"Polls: {totals['polls']:,}. Rooms with a delay: {totals['delayed']:,}.")
    print(
        f"Every check held: {faults.total():,} faults in {totals['seeds']:,} seeds, with {totals['moves']:,} moves "
        f"acknowledged and {totals['rounds']:,} rounds finished, in {time.monotonic() - began:.0f} s."
    )


def _show(report: Report) -> None:
    for at, event in report.events:
        print(f"{at:10.6f}  {event}")
    if report.failure:
        sys.exit(f"Seed {report.seed} failed. {report.failure}\nRun it again: scripts/simulate --seed {report.seed}")
    print(f"Seed {report.seed} passed with {report.faults.total()} faults. Its events hash to {report.digest}.")


if __name__ == "__main__":
    with suppress(BrokenPipeError):
        main()
