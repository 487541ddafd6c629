"""Does a round's slow work before anything is stored, and checks that the round can start."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import msgspec
from msgspec import Raw

from kibitz_engines import BadOptions, Board, Mode, Prep, Randomness, Refusal
from kibitz_protocol.views import Json
from kibitz_server.context import Context
from kibitz_server.games.catalogue import Rules
from kibitz_server.rooms.commands import Plan

SLOW_WORK_SECONDS = 30
LONGEST_SEED = 256


@asynccontextmanager
async def slow_work(context: Context, address: str | None, key: bytes, mode: Mode, shared: bool) -> AsyncIterator[Prep]:
    """For a game's `prepare` or `look_up`."""
    try:
        async with asyncio.timeout(SLOW_WORK_SECONDS):
            yield Prep(Randomness(key), mode, shared or mode == "race", context.pacer.pause_for(address))
    except TimeoutError:
        raise Refusal("unavailable", "The game took too long. Try again soon.") from None


async def make_plan(
    context: Context,
    rules: Rules,
    given: Json,
    mode: Mode,
    address: str | None,
    *,
    boards: int = 1,
    shared: bool = False,
    key: bytes | None = None,
) -> Plan:
    game = rules.game
    with context.game_code(game.name):
        options = rules.options(given)
        cells = game.cell_count(options)
        _check_cells(cells * boards, context.settings.max_cells)
        if (seed := getattr(options, "seed", None)) is not None:
            if len(str(seed)) > LONGEST_SEED:
                raise BadOptions(f"`seed` may have at most {LONGEST_SEED} characters.")
            key = Randomness.from_seed(str(seed)).key
        key = key or context.ids.secret()
        async with slow_work(context, address, key, mode, shared) as prep:
            prepared = Raw(msgspec.json.encode(await game.prepare(options, prep)))
        if mode != "versus":  # A versus game may need seats that have not joined yet.
            trial = Board.start(game, rules.stored_options(prepared), Randomness(key), mode=mode, shared=shared)
            Board.load(game, trial.save())
        reusable = {name: value for name, value in given.items() if name not in game.secret_options}
        fixed = any(given.get(name) is not None for name in game.secret_options)
        category = None if fixed or mode != "solo" else game.category(rules.stored_options(prepared))
    return Plan(rules=game.version, key=key, prepared=prepared, reusable=reusable, cells=cells, category=category)


def checked_mode(rules: Rules, mode: str) -> Mode:
    for known in rules.game.modes:
        if known == mode:
            return known
    raise BadOptions(f"`mode` must be one of {', '.join(rules.game.modes)} for {rules.game.name}.")


def _check_cells(cells: int, most: int) -> None:
    if cells > most:
        raise Refusal("too_large", f"A room's boards may have {most} cells in all, and these have {cells} (max_cells).")
