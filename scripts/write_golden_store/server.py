"""The `kibitz` command with a few numbers changed. What it stores has the usual shape, but lasts and is small."""

import os
import sys
from datetime import date

from kibitz_cli.main import main
from kibitz_server.players import links, pools
from kibitz_server.records import seat_codes
from kibitz_server.records.days import end_of
from kibitz_server.replicas import replica
from kibitz_server.services import puzzles

CENTURY_MS = 100 * 365 * 86_400_000


def _end_of_day(day: date, time_zone: str) -> int:
    return end_of(day, time_zone) + CENTURY_MS


def _change(module: object, name: str, value: object) -> None:
    assert hasattr(module, name), f"{module} no longer has {name}"
    setattr(module, name, value)


if __name__ == "__main__":
    _change(links, "LASTS_MS", CENTURY_MS)
    _change(seat_codes, "LASTS_MS", CENTURY_MS)
    _change(pools, "LAPSE_MS", CENTURY_MS)
    _change(puzzles, "end_of", _end_of_day)
    _change(replica, "CHECKPOINT_EVERY", int(os.environ["CHECKPOINT_EVERY"]))
    sys.exit(main())
