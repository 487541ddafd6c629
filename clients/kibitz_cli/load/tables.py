"""A report's figures as rows of text, which the summary and the page share."""

from kibitz_client.load.report import FAULTS, MATCH_FAULTS, TIMES
from kibitz_protocol.views import Json

TIME_COLUMNS = ("ms", "count", "p50", "p90", "p99", "p99.9", "max")


def ms(value: float | None) -> str:
    return "–" if value is None else f"{value:,.0f}" if value >= 100 else f"{value:.1f}"


def count_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def time_rows(figures: Json) -> list[list[str]]:
    return [
        [label, f"{times['count']:,}", *(ms(times[key]) for key in ("p50", "p90", "p99", "p999", "max"))]
        for name, label in TIMES.items()
        if (times := figures["times_ms"][name])["count"]
    ]


def headline(figures: Json) -> str:
    clients = f"{figures['connected']:,} of {count_of(figures['clients'], 'client')} connected"
    return f"{count_of(figures['rooms'], 'room')}, {clients}, {figures['moves_per_s']:,g} moves a second"


def facts(figures: Json) -> list[tuple[str, str]]:
    matches = ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in figures["matches"].items() if count)
    return [
        *([("Matches", matches)] if matches else []),
        ("Moves", ", ".join(f"{count:,} {name}" for name, count in figures["moves"].items() if count) or "none"),
        ("Errors", ", ".join(f"{code} × {count:,}" for code, count in figures["errors"].items()) or "none"),
        ("Longest gap in play", f"{ms(figures['longest_gap_ms'])} ms"),
    ]


def verdicts(report: Json) -> list[tuple[bool, str, str]]:
    """Whether each check and threshold passed, its name, and what was found."""
    checks = report["checks"]
    moves, boards = f" of {checks['moves_checked']:,}", f" of {checks['boards_checked']:,}"
    out_of = {"moves_lost": moves, "moves_twice": moves, "boards_differing": boards, "unchecked": ""}
    rows = [(not checks[name], label, f"{checks[name]:,}{out_of[name]}") for name, label in FAULTS.items()]
    if any(group["matches"] for group in report["scenario"]["groups"]):
        for name, label in MATCH_FAULTS.items():
            checked = checks["ratings_checked" if name == "ratings_wrong" else "tickets_checked"]
            rows.append((not checks[name], label, f"{checks[name]:,} of {checked:,}"))
    for limit in report["thresholds"]:
        unit = "" if limit["key"] == "max_errors" else " ms"
        found = "nothing measured" if limit["value"] is None else f"{limit['value']:,g}{unit}"
        rows.append((limit["passed"], f"--{limit['key'].replace('_', '-')} {limit['limit']:,g}{unit}", found))
    return rows
