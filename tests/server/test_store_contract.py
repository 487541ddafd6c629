"""Every promise of `Store`, on each kind of database, all of them real."""

import asyncio
import secrets
import sqlite3
import time
from contextlib import closing

import pytest

from kibitz_server.stores.backend import FORMAT, ROOM_FORMAT, Entry, Position
from kibitz_server.stores.errors import NewerData, Overtaken, RoomGone, StoreFull
from kibitz_server.stores.opening import store_at
from kibitz_server.stores.redis import hints as redis_hints
from kibitz_server.stores.redis import script as redis_script
from kibitz_server.stores.sqlite import ops as sqlite_ops
from kibitz_server.stores.store import Checkpoint, Edit, Row
from kibitz_server.stores.tables import Table
from kibitz_server.stores.whole_rooms import ENTRIES_AT_ONCE, read_room, write_room
from support.clusters import Cluster, Node
from support.waiting import until

SHARED = ["redis", "cluster"]
shared = pytest.mark.parametrize("kind", SHARED)
AWKWARD = 'é한🎲 "quoted" \\ \x00 \r\n !gone'
HOUR_MS = 3_600_000


@pytest.fixture(scope="module")
def databases(tmp_path_factory):
    started = {}

    def get(kind):
        if kind not in started:
            folder = tmp_path_factory.mktemp(kind)
            started[kind] = Cluster(folder) if kind == "cluster" else Node(folder / "node")
            started[kind].start()
        return started[kind]

    yield get
    for database in started.values():
        database.kill()


@pytest.fixture(params=["sqlite", *SHARED])
def kind(request):
    return request.param


@pytest.fixture
def nodes(kind, databases):
    if kind == "sqlite":
        return []
    found = databases(kind).whole().nodes if kind == "cluster" else [databases(kind)]
    for node in found:
        node.call("CONFIG", "SET", "maxmemory", 0)
        node.call("FLUSHALL")
    return found


@pytest.fixture
def address(kind, databases, nodes, tmp_path):
    return databases(kind).url if nodes else str(tmp_path / "kibitz.db")


@pytest.fixture
async def store(address):
    async with store_at(address) as opened:
        yield opened


@pytest.fixture
async def other(address):
    """The same store, as another process has it."""
    async with store_at(address) as opened:
        yield opened


@pytest.fixture
def no_grace(monkeypatch):
    for module in (redis_script, sqlite_ops):
        monkeypatch.setattr(module, "DUE_GRACE_MS", 0)


async def fill(store, room="r", count=5):
    """Returns the entries, at the index of their number."""
    return [None, *await asyncio.gather(*(store.append_and_wait(room, f"c{n}", creates=True) for n in range(count)))]


def at(entry):
    return Position(entry.seq, entry.id)


class Listener:
    def __init__(self):
        self.entries, self.presences, self.listenings, self.signals = [], 0, 0, []

    def on_entry(self, entry):
        self.entries.append(entry)

    def on_presence(self):
        self.presences += 1

    def on_signal(self, signal):
        self.signals.append(signal)

    def on_listening(self):
        self.listenings += 1


async def listening(store, room):
    await store.check()
    store.backend.listen(room, listener := Listener())
    await until(lambda: listener.listenings)
    return listener


async def test_entries_are_numbered_chained_and_timed_in_the_order_of_the_calls(store):
    began = time.time() * 1000
    entries = (await fill(store, count=600))[1:]
    assert [(entry.seq, entry.command) for entry in entries] == [(n + 1, f"c{n}") for n in range(600)]
    assert [entry.previous_id for entry in entries] == ["", *(entry.id for entry in entries[:-1])]
    assert len({entry.id for entry in entries}) == 600
    times = [began - 1, *(entry.at for entry in entries), time.time() * 1000]
    assert times == sorted(times)
    assert began - 50 <= store.now() <= time.time() * 1000 + 50


async def test_two_processes_write_one_unbroken_journal(store, other):
    ours, theirs = await asyncio.gather(fill(store, count=100), fill(other, count=100))
    head, entries = await store.read("r", 0)
    assert entries == sorted(ours[1:] + theirs[1:])
    assert [entry.seq for entry in entries] == list(range(1, 201))
    assert head == at(entries[-1])


async def test_many_rooms_keep_apart_and_are_all_listed(store, nodes):
    rooms = [secrets.token_hex(12) for _ in range(300)]
    await asyncio.gather(*(store.append_and_wait(room, room, creates=True) for room in rooms))
    await store.save_checkpoint(rooms[0], (await store.read(rooms[0], 0))[0], "state")
    await store.put("results:x", "key", "value")
    for room, (_, [entry]) in zip(rooms, await asyncio.gather(*(store.read(room, 0) for room in rooms)), strict=True):
        assert (entry.seq, entry.command) == (1, room)
    assert await store.backend.names() == (set(rooms), {"results:x"})
    assert all(node.call("DBSIZE") for node in nodes)


async def test_reading_goes_by_pages_and_always_gives_the_head(store):
    entries = await fill(store)
    assert await store.read("r", 1, limit=2) == (at(entries[5]), entries[2:4])
    assert await store.read("r", 5) == await store.read("r", 99) == (at(entries[5]), [])


async def test_any_text_comes_back_as_it_went_in(store):
    entry = await store.append_and_wait("r", AWKWARD * 20_000, creates=True)
    await store.archive("r", at(entry), AWKWARD, [(1, AWKWARD)], 1_000)
    assert await store.put("t", "k", AWKWARD) == AWKWARD
    assert (await store.read("r", 0))[1] == [entry]
    assert (await store.checkpoint("r")).state == await store.replay("r", 1) == await store.get("t", "k") == AWKWARD
    assert await store.put("t", "k", "!gone") == await store.get("t", "k") == "!gone"


def every_op_on(store, room):
    place = Position(1, "id")
    return [
        store.append_and_wait(room, "c"),
        store.read(room, 0),
        store.checkpoint(room),
        store.save_checkpoint(room, place, "state"),
        store.archive(room, place, "state", [(1, "replay")], 100),
        store.replay(room, 1),
        store.settle(room, place, 1),
        store.visit(room, "here", 1_000, announce=True),
        store.outline(room, 1),
    ]


async def test_a_room_that_was_never_made_is_gone_and_stays_so(store):
    for op in every_op_on(store, "nowhere"):
        with pytest.raises(RoomGone):
            await op
    assert await store.backend.names() == (set(), set())


async def test_a_room_of_a_later_format_is_refused_and_untouched(store, other, monkeypatch):
    with monkeypatch.context() as later:
        for module in (redis_script, sqlite_ops):
            later.setattr(module, "ROOM_FORMAT", ROOM_FORMAT + 1)
        await fill(other)
        await other.append_and_wait("r", "later", room_format=ROOM_FORMAT + 1)
        before = await read_room(other, "r")
    for op in [*every_op_on(store, "r"), store.append_and_wait("r", "c", creates=True)]:
        with pytest.raises(NewerData):
            await op
    for module in (redis_script, sqlite_ops):
        monkeypatch.setattr(module, "ROOM_FORMAT", ROOM_FORMAT + 1)
    assert await read_room(other, "r") == before


async def test_an_entry_raises_its_rooms_format_for_good_and_a_copy_keeps_it(store):
    await fill(store)
    assert (await read_room(store, "r")).format == 1
    await store.append_and_wait("r", "new", room_format=2)
    await store.append_and_wait("r", "old")
    await store.append_and_wait("born later", "new", creates=True, room_format=2)
    whole = await read_room(store, "r")
    whole.id = "copy"
    await write_room(store, whole)
    assert [(await read_room(store, room)).format for room in ("r", "copy", "born later")] == [2, 2, 2]


async def test_of_appends_that_must_follow_one_entry_only_the_first_is_stored(store, other):
    head = (await fill(store))[-1]
    tries = [each.append_and_wait("r", "wake", only_after=head.id) for each in (store, other, store)]
    results = await asyncio.gather(*tries, return_exceptions=True)
    [stored] = [result for result in results if not isinstance(result, Overtaken)]
    assert await store.read("r", head.seq) == (at(stored), [stored])


async def test_a_store_of_a_later_format_fails_the_check(store):
    await store.check()
    await store.put("meta", "format", str(FORMAT + 1))
    with pytest.raises(NewerData, match=f"has format {FORMAT + 1}"):
        await store.check()
    assert await store.get("meta", "format") == str(FORMAT + 1)


async def test_time_in_a_room_never_runs_backwards(store):
    await fill(store)
    whole, ahead = await read_room(store, "r"), store.now() + HOUR_MS
    whole.id, whole.entries[-1] = "ahead", whole.entries[-1]._replace(at=ahead)
    await write_room(store, whole)
    assert (await store.append_and_wait("ahead", "c")).at == ahead


async def test_a_checkpoint_needs_its_very_entry_and_only_moves_forward(store):
    entries = await fill(store)
    assert await store.checkpoint("r") == Checkpoint(0, "")
    assert not await store.save_checkpoint("r", Position(3, "another"), "of a lost tail")
    assert not await store.save_checkpoint("r", Position(9, entries[3].id), "beyond the head")
    assert await store.save_checkpoint("r", at(entries[3]), "three")
    assert not await store.save_checkpoint("r", at(entries[2]), "two")
    assert await store.checkpoint("r") == Checkpoint(0, "three")
    assert await store.checkpoint("r", oldest=True) == Checkpoint(0, "")


async def test_archiving_trims_up_to_its_checkpoint_and_is_safe_to_repeat(store):
    entries = await fill(store)
    await store.save_checkpoint("r", at(entries[2]), "two")
    assert not await store.archive("r", Position(3, "another"), "lost", [(1, "lost")], 100)
    assert await store.replay("r", 1) is None
    for text in ("first", "again"):
        assert await store.archive("r", at(entries[3]), text, [(1, text)], 100)
    assert (await store.read("r", 0))[1] == entries[3:]
    assert await store.checkpoint("r") == await store.checkpoint("r", oldest=True) == Checkpoint(3, "first")
    assert await store.replay("r", 1) == "first"
    assert not await store.archive("r", at(entries[2]), "trimmed", [], 100)
    assert not await store.save_checkpoint("r", at(entries[3]), "not later")


async def test_nothing_is_trimmed_or_settled_on_top_of_an_archive_that_the_store_lacks(store, no_grace):
    entries = await fill(store)
    assert not await store.archive("r", at(entries[4]), "four", [(2, "second")], 100, since=2)
    assert not await store.settle("r", at(entries[5]), None, archived=2)
    assert ((await store.read("r", 0))[1], await store.claim_due(256)) == (entries[1:], ["r"])
    await store.archive("r", at(entries[2]), "two", [(1, "first")], 100)
    assert await store.archive("r", at(entries[4]), "four", [(2, "second")], 100, since=2)
    assert await store.settle("r", at(entries[5]), None, archived=4)


async def test_archiving_keeps_a_later_checkpoint(store):
    entries = await fill(store)
    await store.save_checkpoint("r", at(entries[5]), "five")
    await store.archive("r", at(entries[3]), "three", [], 100)
    assert await store.checkpoint("r") == Checkpoint(3, "five")
    assert await store.checkpoint("r", oldest=True) == Checkpoint(3, "three")


async def test_the_oldest_replays_go_first_counted_in_bytes(store):
    entries = await fill(store)
    await store.archive("r", at(entries[1]), "s", [(1, "éé"), (2, "abcd")], 10)
    await store.archive("r", at(entries[2]), "s", [(3, "efgh")], 10)
    assert [await store.replay("r", number) for number in (1, 2, 3)] == [None, "abcd", "efgh"]
    await store.archive("r", at(entries[3]), "s", [(4, "more than ten bytes")], 10)
    assert [await store.replay("r", number) for number in (2, 3, 4)] == [None, None, None]


async def test_an_append_marks_its_room_as_due_after_a_grace(store, monkeypatch):
    for module in (redis_script, sqlite_ops):
        monkeypatch.setattr(module, "DUE_GRACE_MS", HOUR_MS)
    [_, first] = await fill(store, count=1)
    await until(lambda: store.now() > first.at + 2)
    later = await store.append_and_wait("r", "puts the mark off")
    assert (await store.outline("r", 1))[0].due == later.at + HOUR_MS
    assert await store.claim_due(256) == []


async def test_each_overdue_room_is_claimed_by_one_process(store, other, no_grace):
    rooms = [f"room{number}" for number in range(300)]
    await asyncio.gather(*(fill(store, room, 1) for room in rooms))

    async def claim_all(claimer):
        return some + await claim_all(claimer) if (some := await claimer.claim_due(256)) else []

    ours, theirs = await asyncio.gather(claim_all(store), claim_all(other))
    assert sorted(ours + theirs) == sorted(rooms)


async def test_a_claim_runs_out(store, no_grace, monkeypatch):
    for module in (redis_script, sqlite_ops):
        monkeypatch.setattr(module, "DUE_LEASE_MS", 0)
    await fill(store)
    assert await store.claim_due(256) == await store.claim_due(256) == ["r"]


async def test_only_the_head_settles_a_room(store, no_grace):
    entries = await fill(store)
    for stale in (at(entries[4]), Position(5, "another")):
        assert not await store.settle("r", stale, None)
        assert await store.claim_due(256) == ["r"]
    for due, claimed in [(store.now() + HOUR_MS, []), (1, ["r"]), (None, [])]:
        assert await store.settle("r", at(entries[5]), due)
        assert (await store.outline("r", 1))[0].due == (due or 0)
        assert await store.claim_due(256) == claimed


async def test_erasing_leaves_nothing(store, nodes, address, no_grace):
    entries = await fill(store)
    await store.archive("r", at(entries[2]), "two", [(1, "replay")], 100)
    await store.save_checkpoint("r", at(entries[4]), "four")
    assert await store.visit("r", "here", HOUR_MS, announce=False) == (at(entries[5]), [])
    await store.put("t", "k", "v")
    for _ in range(2):
        await store.erase("r")
        await store.drop("t")
    if nodes:
        assert [node.call("KEYS", "*") for node in nodes] == [[]] * len(nodes)
    else:
        with closing(sqlite3.connect(address)) as database:
            assert [line for line in database.iterdump() if line.startswith("INSERT")] == []


async def test_a_row_is_put_replaced_kept_and_removed(store):
    assert await store.get("t", "k") is None
    assert await store.put("t", "k", "first", order="2") == "first"
    assert await store.put("t", "k", "second value", order="1") == "second value"
    assert await store.put("t", "k", "third", order="3", keep_old=True) == "second value"
    assert await store.put("t", "empty", "", order="4") == await store.get("t", "empty") == ""
    assert await store.scan("t") == [Row("k", "1", "second value"), Row("empty", "4", "")]
    assert await store.get("another", "k") is None
    assert [await store.remove("t", "k"), await store.remove("t", "k")] == [True, False]
    assert await store.scan("t") == [Row("empty", "4", "")]


async def test_one_of_two_processes_wins_a_row(store, other):
    won = await asyncio.gather(store.put("t", "k", "ours", keep_old=True), other.put("t", "k", "theirs", keep_old=True))
    assert won[0] == won[1] == await store.get("t", "k")


async def test_a_change_of_several_rows_is_made_whole_by_one_process_which_may_repeat_it(store, other):
    await asyncio.gather(*(store.put("t", key, "old", order="1") for key in "abc"))
    ours = [Edit("a", "old", "2", "ours"), Edit("b", "old", "", ""), Edit("d", "", "0", "new")]
    theirs = [Edit("c", "old", "2", "theirs"), Edit("a", "old", "2", "theirs")]
    assert [await store.change("t", ours), await other.change("t", theirs)] == [True, False]
    assert await store.change("t", ours)
    assert not await other.change("t", [Edit("d", "", "0", "another")])
    assert await store.scan("t") == [Row("d", "0", "new"), Row("c", "1", "old"), Row("a", "2", "ours")]


async def test_updates_of_one_row_by_two_processes_all_count(store, other):
    tables = [Table(each, "t", list[int], lambda _: "") for each in (store, other)]
    await asyncio.gather(*(tables[n % 2].update("k", lambda old, n=n: [*(old or ()), n]) for n in range(12)))
    assert sorted(await tables[0].get("k")) == list(range(12))


async def test_one_of_two_processes_swaps_a_row_and_may_repeat_that(store, other):
    old, ours, theirs = Row("k", "1", "due"), Row("k", "2", "ours"), Row("k", "2", "theirs")
    assert not await store.swap("t", old, ours)
    await store.put("t", "k", old.value, order=old.order)
    assert not await store.swap("t", old._replace(order="0"), ours)
    assert [await store.swap("t", old, ours), await other.swap("t", old, theirs)] == [True, False]
    assert await store.swap("t", old, ours._replace(order="3"))
    assert await store.scan("t") == [Row("k", "3", "ours")]


@pytest.mark.parametrize("orders", [[""], ["10", "09", "aa", "Zz"]])
async def test_a_table_is_scanned_by_order_then_key(store, orders):
    rows = [Row(f"k{'/:-A'[n % 4]}{n}", orders[n * 7 % len(orders)], str(n)) for n in range(600)]
    await asyncio.gather(*(store.put("t", row.key, row.value, order=row.order) for row in rows))
    rows.sort(key=lambda row: (row.order, row.key))
    assert await store.scan_all("t") == rows
    assert await store.scan("t", after=(rows[9].order, rows[9].key), limit=3) == rows[10:13]


async def test_a_room_is_copied_whole_and_goes_on(store):
    entries = await fill(store, count=ENTRIES_AT_ONCE + 20)
    await store.archive("r", at(entries[3]), "three", [(1, "dropped"), (2, "two"), (3, "three")], 8)
    await store.save_checkpoint("r", at(entries[9]), "nine")
    whole = await read_room(store, "r")
    assert (whole.entries, whole.replays) == (entries[3:], [(2, "two"), (3, "three")])
    assert whole.outline[1:] == (3, "three", 9, "nine")
    whole.id = "copy"
    await write_room(store, whole)
    assert await read_room(store, "copy") == whole
    following = await store.append_and_wait("copy", "c")
    assert (following.seq, following.previous_id) == (entries[-1].seq + 1, entries[-1].id)
    await store.archive("copy", at(following), "s", [(4, "for")], 8)
    assert [await store.replay("copy", number) for number in (2, 3, 4)] == [None, "three", "for"]


async def test_a_room_that_is_archived_while_it_is_copied_is_read_again(store, other, monkeypatch):
    entries, read = await fill(store, count=ENTRIES_AT_ONCE + 20), store.read

    async def archive_first(*arguments):
        await other.archive("r", at(entries[-5]), "state", [(1, "replay")], 100)
        return await read(*arguments)

    monkeypatch.setattr(store, "read", archive_first)
    whole = await read_room(store, "r")
    assert (whole.entries, whole.outline.oldest_state, whole.replays) == (entries[-5:], "state", [(1, "replay")])


async def test_staging_shows_nothing_is_safe_to_repeat_and_replaces_no_room(store):
    await fill(store)
    whole, abandoned = await read_room(store, "r"), [Entry(7, "x", "y", 1, "left by an import that was cut short")]
    for afresh in (True, False):
        await store.stage("copy", abandoned, [(9, "abandoned")], afresh=afresh)
    assert (await store.backend.names()).rooms == {"r"}
    whole.id = "copy"
    await write_room(store, whole)
    assert await read_room(store, "copy") == whole
    following = await store.append_and_wait("copy", "c")
    await write_room(store, whole)
    assert await store.read("copy", 0) == (at(following), [*whole.entries, following])


@shared
async def test_presence_is_by_process_and_expires(store, other):
    await fill(store)

    async def others():
        return (await store.visit("r", "ours", HOUR_MS, announce=False))[1]

    assert await others() == []
    assert (await other.visit("r", '[2, ["1"]]', HOUR_MS, announce=False))[1] == ["ours"]
    assert await others() == ['[2, ["1"]]']
    await other.visit("r", "", HOUR_MS, announce=False)
    assert await others() == []
    await other.visit("r", "brief", 0, announce=False)
    assert await others() == []


@shared
async def test_other_processes_hear_of_entries_signals_and_announced_presence(store, other):
    rooms = [f"room{number}" for number in range(12)]
    for room in rooms:
        await fill(store, room, 1)
        listener = await listening(other, room)
        await store.visit(room, "quiet", 1_000, announce=False)
        await store.visit(room, "loud", 1_000, announce=True)
        await store.signal(room, "😱")
        entries = (await fill(store, room))[1:]
        await until(lambda listener=listener: len(listener.entries) == 5)
        assert (listener.entries, listener.presences, listener.signals) == (entries, 1, ["😱"])


@shared
async def test_a_lone_listener_is_not_told_what_it_wrote_and_one_that_stopped_is_told_nothing(store, other, nodes):
    listener = await listening(store, "r")
    await fill(store)
    theirs = await other.append_and_wait("r", "theirs")
    assert await until(lambda: listener.entries) == [theirs]
    store.backend.stop_listening("r")
    await until(lambda: not any(node.call("PUBSUB", "SHARDCHANNELS") for node in nodes))


@shared
async def test_cut_connections_and_flushed_scripts_cost_nothing(store, other, nodes):
    await fill(store)
    listener = await listening(other, "r")
    for node in nodes:
        node.call("SCRIPT", "FLUSH")
        for client_type in ("normal", "pubsub"):
            node.call("CLIENT", "KILL", "TYPE", client_type)
    await until(lambda: listener.listenings > 1)
    entry = await store.append_and_wait("r", "after")
    assert entry.seq == 6
    assert await until(lambda: listener.entries) == [entry]


@shared
async def test_a_listener_reconnects_when_redis_falls_silent(address, nodes, monkeypatch, caplog):
    monkeypatch.setattr(redis_hints, "PING_SECONDS", 0.1)
    async with store_at(address) as store:
        listener = await listening(store, "r")
        heard = listener.listenings
        for node in nodes:
            node.call("CLIENT", "PAUSE", 600)
        await until(lambda: listener.listenings > heard)
    assert "Traceback" not in caplog.text


@shared
async def test_a_full_store_refuses_writes_whole_and_still_reads_and_erases(store, nodes):
    entries = await fill(store)
    for node in nodes:
        node.call("CONFIG", "SET", "maxmemory", 1)
    writes = store.append_and_wait("r", "c"), store.put("t", "k", "v"), store.archive("r", at(entries[2]), "s", [], 9)
    for write in writes:
        with pytest.raises(StoreFull):
            await write
    await store.check()
    vital = await store.append_and_wait("r", "vital", even_if_full=True)
    assert (await store.read("r", 0))[1] == [*entries[1:], vital]
    await store.erase("r")
    assert (await store.backend.names()).rooms == set()


@shared
async def test_settings_that_can_lose_moves_are_named(store, nodes):
    for node in nodes:
        node.call("CONFIG", "SET", "appendfsync", "always")
    assert await store.backend.warnings() == []
    nodes[-1].call("CONFIG", "SET", "appendfsync", "everysec")
    [warning] = await store.backend.warnings()
    assert "appendfsync everysec" in warning
    for node in nodes:
        node.call("CONFIG", "SET", "appendfsync", "everysec")
