"""Plays stored rounds again, as another server process or a restarted one would."""

import os
import subprocess
import sys
import warnings
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from kibitz_engines import Board
from kibitz_engines.diffing import Json
from kibitz_engines.game import AnyGame
from kibitz_testing.failures import ContractError, difference
from kibitz_testing.script import Script, perform, snapshots


def check_replays(game: type[AnyGame], script: Script, played: AnyGame) -> None:
    for reloading, check, how in [
        (False, "determinism", "Played again with the same secret, times and moves"),
        (True, "checkpoint", "Played on from a checkpoint"),
    ]:
        sent, replayed = _replay(game, script, reloading=reloading)
        _compare(script, sent, check, how)
        if replayed != played:
            raise ContractError(check, f"{how}, the game ends in another state: {difference(played, replayed)}.")


class _Job(msgspec.Struct):
    module: str
    file: str
    name: str
    scripts: list[Script]


def check_in_another_process(game: type[AnyGame], scripts: list[Script]) -> None:
    """Python orders a set of strings differently in each process, which no replay in this one can show."""
    file = getattr(sys.modules.get(game.__module__), "__file__", None)
    if file is None or game.__module__ == "__main__" or "<locals>" in game.__qualname__:
        warnings.warn(f"{game.__name__} cannot be imported, so no other process replayed it.", stacklevel=3)
        return
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    environment = {**os.environ, "PYTHONHASHSEED": hash_seed, "PYTHONPATH": os.pathsep.join(sys.path)}
    with TemporaryDirectory() as folder:
        mailbox = Path(folder, "rounds.json")
        mailbox.write_bytes(msgspec.json.encode(_Job(game.__module__, file, game.__qualname__, scripts)))
        command = [sys.executable, "-c", f"from {__name__} import run_job; run_job()", str(mailbox)]
        child = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace")
        if child.returncode:
            raise ContractError("declaration", f"A new process cannot import {game.__name__}:\n{child.stderr}")
        replays = msgspec.json.decode(mailbox.read_bytes())
    for script, sent in zip(scripts, replays, strict=True):
        _compare(script, sent, "determinism", "Played again in another process")


def run_job() -> None:
    mailbox = Path(sys.argv[1])
    job = msgspec.json.decode(mailbox.read_bytes(), type=_Job)
    try:
        module = import_module(job.module)
    except ModuleNotFoundError:
        # pytest can load a test file under a name that is on no path.
        spec = spec_from_file_location(job.module, job.file)
        assert spec is not None and spec.loader is not None
        module = sys.modules[job.module] = module_from_spec(spec)
        spec.loader.exec_module(module)
    game = attrgetter(job.name)(module)
    mailbox.write_bytes(msgspec.json.encode([_replay(game, script, reloading=False)[0] for script in job.scripts]))


def _replay(game: type[AnyGame], script: Script, *, reloading: bool) -> tuple[list[Json], AnyGame | None]:
    sent: list[Json] = []
    try:
        board = script.start(game)
        sent.append(snapshots(board))
        for entry in script.entries:
            board = Board.load(game, board.save()) if reloading else board
            sent.append(perform(board, entry))
    except Exception as error:
        return [*sent, {"raised": repr(error)}], None
    return sent, board.game


def _compare(script: Script, sent: list[Json], check: str, how: str) -> None:
    for step, first, second in zip(["the start", *script.entries], script.sent, sent, strict=False):
        if first != second:
            found = f"it raised {second['raised']}" if "raised" in second else difference(first, second)
            raise ContractError(check, f"{how}, {step} came out differently: {found}.")
