import asyncio
import json
import signal

import pytest

from kibitz_client.load.match_checks import judge_matches
from kibitz_client.load.people import MadePerson
from kibitz_client.load.report import MATCH_FAULTS
from kibitz_client.load.samples import Diary, Visit
from kibitz_client.load.scenario import Group, Scenario
from support.command import ended, kibitz, started
from support.faulty_matches import FAULTS, faulty_matches
from support.waiting import until
from support.wire import request


async def test_people_play_rated_matches_across_servers_and_workers_and_are_then_deleted(seated_pair, tmp_path):
    url = seated_pair[0].url
    flags = ("--matches", "--game=wordle", "--rooms=2", "--rate=40", "--ramp=0", "--duration=1h", "--processes=2")

    async def ladder():
        return (await request(url, "GET", "/api/ratings/wordle")).json()["rows"]

    async def rated():
        return [row for row in await ladder() if row["name"].startswith("Load ")]

    more = ("--url", f"{url},{seated_pair[1].url}", "--churn=30", "--max-match-p99=1m", "--json=r.json")
    async with started(url, "load", *flags, *more, cwd=tmp_path) as child:
        await until(rated, 60)
        child.send_signal(signal.SIGINT)
        run = await ended(child)
    report = json.loads((tmp_path / "r.json").read_text())
    assert run.status == 0, run.out
    checks, group = report["checks"], report["groups"]["wordle matches"]
    assert checks["ratings_checked"] >= 2 and checks["moves_checked"] and checks["boards_checked"]
    assert group["connected"] == group["clients"] == 4
    assert group["times_ms"]["time_to_match"]["count"] == group["matches"]["matched"] >= 4
    assert "Time to a match" in run.out and "ok  Tickets lost" in run.out
    assert not await rated()


async def test_terms_that_the_server_refuses_end_the_run_with_its_reason(one_server):
    run = await kibitz(one_server.url, "load", "--matches", "--game=wordle", "--rooms=1", "-o", "answer=slate")
    assert run.status == 1 and "would fix the secret" in run.err


@pytest.fixture(scope="module")
def faulty_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faulty_matches")
    flags = ("--matches", "--game=wordle", f"--rooms={len(FAULTS) // 2}", "--ramp=0", "--duration=1h", "--rate=40")

    async def load():
        async with (
            faulty_matches(folder) as (url, layer),
            started(url, "load", *flags, "--json=r.json", "--html=r.html", cwd=folder) as child,
        ):
            await until(lambda: len(layer.started) == len(FAULTS), 60)
            child.send_signal(signal.SIGINT)
            return await ended(child), layer

    run, layer = asyncio.run(load())
    return run, layer, (folder / "r.json").read_text(), (folder / "r.html").read_text()


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("loses_a_ticket", "a ticket vanished"),
        ("refuses_a_seat", "had no seat"),
        ("matches_a_ticket_again", "and was then another"),
        ("counts_a_round_twice", "rated rounds should have left"),
        ("applies_another_change", "rated rounds should have left"),
        ("forgets_the_ratings", "the server has 0 rounds and 1500"),
        ("sound", None),
    ],
)
def test_each_fault_is_found_for_its_own_player(faulty_run, fault, words):
    _, layer, report, _ = faulty_run
    found = [text for text in json.loads(report)["checks"]["problems"] if layer.players[fault] in text]
    assert bool(found) == bool(words) and all(words in text for text in found), found


def test_the_faults_fail_the_run_and_no_report_has_a_key(faulty_run):
    run, layer, report, page = faulty_run
    checks = json.loads(report)["checks"]
    assert run.status == 3 and "FAIL  Tickets lost" in run.out
    assert checks["tickets_lost"] == 2 and checks["tickets_twice"] >= 1 and checks["ratings_wrong"] >= 3
    assert not [key for key in layer.keys if key in report + page + run.out + run.err]


def judged(diaries, rooms, ratings):
    """What the checks count for two people, `a` and `b`, in a run that ended at 100 s."""
    scenario = Scenario(groups=[Group(game="wordle", matches=True, rooms=1, players=2)])
    people = [MadePerson(0, number, diary.player, "") for number, diary in enumerate(diaries)]
    judge_matches(scenario, people, {diary.player: diary for diary in diaries}, rooms, ratings, 100)
    counts = {name: sum(diary.findings.counts[name] for diary in diaries) for name in (*MATCH_FAULTS, "unchecked")}
    return {name: count for name, count in counts.items() if count}


@pytest.mark.parametrize(("unheard", "absent", "found"), [(0, "2", {"tickets_twice": 1}), (1, "2", {}), (0, "1", {})])
def test_a_seat_that_its_player_was_never_told_of_needs_a_ticket_unless_a_rival_called_it_off(unheard, absent, found):
    room = {"ended_by": "no_show", "absent": [absent], "seats": {"1": {"player": "a"}, "2": {"player": "b"}}}
    diaries = [Diary("a", [Visit("r", "1", {"a", "b"})]), Diary("b", unheard=unheard)]
    assert judged(diaries, {"r": room}, {"a": {}, "b": {}}) == found


@pytest.mark.parametrize(("other_since", "found"), [(1, {"tickets_lost": 2}), (99, {}), (None, {})])
def test_tickets_that_wait_side_by_side_for_long_are_lost(other_since, found):
    assert judged([Diary("a", waiting_since=1), Diary("b", waiting_since=other_since)], {}, {"a": {}, "b": {}}) == found


@pytest.mark.parametrize(
    ("rated_before", "last", "found"),
    [
        (3, {}, {}),
        (2, {}, {"ratings_wrong": 2}),
        (3, {"rated": True}, {"ratings_wrong": 2}),
        (3, None, {"unchecked": 2}),
    ],
)
def test_a_round_may_go_unrated_only_after_three_between_the_same_two(rated_before, last, found):
    changes = {"1": {"change": 10}, "2": {"change": 10}}
    rooms = {str(number): {"rated": True, "rating_changes": changes} for number in range(rated_before)}
    diaries = [
        Diary(player, [Visit(room, seat, {"a", "b"}) for room in (*rooms, "last")])
        for player, seat in (("a", "1"), ("b", "2"))
    ]
    rating = {"wordle": {"rating": 1_500 + 10 * rated_before, "rounds": rated_before}}
    assert judged(diaries, rooms if last is None else {**rooms, "last": last}, {"a": rating, "b": rating}) == found
