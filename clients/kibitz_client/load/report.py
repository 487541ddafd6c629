"""The result of a run, as JSON. The summary and the HTML page are drawn from it alone."""

from collections import Counter
from dataclasses import asdict
from importlib.metadata import version

import msgspec

from kibitz_client.address import without_login
from kibitz_client.load.audience_checks import check_votes
from kibitz_client.load.histogram import Histogram
from kibitz_client.load.samples import REFUSED_AS, Key
from kibitz_client.load.scenario import Scenario
from kibitz_client.load.tally import Tally, by_name
from kibitz_client.load.verdict import has_played, notices, thresholds
from kibitz_protocol.views import Json

TIMES = {
    "time_to_match": "Time to a match",
    "connect": "Connect",
    "reconnect": "Reconnect",
    "move_to_ack": "Move to ack",
    "send_to_ack": "Send to ack",
    "move_to_viewer": "Move to viewer",
    "poll_to_viewer": "Poll's end to viewer",
    "tick_jitter": "Tick jitter",
}
FAULTS = {
    "moves_lost": "Acknowledged moves lost",
    "moves_twice": "Moves counted twice",
    "boards_differing": "Boards differing",
    "unchecked": "Could not be checked",
}
VOTE_FAULTS = {"votes_lost": "Votes lost", "votes_twice": "Votes counted twice"}
CHAT_FAULTS = {"lines_lost": "Lines lost", "chats_differing": "Chats differing"}
ROOM_FAULTS = (*FAULTS, *VOTE_FAULTS, *CHAT_FAULTS)
CHECKED = ("moves_checked", "boards_checked", "votes_checked", "chats_checked")
CHAT = ("lines_sent", "lines_refused", "lines_heard", "reactions_sent")
MATCH_FAULTS = {
    "tickets_lost": "Tickets lost",
    "tickets_twice": "Tickets matched twice",
    "ratings_wrong": "Ratings not changed once",
}
MATCHES = ("tickets", "matched", "played", "called_off", "lapsed")
MOVES = ("sent", "acked", "settled", "refused", "unanswered", "unsent", "idle")
CURVE = (0, 25, 50, 75, 90, 95, 98, 99, 99.5, 99.8, 99.9, 99.95, 99.99)
MOST_PROBLEMS = 100


def build_report(scenario: Scenario, tally: Tally, started: float, *, rooms_left: int, players_left: int) -> Json:
    schedule = tally.schedule
    played_s = max(0.0, schedule.ends_at - schedule.plays_at)
    for parts in tally.findings.values():
        parts.append(check_votes(parts))
    rooms = [_room(room, scenario, tally, started) for room in tally.group_of]
    problems = [f"room {room}: {text}" for room, parts in tally.findings.items() for p in parts for text in p.problems]
    diaries = tally.diaries.values()
    problems += [f"player {diary.player}: {text}" for diary in diaries for text in diary.findings.problems]
    of_people = sum((diary.findings.counts for diary in diaries), Counter[str]())
    report: Json = {
        "kibitz": version("kibitz"),
        "started": round(started, 3),
        "played_s": round(played_s, 3),
        "scenario": _without_logins(scenario),
        "checks": {
            **{name: sum(room[name] for room in rooms) for name in (*ROOM_FAULTS, *CHECKED)},
            **{name: of_people[name] for name in (*MATCH_FAULTS, "ratings_checked")},
            "tickets_checked": by_name(tally.counts)["tickets"],
            "problems": problems[:MOST_PROBLEMS],
        },
        "total": _figures(tally, None, rooms, played_s),
        "groups": {
            group.name: {
                **_figures(tally, index, [room for room in rooms if room["group"] == group.name], played_s),
                "timeline": _timeline(tally, index),
            }
            for index, group in enumerate(scenario.groups)
        },
        "workers": [{"cpu": round(effort.cpu, 2), "lag_ms": effort.lag.summary()} for effort in tally.efforts],
        "rooms": rooms,
    }
    report["checks"]["unchecked"] += of_people["unchecked"]
    report["total"]["clients"] = sum(group.clients for group in scenario.groups)
    for group in scenario.groups:
        report["groups"][group.name]["clients"] = group.clients
    report["thresholds"] = thresholds(scenario, report["groups"])
    report["notices"] = notices(report, rooms_left, players_left)
    played = all(map(has_played, report["groups"].values()))
    sound = not any(report["checks"][name] for name in (*ROOM_FAULTS, *MATCH_FAULTS))
    return {"passed": played and sound and all(limit["passed"] for limit in report["thresholds"]), **report}


def _without_logins(scenario: Scenario) -> Json:
    urls = [without_login(url) for url in scenario.url]
    return {**msgspec.to_builtins(scenario), "url": urls, "headers": sorted(scenario.headers)}


def _room(room: str, scenario: Scenario, tally: Tally, started: float) -> Json:
    parts = tally.findings[room]
    counts = sum((part.counts for part in parts), Counter[str]())
    gaps = sorted(gap for part in parts for gap in part.gaps)
    return {
        "id": room,
        "group": scenario.groups[tally.group_of[room]].name,
        **{name: counts[name] for name in (*ROOM_FAULTS, *CHECKED)},
        "longest_gap_ms": round(max(part.longest_gap_ms for part in parts), 1),
        "gaps": [
            {
                "at": round(started + gap.at - tally.schedule.began_at, 3),
                "ms": round(gap.ms, 1),
                "url": without_login(gap.url),
            }
            for gap in gaps
        ],
        "polls": [{"poll": number, **asdict(votes)} for number, votes in sorted(parts[-1].polls.items())],
    }


def _audience(tally: Tally, rooms: list[Json], played_s: float) -> Json:
    parts = [part for room in rooms for part in tally.findings[room["id"]]]
    polls = [poll for room in rooms for poll in room["polls"]]

    def most_a_second(name: str) -> float:
        return round(max((part.most.get(name, 0) for part in parts), default=0) / played_s, 1) if played_s else 0

    return {
        "votes": {
            "polls": sum(poll["counted"] is not None for poll in polls),
            **{
                name: sum(poll[name] or 0 for poll in polls)
                for name in ("sent", "counted", "stale", "refused", "unsure")
            },
            "voided": sum(poll["sent"] - poll["stale"] - poll["refused"] for poll in polls if poll["counted"] is None),
        },
        "chat": {name: sum(part.counts[name] for part in parts) for name in CHAT},
        "one_viewer_per_s": {name: most_a_second(name) for name in ("bytes", "chat_bytes", "analyses")},
    }


def _figures(tally: Tally, group: int | None, rooms: list[Json], played_s: float) -> Json:
    counts = by_name(tally.counts, group)
    times = {name: tally.histogram(name, group) for name in TIMES}
    return {
        "rooms": len(rooms),
        "connected": counts["clients_in"],
        "moves": {name: counts[name] for name in MOVES},
        "matches": {name: counts[name] for name in MATCHES},
        **_audience(tally, rooms, played_s),
        "moves_per_s": round((counts["acked"] + counts["settled"]) / played_s, 1) if played_s else 0,
        "longest_gap_ms": max((room["longest_gap_ms"] for room in rooms), default=0),
        "refusals": {name.removeprefix(REFUSED_AS): n for name, n in counts.items() if name.startswith(REFUSED_AS)},
        "errors": dict(by_name(tally.errors, group).most_common()),
        "times_ms": {name: histogram.summary() for name, histogram in times.items()},
        "curves_ms": {name: [[at, each.percentile(at)] for at in CURVE] for name, each in times.items() if each.count},
    }


def _timeline(tally: Tally, group: int) -> list[Json]:
    """Times are filed under the moment at which they began, and counts under the one at which they happened."""
    schedule, connected, points = tally.schedule, 0, []
    errors: Counter[int] = Counter()
    for key, count in tally.errors.items():
        errors[key.step] += count if key.group == group else 0
    for step in range(schedule.step(schedule.ends_at - 1e-6) + 1):
        connected += tally.counts[Key(group, "connected", step)]
        played = tally.counts[Key(group, "acked", step)] + tally.counts[Key(group, "settled", step)]
        point: Json = {"at_s": step * schedule.step_s, "connected": connected, "moves": played, "errors": errors[step]}
        for name in TIMES:
            times = tally.times.get(Key(group, name, step), Histogram())
            if times.count:
                summary = times.summary()
                point[name] = {key: summary[key] for key in ("count", "p50", "p99", "max")}
        points.append(point)
    return points
