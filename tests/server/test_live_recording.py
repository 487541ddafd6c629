"""A round that is recorded as it is played is archived exactly as a rerun of its journal would archive it."""

import pytest

from kibitz_protocol.requests import NewRoom
from kibitz_server.replicas import live_recorder
from kibitz_server.replicas.archive import Archive
from support.in_process import play, services_on, sit
from support.wire import RESTART, START, flag, guess, mines_at, reveal

MINED = mines_at((0, 1), (1, 0))
ROUNDS = {
    "a win": (NewRoom("minesweeper", MINED), [flag(0, 1), reveal(0, 0), reveal(8, 8)]),
    "a loss": (NewRoom("minesweeper", MINED, mode="coop"), [reveal(0, 0), reveal(0, 1)]),
    "a restart in play": (NewRoom("minesweeper", MINED), [reveal(0, 0), RESTART]),
    "a race": (NewRoom("wordle", {"answer": "apple"}, mode="race"), [START, guess("crane"), guess("apple")]),
    "a masked puzzle": (NewRoom("wordle", daily=True), [guess("crane"), {"kind": "room.end"}]),
}


@pytest.fixture
def reruns(monkeypatch):
    """The replay that a rerun gives, of each round that is then archived from its live recording."""
    found, archive_recorded = [], Archive.archive_recorded

    async def after_a_rerun(archive, room, recorded):
        found.extend([(await archive.replay_of(room, each.number, None))[0] for each in recorded.rounds])
        return await archive_recorded(archive, room, recorded)

    monkeypatch.setattr(Archive, "archive_recorded", after_a_rerun)
    return found


async def archived_replay(context, services, asked, actions):
    opened, mover = await sit(services, made := await services.rooms.create(asked))
    for action in actions:
        assert (await play(services, opened, mover, action)).refusal is None
    await opened.settler.settle()
    assert (await context.store.checkpoint(made["room"])).archived_seq == opened.room.finished_seq > 0
    return await services.watching.replay(made["room"], 1, None)


@pytest.mark.parametrize("name", ROUNDS)
async def test_the_replay_is_the_same_to_the_byte(tmp_path, reruns, name):
    async with services_on(tmp_path / "kibitz.db") as (context, services):
        assert [await archived_replay(context, services, *ROUNDS[name])] == reruns


async def test_a_round_that_outgrows_its_recording_is_archived_by_a_rerun(tmp_path, reruns, monkeypatch):
    monkeypatch.setattr(live_recorder, "MOST_BYTES", 10_000)
    async with services_on(tmp_path / "kibitz.db", rate_limits=False) as (context, services):
        actions = [*[flag(0, 0)] * 50, reveal(0, 1)]
        replay = await archived_replay(context, services, NewRoom("minesweeper", MINED), actions)
    assert not reruns and replay.count(b'"flagged"') == 25
