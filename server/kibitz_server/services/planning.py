"""Does a round's slow work before anything is stored, and checks that the round can start."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import msgspec
from msgspec import Raw

from kibitz_engines import BadOptions, Board, Prep, Randomness, Refusal
from kibitz_protocol.views import Json
from kibitz_server.context import Context
from kibitz_server.games.rules import Rules
from kibitz_server.rooms.commands import Plan
from kibitz_server.rooms.modes import MODES, ModeRules

SLOW_WORK_SECONDS = 30
LONGEST_SEED = 256


def checked_mode(rules: Rules, mode: str) -> ModeRules:
    for known in rules.game.modes:
        if known == mode:
            return MODES[known]
    raise BadOptions(f"`mode` must be one of {', '.join(rules.game.modes)} for {rules.game.name}.")


class Planner:
    """An `address` pays for the slow work. It is None where the server asks for it."""

    def __init__(self, context: Context) -> None:
        self._ids, self._pacer, self._faults = context.ids, context.pacer, context.faults
        self._most_cells = context.settings.max_cells

    async def plan(
        self,
        rules: Rules,
        given: Json,
        mode: ModeRules,
        address: str | None,
        *,
        seats: int = 1,
        shared: bool = False,
        entropy: bytes | None = None,
    ) -> Plan:
        game = rules.game
        with self._faults.as_refusal(game.name):
            options = rules.options(given)
            cells = game.cell_count(options)
            self._check_cells(cells * seats if mode.board_each else cells)
            if (seed := getattr(options, "seed", None)) is not None:
                if len(str(seed)) > LONGEST_SEED:
                    raise BadOptions(f"`seed` may have at most {LONGEST_SEED} characters.")
                entropy = Randomness.from_seed(str(seed)).key
            entropy = entropy or self._ids.secret()
            async with self.slow_work(address, entropy, mode, shared) as prep:
                prepared = Raw(msgspec.json.encode(await game.prepare(options, prep)))
            if not mode.needs_seats:
                randomness = Randomness(entropy)
                trial = Board.start(game, rules.stored_options(prepared), randomness, mode=mode.name, shared=shared)
                Board.load(game, trial.save())
            reusable = {name: value for name, value in given.items() if name not in game.secret_options}
            secret_is_chosen = any(given.get(name) is not None for name in game.secret_options)
            category = game.category(rules.stored_options(prepared)) if mode.ranked and not secret_is_chosen else None
        return Plan(
            version=game.version, entropy=entropy, prepared=prepared, reusable=reusable, cells=cells, category=category
        )

    @asynccontextmanager
    async def slow_work(
        self, address: str | None, entropy: bytes, mode: ModeRules, shared: bool
    ) -> AsyncIterator[Prep]:
        """For a game's `prepare` or `look_up`."""
        try:
            async with asyncio.timeout(SLOW_WORK_SECONDS):
                yield Prep(Randomness(entropy), mode.name, shared or mode.board_each, self._pacer.pause_for(address))
        except TimeoutError:
            raise Refusal("unavailable", "The game took too long. Try again soon.") from None

    def _check_cells(self, cells: int) -> None:
        if cells > (most := self._most_cells):
            raise Refusal(
                "too_large", f"A room's boards may have {most} cells in all, and these have {cells} (max_cells)."
            )
