"""Does a round's slow work before anything is stored, and checks that the round can start."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import msgspec
from msgspec import Raw

from kibitz_engines import BadOptions, Board, Options, Prep, Randomness, Refusal
from kibitz_engines.diffing import detached
from kibitz_engines.game import seat_limits
from kibitz_protocol.views import Json
from kibitz_server.context import Context
from kibitz_server.games.rules import SLOW_WORK_SECONDS, Rules
from kibitz_server.rooms.commands import Plan
from kibitz_server.rooms.modes import MODES, ModeRules
from kibitz_server.rooms.room import Room
from kibitz_server.rooms.standings import SCORING

LONGEST_SEED = 256


def checked_mode(rules: Rules, mode: str) -> ModeRules:
    if mode == "crowd" and rules.has_crowd:
        return MODES["crowd"]
    for known in rules.game.modes:
        if known == mode:
            return MODES[known]
    raise BadOptions(
        f"`mode` must be one of {', '.join([*rules.game.modes, *['crowd'] * rules.has_crowd])} for {rules.game.name}."
    )


def _readable_options(rules: Rules, plan: Plan) -> Options | None:
    try:
        return rules.stored_options(plan.prepared) if plan.version == rules.game.version else None
    except msgspec.ValidationError:
        return None  # The game's options have changed since, which must not stop a restart.


class Planner:
    """An `address` pays for the slow work. It is None where the server asks for it."""

    def __init__(self, context: Context) -> None:
        self._ids, self._pacer, self._faults = context.ids, context.pacer, context.faults
        self._games, self._most_cells = context.games, context.settings.max_cells
        self._limits = context.limits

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
        follows: Plan | None = None,
    ) -> Plan:
        """`follows` is the last round's plan, if this one repeats its options."""
        game = rules.game
        for name in rules.crowd.refuses_options if mode.takes_votes else ():
            if given.get(name) not in (None, False):
                raise BadOptions(f"A crowd cannot play {game.name} with `{name}`.")
        with self._faults.as_refusal(game.name):
            options = rules.options(given)
            cells = rules.call(game.cell_count, options)
            self._check_cells(cells * seats if mode.board_each else cells)
            if allowance := self._limits.of(address):
                allowance.check_long_steps(cells)
                allowance.spend_on_boards(cells)
                allowance.storage.spend(len(msgspec.json.encode(given)))
            if (seed := getattr(options, "seed", None)) is not None:
                if len(str(seed)) > LONGEST_SEED:
                    raise BadOptions(f"`seed` may have at most {LONGEST_SEED} characters.")
                entropy = Randomness.from_seed(str(seed)).key
            entropy = entropy or self._ids.secret()
            async with self.slow_work(address, entropy, mode, shared) as prep:
                prep.previous = None if follows is None else _readable_options(rules, follows)
                prepared = Raw(msgspec.json.encode(await rules.call_async(game.prepare, options, prep)))
            if allowance:
                allowance.storage.charge(len(prepared))
            stored = rules.stored_options(prepared)
            if not mode.needs_seats:
                with self._limits.step_on(cells, address):
                    trial = rules.call(
                        Board.start, game, stored, Randomness(entropy), mode=mode.game_mode, shared=shared
                    )
                    rules.call(Board.load, game, trial.save())
            reusable = {name: value for name, value in given.items() if name not in game.secret_options}
            secret_is_chosen = any(given.get(name) is not None for name in game.secret_options)
            category = rules.call(game.category, stored) if mode.ranked and not secret_is_chosen else None
            scoring = SCORING if mode.board_each or (mode.needs_seats and rules.ranks_seats) else 1
            seating = None if mode.takes_votes else rules.seating_in(mode.game_mode)
            room_format = 2 if scoring > 1 or seating or rules.call(game._needs_format_2, stored) else 1
        return Plan(
            version=game.version,
            entropy=entropy,
            prepared=prepared,
            reusable=reusable,
            cells=cells,
            category=category,
            seats=self._seat_limits(rules, mode, cells),
            scoring=scoring,
            seating=seating,
            room_format=room_format,
        )

    async def plan_next(self, room: Room, given: Json | None, address: str | None, *, dealt: bool = False) -> Plan:
        """Without options, it repeats the last round's. With `dealt`, the address pays for the boards too."""
        rules, last = self._games.named(room.profile.game), room.round.plan
        options, follows = (last.reusable, last) if given is None else (given, None)
        plan = await self.plan(rules, options, room.mode, address, seats=len(room.seats.by_id), follows=follows)
        if dealt and room.mode.board_each and (allowance := self._limits.of(address)):
            allowance.spend_on_boards(plan.cells * len(room.seats.by_id))
        return plan

    def shows_menu(self, rules: Rules, plan: Plan, mode: ModeRules) -> bool:
        """Whether any view of a round with this plan has `actions` as play starts."""
        with self._faults.as_refusal(rules.game.name):
            options = rules.stored_options(plan.prepared)
            trial = rules.call(Board.start, rules.game, options, Randomness(plan.entropy), mode=mode.game_mode)
        hands = [hand["fields"] for seat in trial.seats if (hand := trial.private_view(seat))]
        return any("actions" in fields for fields in (trial.fields, *hands))

    async def preview(self, game: str, given: Json, address: str | None) -> Json:
        """What the game makes of these options. Nothing is stored."""
        rules = self._games.named(game)
        with self._faults.as_refusal(game):
            options = rules.options(given)
            async with self.slow_work(address, self._ids.secret(), MODES[rules.game.modes[0]], False) as prep:
                preview: Json = detached(dict(await rules.call_async(rules.game.preview_options, options, prep)))
        return preview

    @asynccontextmanager
    async def slow_work(
        self, address: str | None, entropy: bytes, mode: ModeRules, shared: bool
    ) -> AsyncIterator[Prep]:
        """For a game's `prepare` or `look_up`."""
        try:
            async with asyncio.timeout(SLOW_WORK_SECONDS):
                yield Prep(
                    Randomness(entropy), mode.game_mode, shared or mode.board_each, self._pacer.pause_for(address)
                )
        except TimeoutError:
            raise Refusal("unavailable", "The game took too long. Try again soon.") from None

    def _seat_limits(self, rules: Rules, mode: ModeRules, cells: int) -> tuple[int, int | None] | None:
        if mode.board_each:
            return (1, self._most_cells // cells) if cells else None
        limits = seat_limits(rules.game)
        return None if limits == (1, None) else limits

    def _check_cells(self, cells: int) -> None:
        if cells > (most := self._most_cells):
            raise Refusal(
                "too_large", f"A room's boards may have {most} cells in all, and these have {cells} (max_cells)."
            )
