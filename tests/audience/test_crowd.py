import json
from contextlib import AsyncExitStack
from itertools import permutations
from typing import Literal

import pytest
from msgspec import Raw

from kibitz_engines import Action, Crowd, Game, Options, Refusal, View
from kibitz_server import Settings, create_app
from kibitz_server.audience.tally import Tally
from kibitz_server.games.ballots import Ballot
from kibitz_server.games.catalogue import Catalogue
from kibitz_server.records.votes import Batch
from kibitz_server.stores.store import Store
from kibitz_testing.table import serving
from support.audience import outcome, poll, refusal, taking_part, vote
from support.wire import create, failure, flag, get, guess, mines_at, playing, request, reveal, watching

FIELD = mines_at((0, 0), (0, 2), rows=3, cols=3)
LONG_MS = 60_000


@pytest.fixture
def end_poll(monkeypatch):
    """Skips a long poll's time on this process's servers, so that no vote has to beat a real clock."""
    now = Store.now
    return lambda: monkeypatch.setattr(Store, "now", lambda store: now(store) + LONG_MS)


def server_on(store):
    return serving(create_app(Settings(store=store, rate_limits=False)))


async def test_votes_on_two_servers_play_one_move_and_each_players_last_vote_counts(redis, end_poll):
    async with AsyncExitStack() as stack:
        urls = [await stack.enter_async_context(server_on(redis.url)) for _ in range(2)]
        made = await create(urls[0], "minesweeper", mode="crowd", vote_ms=LONG_MS, options=FIELD)
        crowd = [await stack.enter_async_context(taking_part(urls[number % 2], made)) for number in range(3)]
        second_tab = await stack.enter_async_context(taking_part(urls[1], made, crowd[0].person))
        for wire in (*crowd, second_tab):
            assert await wire.next("poll") == {"type": "poll", "poll": 1, "ends_at": None, "voters": 0, "top": []}
        await vote(crowd[0], reveal(0, 0))
        await vote(crowd[1], reveal(0, 0))
        await vote(crowd[2], reveal(0, 1))
        await second_tab.until(lambda: poll(second_tab)["voters"] == 3)
        assert poll(second_tab)["top"] == [{"action": reveal(0, 0), "votes": 2}, {"action": reveal(0, 1), "votes": 1}]
        await vote(second_tab, {"col": 1, "row": 0, "kind": "reveal"})
        await second_tab.until(lambda: poll(second_tab)["top"][0] == {"action": reveal(0, 1), "votes": 2})
        end_poll()
        for wire in crowd:
            assert await outcome(wire) == {"poll": 1, "voters": 3, "votes": 2, "action": reveal(0, 1)}
            assert list(wire.board.cells) == [(0, 1)]
        assert await refusal(crowd[0], type="vote", poll=1, action=reveal(1, 1)) == "stale_poll"
        assert crowd[0].view.seq == 2 and "category" not in crowd[0].view.room


async def test_a_refused_winner_gives_way_the_host_voids_a_poll_and_the_next_round_begins(store, end_poll):
    async with (
        server_on(store) as url,
        taking_part(url, made := await create(url, "minesweeper", mode="crowd", vote_ms=400, options=FIELD)) as one,
        taking_part(url, made) as other,
        playing(url, made) as host,
    ):
        await vote(one, reveal(9, 9))
        assert await outcome(other) == {"poll": 1, "voters": 1, "votes": 0, "action": None}
        await outcome(one)
        await host.play({"kind": "room.update", "vote_ms": 2 * LONG_MS})
        await vote(one, reveal(0, 0))
        await other.until(lambda: poll(other)["voters"] and poll(other)["poll"] == 2)
        await host.play(flag(0, 2), {"kind": "room.update", "vote_ms": LONG_MS})
        for wire in (one, other):
            await wire.until(lambda wire=wire: wire.view.room["vote_ms"] == LONG_MS and poll(wire)["poll"] == 3)
        await vote(one, reveal(9, 9))
        await other.until(lambda: poll(other)["voters"])
        await vote(other, reveal(0, 0))
        await other.until(lambda: poll(other)["voters"] == 2)
        end_poll()
        assert (await outcome(one, 1))["action"] == reveal(0, 0) and one.board.status == "lost"
        await one.until(lambda: one.view.room["round"] == 2)


async def test_ending_the_round_voids_its_poll(one_server):
    url = one_server.url
    made = await create(url, "minesweeper", mode="crowd", vote_ms=60_000)
    async with taking_part(url, made) as voter, playing(url, made) as host:
        await vote(voter, flag(0, 0))
        await voter.until(lambda: poll(voter)["voters"])
        await host.play({"kind": "room.end"})
        await voter.until(lambda: voter.view.room["phase"] == "finished")
        after = await voter.next("poll")
        assert (after["ends_at"], after["top"]) == (None, []) and after["next_round_at"]
        assert await refusal(voter, type="vote", poll=after["poll"], action=reveal(1, 1)) == "stale_poll"


async def test_stored_votes_are_played_after_a_kill(serve):
    server = serve()
    made = await create(server.url, "roguelike", mode="crowd", vote_ms=1_500)
    async with taking_part(server.url, made) as voter:
        await vote(voter, {"kind": "sleep"})
        # A server that stalls past the poll's end shows no tally.
        await voter.until(lambda: poll(voter)["voters"] or "last_poll" in voter.view.room)
        server.restart()
    async with watching(server.url, made) as spectator:
        assert (await outcome(spectator))["action"] == {"kind": "sleep"}


async def test_crowd_wordle_takes_the_same_votes_whatever_its_answer(one_server):
    url, refused = one_server.url, []
    tried = [
        guess("aahed"),
        guess("rude words"),
        {"kind": "type", "text": "ab"},
        {"kind": "peek"},
        {"kind": "room.end"},
        guess("x" * 600),
    ]
    for seed in ("a", "b"):
        made = await create(url, mode="crowd", vote_ms=100, options={"seed": seed})
        async with taking_part(url, made) as voter, watching(url, made) as lurker:
            refused.append([await refusal(voter, type="vote", poll=1, action=action) for action in tried])
            assert await refusal(lurker, type="vote", poll=1, action=guess("apple")) == "not_allowed"
            await vote(voter, guess(" APPLE"))
            assert await outcome(lurker) == {"poll": 1, "voters": 1, "votes": 1, "action": guess("apple")}
    assert (
        refused[0]
        == refused[1]
        == ["not_allowed", "wrong_length", "not_allowed", "not_allowed", "bad_message", "too_large"]
    )


@pytest.mark.parametrize(
    "asked",
    [
        {"options": {"answer": "apple"}},
        {"options": {"words": "a, b"}},
        {"delay_ms": 1},
        {"daily": True},
        {"game": "plain"},
    ],
)
async def test_some_rooms_cannot_be_a_crowds(seated_pair, asked):
    body = {"game": "wordle", "mode": "crowd", **asked}
    assert failure(await request(seated_pair[0].url, "POST", "/api/rooms", json=body))[1] == "bad_options"


async def test_games_say_whether_they_take_a_crowd_and_keep_their_modes(seated_pair):
    games = {game["name"]: game for game in (await get(seated_pair[0].url, "/api/games"))["games"]}
    assert (games["wordle"]["crowd"], games["wordle"]["modes"], games["plain"]["crowd"]) == (
        True,
        ["solo", "coop", "race"],
        False,
    )


class Go(Action):
    way: Literal["left", "right"] = "left"
    steps: int = 0
    note: str = ""
    more: dict[str, int] = {}


class Maze(Game[Options, Go]):
    name = "maze"

    def apply(self, action, turn):
        pass

    def view(self):
        return View({"status": "playing"})


class Secretive(Maze):
    def private_view(self, seat):
        return View({})


class Chatty(Secretive):
    crowd = Crowd(despite_private_view=True, free_text=True)


def takes(game, **action):
    menu = {
        "fields": {"actions": [{"label": "Hidden", "action": {"kind": "go", "note": "north"}}]},
        "cells": [],
        "log": [],
    }
    try:
        return bool(
            Ballot(Catalogue([game]).named("maze"), menu).read(Raw(json.dumps({"kind": "go", **action}).encode()))
        )
    except Refusal:
        return False


def test_a_vote_holds_only_numbers_and_the_games_own_words_unless_it_opts_in():
    assert takes(Maze, way="right", steps=7, note="north") and takes(Chatty, note="rude")
    assert not takes(Maze, note="rude") and not takes(Maze, more={"rude": 1})
    assert [Catalogue([game]).named("maze").has_crowd for game in (Maze, Secretive, Chatty)] == [True, False, True]


def test_a_tally_is_the_same_in_any_order_and_a_tie_goes_to_the_earliest():
    batches = {
        "a": Batch("p", {"ann": (10, "x"), "bo": (12, "z")}, False),
        "b": Batch("q", {"cy": (11, "y"), "ann": (13, "z"), "di": (14, "y")}, True),
        "c": Batch("p", {}, True),
    }
    for order in permutations(batches):
        tally = Tally(100)
        for key in order:
            tally.add(key, batches[key])
        assert (tally.best(3), tally.voters, tally.ends_at, tally.is_complete) == ([("y", 2), ("z", 2)], 4, 110, True)
