"""Thresholds, and the notices that say when a run's figures should not be taken at face value."""

from collections.abc import Callable, Iterator

from kibitz_client.load.scenario import Scenario
from kibitz_protocol import Close
from kibitz_protocol.views import Json

BUSY_CPU = 0.9
NOTICEABLE_LAG_MS = 10
RATE_LIMITS = ("rate_limited", f"close_{Close.RATE_LIMITED.value}", "http_429")
NOT_THE_SCRIPTS_FAULT = (
    *("stale_round", "stale_move", "not_started", "game_over"),  # Another player or the clock came first.
    *("rate_limited", "unavailable"),
)
NOTICEABLE_REFUSALS = 0.01

_MEASURES: dict[str, Callable[[Json], float | None]] = {
    "max_p99": lambda group: group["times_ms"]["move_to_ack"]["p99"],
    "max_viewer_p99": lambda group: group["times_ms"]["move_to_viewer"]["p99"],
    "max_connect_p99": lambda group: group["times_ms"]["connect"]["p99"],
    "max_match_p99": lambda group: group["times_ms"]["time_to_match"]["p99"],
    "max_poll_p99": lambda group: group["times_ms"]["poll_to_viewer"]["p99"],
    "max_gap": lambda group: group["longest_gap_ms"],
    "max_errors": lambda group: sum(group["errors"].values()),
}


def thresholds(scenario: Scenario, groups: dict[str, Json]) -> list[Json]:
    """A time is judged by its worst group, and errors by their sum. A threshold with nothing measured fails."""
    results = []
    for key, measure in _MEASURES.items():
        if (limit := getattr(scenario, key)) is not None:
            values = [value for group in groups.values() if (value := measure(group)) is not None]
            value = sum(values) if key == "max_errors" else max(values, default=None)
            results.append({"key": key, "limit": limit, "value": value, "passed": value is not None and value <= limit})
    return results


def has_played(group: Json) -> bool:
    return bool(group["moves"]["acked"] or group["votes"]["counted"])


def notices(report: Json, rooms_left: int, players_left: int) -> list[Json]:
    return [{"code": code, "text": text} for code, text in _notices(report, rooms_left, players_left)]


def _notices(report: Json, rooms_left: int, players_left: int) -> Iterator[tuple[str, str]]:
    total = report["total"]
    cpu = max(worker["cpu"] for worker in report["workers"])
    lag = max(worker["lag_ms"]["p99"] or 0 for worker in report["workers"])
    slowest = max(total["times_ms"][name]["p99"] or 0 for name in ("send_to_ack", "move_to_viewer", "poll_to_viewer"))
    if cpu > BUSY_CPU or lag > max(NOTICEABLE_LAG_MS, slowest / 4):
        yield (
            "tester_busy",
            f"The tester was a bottleneck: a worker used {cpu:.0%} of a core, and its timers ran {lag:.0f} ms late at "
            "p99. The times include that. Raise `processes`, or give the tester cores of its own.",
        )
    if limited := sum(total["errors"].get(code, 0) for code in RATE_LIMITS):
        yield (
            "rate_limited",
            f"The server rate-limited this run {limited:,} times. To measure it, start it with --no-rate-limits.",
        )
    if unsent := total["moves"]["unsent"]:
        yield "behind", f"Play fell behind: {unsent:,} moves were due and never sent. Each is timed up to the end."
    for name, group in report["groups"].items():
        votes = group["votes"]
        if votes["sent"] - votes["counted"] > NOTICEABLE_REFUSALS * votes["sent"]:
            yield (
                "votes_unused",
                f"Only {votes['counted']:,} of the {votes['sent']:,} votes of {name} were counted: {votes['stale']:,} "
                f"were stale, {votes['refused']:,} refused, and {votes['voided']:,} in polls with no outcome.",
            )
        if not has_played(group):
            yield "no_moves", f"No move or vote of {name} was taken, so the run fails. Its game may need a `script`."
        refused = {code: count for code, count in group["refusals"].items() if code not in NOT_THE_SCRIPTS_FAULT}
        if (count := sum(refused.values())) > NOTICEABLE_REFUSALS * group["moves"]["sent"]:
            yield (
                "script_refused",
                f"The game refused {count:,} of the {group['moves']['sent']:,} moves of {name}, most often as "
                f"{max(refused, key=refused.__getitem__)}. The times may not be those of real play. "
                "Check its `options`, or give it a `script` that suits this server.",
            )
    if report["played_s"] < report["scenario"]["duration"] - 0.01:
        yield "stopped_early", f"Play was stopped after {report['played_s']:.1f} s."
    if rooms_left:
        yield "rooms_left", f"{rooms_left:,} rooms could not be deleted, and stay until they expire."
    if players_left:
        yield "players_left", f"{players_left:,} players could not be deleted, and stay until they expire."
