"""One call that checks a game against the contract."""

import asyncio
from collections.abc import Mapping
from random import Random
from typing import Any

import msgspec

from kibitz_engines import Mode, Options, Prep, Randomness
from kibitz_engines.game import AnyGame, declared_types
from kibitz_testing.choosing import Choose
from kibitz_testing.declaration import check_declaration
from kibitz_testing.failures import ContractError, blaming, difference
from kibitz_testing.passing import first_seats
from kibitz_testing.playing import Report, Round
from kibitz_testing.replaying import check_in_another_process, check_replays
from kibitz_testing.script import Script

_START_MS = 1_800_000_000_000
_STEPS_SHOWN = 8


def check_game(
    game: type[AnyGame],
    *options: Mapping[str, Any] | Options,
    choose: Choose | None = None,
    rounds: int = 10,
    steps: int = 200,
    seed: int = 0,
) -> Report:
    """Plays seeded random rounds, and raises a `ContractError` that says what to fix. Call it from a plain test.

    It plays `rounds` rounds of at most `steps` steps in each of the game's modes, with each set of `options`.
    Moves come from `choose`, or else from the field `actions`, or else are made up from the action types.
    """
    __tracebackhide__ = True
    if rounds < 1 or steps < 1:
        raise ValueError("`rounds` and `steps` must be at least 1")
    check_declaration(game)
    report, scripts = Report(), []

    async def play(mode: Mode, given: Mapping[str, Any] | Options) -> None:
        moves_before, report.last_refusal = report.moves, ""
        for number in range(rounds):
            random = Random(f"{seed} {mode} {number}")
            shared = mode == "race" or (mode == "solo" and number % 2 == 1)
            seats, company = first_seats(game, mode, number)
            script = Script(random.randbytes(32), mode, shared, seats, _START_MS, company)
            try:
                prepared = await _prepare(game, given, script)
                played = Round(game, script, random, report)
                await played.play(
                    steps, choose, dawdle=number % 3 == 1, restless=number % 3 == 2, with_bots=number % 4 == 3
                )
                _check_cell_count(game, prepared, len(played.board.view()["cells"]))
                check_replays(game, script, played.board.game)
            except ContractError as error:
                error.add_note(_story(script, given, number))
                raise
            scripts.append(script)
        if report.moves == moves_before:
            last = f" The last to be refused was {report.last_refusal}" if report.last_refusal else ""
            raise ContractError("no_move", f"No move was ever accepted in {mode} mode with options {given}.{last}")

    try:
        for given in options or ({},):
            for mode in game.modes:
                asyncio.run(play(mode, given))
        check_in_another_process(game, scripts)
    except ContractError as error:
        # The frames of the checks are noise to an author. Those of the game are in the cause.
        raise error.with_traceback(None) from error.__cause__
    return report


async def _prepare(game: type[AnyGame], given: Mapping[str, Any] | Options, script: Script) -> Options:
    options_type = declared_types(game)[0]
    with blaming("options", "Preparing the options"):
        options = msgspec.json.decode(msgspec.json.encode(given), type=options_type)
        game.category(options)
        if (seed := getattr(options, "seed", None)) is not None:
            script.key = Randomness.from_seed(str(seed)).key
        prepared: Options = await game.prepare(options, Prep(Randomness(script.key), script.mode, script.shared))
        script.options = msgspec.json.encode(prepared)
        stored = msgspec.json.decode(script.options, type=options_type)
    if stored != prepared:
        raise ContractError("options", f"What `prepare` returns changes when stored: {difference(prepared, stored)}.")
    return prepared


def _check_cell_count(game: type[AnyGame], options: Options, shown: int) -> None:
    if 0 < game.cell_count(options) < shown:
        raise ContractError("declaration", f"`cell_count` is {game.cell_count(options)}, but a view has {shown} cells.")


def _story(script: Script, options: object, number: int) -> str:
    steps = ["the start", *map(str, script.entries)]
    latest = "".join(f"\n  {place}. {step}" for place, step in list(enumerate(steps))[-_STEPS_SHOWN:])
    return f"Found in round {number + 1} of {script.mode} mode, with options {options}, after:{latest}"
