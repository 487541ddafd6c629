"""A report's figures as rows of text, which the summary and the page share."""

from kibitz_client.load.report import CHAT_FAULTS, FAULTS, MATCH_FAULTS, TIMES, VOTE_FAULTS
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
    polls, moves = figures["votes"]["polls"], figures["moves_per_s"]
    play = [f"{moves:,g} moves a second"] * bool(moves or not polls) + [count_of(polls, "poll")] * bool(polls)
    return ", ".join([count_of(figures["rooms"], "room"), clients, *play])


def facts(figures: Json) -> list[tuple[str, str]]:
    votes = _counted({name: count for name, count in figures["votes"].items() if name != "polls"})
    rows = [
        ("Matches", _counted(figures["matches"])),
        ("Moves", _counted(figures["moves"]) or ("" if votes else "none")),
        ("Votes", votes),
        ("Chat", _counted(figures["chat"])),
        ("To one viewer, a second", _counted(figures["one_viewer_per_s"])),
        ("Errors", ", ".join(f"{code} × {count:,}" for code, count in figures["errors"].items()) or "none"),
        ("Longest gap in play", "" if votes else f"{ms(figures['longest_gap_ms'])} ms"),
    ]
    return [(label, text) for label, text in rows if text]


def _counted(counts: dict[str, float]) -> str:
    return ", ".join(f"{count:,.10g} {name.replace('_', ' ')}" for name, count in counts.items() if count)


def verdicts(report: Json) -> list[tuple[bool, str, str]]:
    """Whether each check and threshold passed, its name, and what was found."""
    checks = report["checks"]
    moves, boards = f" of {checks['moves_checked']:,}", f" of {checks['boards_checked']:,}"
    out_of = {"moves_lost": moves, "moves_twice": moves, "boards_differing": boards, "unchecked": ""}
    rows = [(not checks[name], label, f"{checks[name]:,}{out_of[name]}") for name, label in FAULTS.items()]
    checked_by = {"lines_lost": report["total"]["chat"]["lines_sent"], "chats_differing": checks["chats_checked"]}
    for key, faults in (("voters", VOTE_FAULTS), ("talkers", CHAT_FAULTS)):
        if any(group[key] for group in report["scenario"]["groups"]):
            for name, label in faults.items():
                checked = checked_by.get(name, checks["votes_checked"])
                rows.append((not checks[name], label, f"{checks[name]:,} of {checked:,}"))
    if any(group["matches"] for group in report["scenario"]["groups"]):
        for name, label in MATCH_FAULTS.items():
            checked = checks["ratings_checked" if name == "ratings_wrong" else "tickets_checked"]
            rows.append((not checks[name], label, f"{checks[name]:,} of {checked:,}"))
    for limit in report["thresholds"]:
        unit = "" if limit["key"] == "max_errors" else " ms"
        found = "nothing measured" if limit["value"] is None else f"{limit['value']:,g}{unit}"
        rows.append((limit["passed"], f"--{limit['key'].replace('_', '-')} {limit['limit']:,g}{unit}", found))
    return rows
