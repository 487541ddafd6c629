"""Runs `kibitz load` against three servers and a replicated Redis of its own, on loopback, while it breaks them."""

import argparse
import asyncio
import json
import shutil
import signal
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random
from subprocess import PIPE
from tempfile import TemporaryDirectory
from typing import Any

import uvloop
from faults import Fault, schedule
from program import ENVIRONMENT, RigError
from rig import KIBITZ, Rig, running_rig

LISTED_GAP_SECONDS = 0.25
"""The load tester lists no shorter wait."""
LONGEST_FAULT_SECONDS = 30
SPECTATORS = 2
GAMES = ["minesweeper", "wordle", "roguelike"]
MATCH_GAMES = ["minesweeper", "wordle"]
MATCH_PACE = 4
"""Racers move this many times faster than the rest, so that many rounds start and end among the faults."""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("scripts/chaos", description=__doc__)
    parser.add_argument("--rooms", type=int, default=200, help="each with a player and two spectators (default 200)")
    parser.add_argument("--rate", type=float, default=1, help="moves a second in each room (default 1)")
    parser.add_argument("--matches", type=int, default=16, help="races at once, of two people each (default 16)")
    parser.add_argument("--faults", type=int, default=104, help="of eight kinds, in equal shares (default 104)")
    parser.add_argument("--seed", type=int, default=1, help="fixes the faults, their order and their lengths")
    parser.add_argument(
        "--max-resume", type=float, default=2, metavar="S", help="fail if play takes longer to resume after a kill"
    )
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="copy the logs and the load report here")
    arguments = parser.parse_args()
    if arguments.matches < len(MATCH_GAMES):
        parser.error(f"--matches must be at least {len(MATCH_GAMES)}")
    return arguments


async def run(arguments: argparse.Namespace, folder: Path) -> tuple[list[Fault], Rig]:
    task = asyncio.current_task()
    assert task is not None
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    async with running_rig(folder, arguments.rooms * (1 + SPECTATORS) + 2 * arguments.matches) as rig:
        load = await start_load(rig, arguments, folder)
        try:
            assert load.stderr is not None
            said = b""
            while b"Playing" not in said and (line := await load.stderr.readline()):
                said += line
            ending = asyncio.create_task(load.communicate())
            done = await inflict(rig, arguments) if b"Playing" in said else []
            with suppress(ProcessLookupError):
                load.terminate()  # It ends play, and then checks.
            said += (await ending)[1]
        finally:
            with suppress(ProcessLookupError):
                load.kill()
    if not (folder / "load.json").exists():
        raise RigError(f"kibitz load failed:\n{said.decode()}")
    return done, rig


async def start_load(rig: Rig, arguments: argparse.Namespace, folder: Path) -> asyncio.subprocess.Process:
    groups = [
        {"game": GAMES, "rooms": arguments.rooms, "spectators": SPECTATORS, "rate": arguments.rate},
        {"game": MATCH_GAMES, "matches": True, "rooms": arguments.matches, "rate": MATCH_PACE * arguments.rate},
    ]
    tables = ("".join(f"{key} = {json.dumps(value)}\n" for key, value in group.items()) for group in groups)
    (scenario := folder / "load.toml").write_text("".join(f"[[group]]\n{table}" for table in tables))
    flags = {
        "url": ",".join(server.url for server in rig.servers),
        "churn": 1,
        "ramp": 1 + arguments.rooms / 100,
        "duration": (arguments.faults + 1) * LONGEST_FAULT_SECONDS,
        "timeout": 3,
        "settle": 30,
        "seed": arguments.seed,
        "json": folder / "load.json",
        "html": folder / "load.html",
    }
    with (folder / "load.log").open("w") as log:
        command = [*KIBITZ, "load", str(scenario), *(f"--{flag}={value}" for flag, value in flags.items())]
        return await asyncio.create_subprocess_exec(*command, env=ENVIRONMENT, stdout=log, stderr=PIPE)


async def inflict(rig: Rig, arguments: argparse.Namespace) -> list[Fault]:
    random = Random(arguments.seed)
    faults = schedule(arguments.faults, random)
    for number, fault in enumerate(faults, 1):
        await asyncio.sleep(random.uniform(0.2, 0.8))
        print(f"{number:4} {fault.__name__}", file=sys.stderr, flush=True)
        await fault(rig, random)
    await asyncio.sleep(1)
    return faults


def resume_seconds(report: Any, killed_at: float, rate: float) -> float:
    """An upper bound on the time from a kill until every room has had a move answered.

    Each room has a move due within one interval. Either it was answered soon, or the report lists its wait.
    """
    due_by = killed_at + 1 / rate
    ends = [gap["at"] + gap["ms"] / 1000 for room in report["rooms"] for gap in room["gaps"] if gap["at"] <= due_by]
    return float(max([due_by + LISTED_GAP_SECONDS, *ends]) - killed_at)


def judge(arguments: argparse.Namespace, folder: Path, done: list[Fault], rig: Rig) -> bool:
    report = json.loads((folder / "load.json").read_text())
    checks, total = report["checks"], report["total"]
    resumes = sorted(resume_seconds(report, at, arguments.rate) for at in rig.kills) or [0]
    (folder / "kills.json").write_text(json.dumps(rig.kills))
    tracebacks = sum(log.read_text().count("Traceback") for log in folder.glob("server-*.log"))
    kinds = ", ".join(f"{count} {name}" for name, count in sorted(Counter(f.__name__ for f in done).items()))
    lines = {
        "Faults": f"{len(done)} in {report['played_s']:.0f} s ({kinds})",
        "Moves acknowledged": f"{total['moves']['acked']:,} in {total['rooms']:,} rooms",
        "Rounds across deploys": f"{rig.rounds_across_deploys:,}",
        "Moves checked": f"{checks['moves_checked']:,}",
        "Boards checked": f"{checks['boards_checked']:,}",
        "Moves lost": checks["moves_lost"],
        "Moves counted twice": checks["moves_twice"],
        "Boards differing": checks["boards_differing"],
        "Matches": ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in total["matches"].items()),
        "Tickets lost": checks["tickets_lost"],
        "Tickets matched twice": checks["tickets_twice"],
        "Ratings checked": f"{checks['ratings_checked']:,}",
        "Ratings wrong": checks["ratings_wrong"],
        "Left unchecked": checks["unchecked"],
        "Server tracebacks": tracebacks,
        "Resumed after a kill": f"within {resumes[-1]:.2f} s (median {resumes[len(resumes) // 2]:.2f} s)",
    }
    # A starved tester makes every time long.
    lag_ms = max(worker["lag_ms"]["p99"] or 0 for worker in report["workers"])
    lines["The tester's own lag"] = f"{lag_ms:.0f} ms at p99"
    passed = bool(report["passed"]) and not tracebacks and resumes[-1] <= arguments.max_resume
    print(*(f"{name:23}{value}" for name, value in lines.items()), *checks["problems"], sep="\n")
    print("Passed" if passed else "FAILED" + ("" if arguments.keep else ". With --keep, the logs stay."))
    return passed


def main() -> int:
    arguments = parse_arguments()
    if not shutil.which("redis-server"):
        sys.exit("This needs redis-server, 7.0 or later.")
    with TemporaryDirectory(prefix="kibitz-chaos-") as name:
        try:
            return 0 if judge(arguments, Path(name), *uvloop.run(run(arguments, Path(name)))) else 3
        except RigError as error:
            sys.exit(str(error))
        except (KeyboardInterrupt, asyncio.CancelledError):
            return 130
        finally:
            if arguments.keep:
                shutil.copytree(name, arguments.keep, dirs_exist_ok=True)


if __name__ == "__main__":
    sys.exit(main())
