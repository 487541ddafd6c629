from math import ceil

import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz_cli.load.live import LiveDisplay
from kibitz_cli.terminal.text import make_console
from kibitz_client.load.audience import NOTHING, Audience
from kibitz_client.load.histogram import Histogram
from kibitz_client.load.ledger import Ledger, Move
from kibitz_client.load.reading import read_scenario
from kibitz_client.load.samples import Batch, Key, Schedule, now
from kibitz_client.load.tally import Tally


@given(st.lists(st.floats(1, 1e6), min_size=1), st.sampled_from([50, 90, 99, 100]))
def test_merged_percentiles_are_at_most_one_percent_high(times, percent):
    halves = Histogram(), Histogram()
    for index, time in enumerate(times):
        halves[index % 2].add(time)
    exact = sorted(times)[ceil(len(times) * percent / 100) - 1]
    assert exact - 0.006 <= Histogram.of(halves).percentile(percent) <= exact * 1.0101 + 0.006


def test_an_arrival_waits_for_another_workers_ack_and_times_each_merged_move():
    tally = Tally(Schedule(0, 0, 100, 1), {"room": 0}, workers=2)
    tally.add(1, Batch(arrivals={("room", 3, 6): [10.5, 11.0]}, answered_until=12, wall_s=1))
    tally.add(0, Batch(moves=[("room", 3, 9.0), ("room", 4, 10.0)], answered_until=10.25, wall_s=1))
    assert tally.histogram("move_to_viewer").count == 0
    tally.add(0, Batch(moves=[("room", 6, 10.25), ("room", 7, 10.4)], answered_until=12, wall_s=1))
    times = tally.histogram("move_to_viewer")
    assert (times.count, times.total, times.max) == (4, 500 + 1000 + 250 + 750, 1000)


def test_spectators_share_a_state_only_while_they_agree():
    def after(state, kind, seq, now=0, **fields):
        message = {"type": kind, "seq": seq, "now": now, "room": {"seats": {}}, "boards": {"main": {"fields": fields}}}
        return audience.read(state, orjson.dumps(message))[1]

    audience = Audience(3)
    first = after(NOTHING, "snapshot", 1, a=1)
    early = after(first, "diff", 2, b=2)
    assert after(NOTHING, "snapshot", 2, now=5, a=1, b=2) is early
    assert after(NOTHING, "snapshot", 2, a=1, b=3) is not early
    assert first.view.boards["main"].fields == {"a": 1}


@pytest.mark.parametrize(("deadline", "twice"), [(1_500, 0), (9_000, 1)])
def test_a_deadlines_step_is_not_taken_for_a_move(deadline, twice):
    ledger = Ledger()
    ledger.has_players = True
    ledger.moves[1].append(Move("1", 1, "main", None, True))
    steps = [
        {"at_ms": 100, "boards": {"main": {"fields": {"deadline": deadline}}}},
        {"at_ms": 500, "boards": {"main": {"fields": {"rang": True}}}},
    ]
    ledger.check_round(1, {"start": {"now": 1_000, "boards": {"main": {}}}, "steps": steps})
    assert ledger.findings.counts["moves_twice"] == twice


def test_the_live_display_shows_each_groups_last_second(monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    began = now() - 100
    tally = Tally(Schedule(began, began, began + 1000, 1), {}, workers=1)
    for step in range(90, 200):
        tally.times[Key(0, "move_to_ack", step)].add(42.5)
    tally.counts[Key(0, "connected", 0)], tally.errors[Key(0, "close_1012", 3)] = 29, 4
    display = LiveDisplay(read_scenario(None, {}), make_console())
    with display.live:
        display.on_progress(tally)
    shown = capsys.readouterr().out
    assert all(text in shown for text in ("Playing", "minesweeper", "29/30", "42.5", "close_1012 × 4"))
