"""Makes a scenario from a TOML file and flags, and names the key of any mistake."""

import json
import re
import tomllib
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from kibitz_client.address import DEFAULT_URL, base_url
from kibitz_client.load.errors import LoadError
from kibitz_client.load.scenario import Group, Scenario
from kibitz_protocol.messages import LONGEST_LINE
from kibitz_protocol.views import Json

T = TypeVar("T")

GROUP_KEYS = Group.__struct_fields__
RUN_KEYS = tuple(key for key in Scenario.__struct_fields__ if key != "groups")

_MS_IN = {"ms": 1, "s": 1_000, "m": 60_000, "min": 60_000, "h": 3_600_000}
_UNIT_OF = {
    **dict.fromkeys(("ramp", "duration", "timeout", "settle", "join_at", "join_over"), "s"),
    **dict.fromkeys(("max_p99", "max_viewer_p99", "max_connect_p99", "max_match_p99", "max_gap", "tick_ms"), "ms"),
    **dict.fromkeys(("max_poll_p99", "vote_ms"), "ms"),
}
_FIXED_IN_MATCHES = {
    **dict.fromkeys(("spectators", "voters", "talkers", "join_over"), 0),
    "join_at": None,
    "tick_ms": Group().tick_ms,
    "analysis": False,
}


def read_scenario(path: Path | None, flags: Mapping[str, Any], default_url: str = DEFAULT_URL) -> Scenario:
    """Flags win over the file. A group's key at the top of the file is the default for all groups."""
    top = _read_file(path) if path else {}
    if path and not top:
        raise LoadError(f"{path} has no keys")
    _check_keys(top, (*RUN_KEYS, *GROUP_KEYS, "group"), "")
    tables = top.get("group", [{}])
    tables = [tables] if isinstance(tables, dict) else tables
    if not (isinstance(tables, list) and tables and all(isinstance(table, dict) for table in tables)):
        raise LoadError("`group` must be one or more [[group]] tables")

    run = _only({"url": default_url, **top, **flags}, RUN_KEYS)
    if isinstance(run["url"], str):
        run["url"] = run["url"].split(",")
    scenario = _convert(run, Scenario, "")
    try:
        scenario.url = [base_url(url) for url in scenario.url]
    except ValueError as error:
        raise LoadError(f"`url`: {error}") from None

    for number, table in enumerate(tables, 1):
        where = f"[[group]] {number}: " if "group" in top else ""
        _check_keys(table, GROUP_KEYS, where)
        keys = _only({**top, **table, **flags}, GROUP_KEYS)
        for group in _groups(keys, where):
            if path and group.script and "script" not in flags and ".py" in group.script:
                group.script = str(path.parent / group.script)
            if group.matches:
                _fit_to_matches(group, keys if len(tables) == 1 else table, where)
            _fit_to_audience(group, keys, where)
            _check_group(group, scenario, where)
            scenario.groups.append(group)
    _name_apart(scenario.groups)
    return scenario


def _read_file(path: Path) -> Json:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise LoadError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise LoadError(f"{path} is not UTF-8, which TOML must be. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise LoadError(f"{path} is not valid TOML: {error}") from None


def _only(values: Mapping[str, Any], keys: Iterable[str]) -> Json:
    return {key: values[key] for key in keys if key in values}


def _check_keys(table: Json, known: tuple[str, ...], where: str) -> None:
    for key in table:
        if key in known:
            continue
        if key in RUN_KEYS:
            raise LoadError(f"{where}`{key}` is for the whole run, so it goes above the first [[group]]")
        close = get_close_matches(key.lower(), known, n=1)
        hint = f"Did you mean `{close[0]}`?" if close else f"The keys are {', '.join(known)}."
        raise LoadError(f"{where}unknown key `{key}`. {hint}")


def _groups(keys: Json, where: str) -> list[Group]:
    """Several games share a group's rooms, and each is reported by itself."""
    games = keys.pop("game", Group().game)
    games = games.split(",") if isinstance(games, str) else games
    if not (isinstance(games, list) and games and all(isinstance(game, str) and game.strip() for game in games)):
        raise LoadError(f"{where}`game` must be a game's name, or a list of names")
    if isinstance(keys.get("mode"), str):
        keys["mode"] = keys["mode"].strip().lower()
    whole = _convert(keys, Group, where)
    if whole.rooms < len(games):
        raise LoadError(f"{where}`rooms` must be at least {len(games)}, one for each game")
    groups = []
    for index, game in enumerate(game.strip().lower() for game in games):
        name = f"{whole.name} {game}".strip() if len(games) > 1 or not whole.name else whole.name
        name += " matches" if whole.matches and not whole.name else ""
        rooms = len(range(index, whole.rooms, len(games)))
        groups.append(msgspec.structs.replace(whole, name=name, game=game, rooms=rooms))
    return groups


def _fit_to_matches(group: Group, own_keys: Json, where: str) -> None:
    """A key that is there for the other groups is passed over."""
    for key, value in _FIXED_IN_MATCHES.items():
        if key in own_keys and getattr(group, key) != value:
            raise LoadError(f"{where}`{key}` cannot be set with `matches`")
        setattr(group, key, value)
    if group.mode in ("solo", "coop", "crowd"):
        raise LoadError(f"{where}`mode` must be race or versus with `matches`")


def _fit_to_audience(group: Group, keys: Json, where: str) -> None:
    if "spectators" not in keys:
        group.spectators = max(group.spectators, group.speakers)
    if group.spectators < group.speakers:
        raise LoadError(f"{where}`spectators` must be at least `voters` plus `talkers`, {group.speakers}")
    if group.mode == "crowd" and not group.voters:
        raise LoadError(f"{where}the mode crowd needs `voters`")
    if group.voters:
        if group.mode not in (None, "crowd") or group.players > 1:
            raise LoadError(f"{where}`voters` play in the mode crowd, with no other `mode` and no `players`")
        group.mode, group.players = "crowd", 0  # A move of the host's would void the poll.


def _check_group(group: Group, scenario: Scenario, where: str) -> None:
    try:
        json.dumps(group.options, allow_nan=False)
    except (TypeError, ValueError):
        raise LoadError(f"{where}`options` cannot hold a date, nan or inf. Put it in quotes to make it text.") from None
    if group.mode == "solo" and group.players > 1:
        raise LoadError(f"{where}`players` must be 1 in the mode solo")
    if group.join_at is None and group.join_over:
        raise LoadError(f"{where}`join_over` needs `join_at`")
    if group.join_at is not None and group.join_at + group.join_over >= scenario.duration:
        raise LoadError(f"{where}`join_at` plus `join_over` must be less than `duration`, {scenario.duration:g} s")


def _name_apart(groups: list[Group]) -> None:
    taken: set[str] = set()
    for number, group in enumerate(groups, 1):
        while group.name in taken:
            group.name += f" {number}"
        taken.add(group.name)


def _convert(keys: Json, into: type[T], where: str) -> T:
    plain = {key: _without_unit(key, value, where) for key, value in keys.items()}
    try:
        return msgspec.convert(plain, into, strict=False)  # Flags are text.
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$.")
        problem = problem.replace("`float`", "a number").replace("`int`", "a whole number").replace(" | null", "")
        key = place.rstrip("`")
        if key.startswith("headers"):
            problem = "Expected a table of names and values in plain ASCII"
        elif key == "mode":
            problem = "Expected solo, coop, versus, race or crowd"
        elif key == "line":
            problem = f"Expected some text, of at most {LONGEST_LINE} characters"
        elif key in plain:
            problem = f"{problem.partition(', got')[0]}, not {keys[key]!r}"
        raise LoadError(f"{where}`{key}`: {problem}") from None


def _without_unit(key: str, value: Any, where: str) -> Any:
    if key not in _UNIT_OF or not isinstance(value, str):
        return value
    time = re.fullmatch(r"(\d+\.?\d*|\.\d+) *(ms|s|min|m|h)?", value.strip().lower())
    if not time:
        raise LoadError(f"{where}`{key}`: Expected a time such as 500ms, 30s or 2m, not {value!r}")
    return float(time[1]) * _MS_IN[time[2] or _UNIT_OF[key]] / _MS_IN[_UNIT_OF[key]]
