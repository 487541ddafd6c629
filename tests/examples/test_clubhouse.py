"""The example site, under plain uvicorn."""

import re
import sqlite3
import sys
from contextlib import closing

import httpx
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from kibitz_client import Client, Closed, Refused
from support.processes import ROOT, Process, free_port
from support.waiting import until

ELSEWHERE = "https://elsewhere.example"


class Site(Process):
    def __init__(self, folder):
        port = free_port()
        command = [sys.executable, "-m", "uvicorn", "clubhouse:app", "--app-dir", ROOT / "examples/clubhouse"]
        super().__init__([*command, "--port", port], port, folder, {"CLUB_SECRET": "for this test"})
        self.url = f"http://127.0.0.1:{port}"
        self.games = f"{self.url}/games"

    def log_in(self, name):
        answer = httpx.post(f"{self.url}/login", data={"name": name}, trust_env=False, timeout=30)
        return {"Cookie": f"session={answer.cookies['session']}"}

    def device(self, name):
        return Client(self.games, headers=self.log_in(name), timeout=30)

    def results(self, name):
        page = httpx.get(self.url, headers=self.log_in(name), trust_env=False, timeout=30)
        return re.findall("<li>(.*?)</li>", page.raise_for_status().text)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("clubhouse")).start()
    yield site
    site.kill()


async def win_a_wordle(client):
    async with client.play(await client.create("wordle", {"answer": "apple"})) as room:
        await room.move({"kind": "guess", "word": "apple"})
        assert room.board.status == "won"
        return room


async def test_a_member_plays_under_the_sites_name_and_the_site_hears_the_result(site):
    async with site.device("Ann") as ann:
        room = await win_a_wordle(ann)
    assert room.view.room["seats"]["1"]["name"] == "Ann"
    assert await until(lambda: site.results("Ann")) == ["wordle: won"]


async def test_a_stranger_can_neither_create_join_play_nor_watch(site):
    async with site.device("Bob") as bob, Client(site.games) as stranger:
        seat = await bob.create("wordle", mode="coop")
        for request in (
            stranger.create("wordle"),
            stranger.join(seat.room, seat.invite),
            stranger.join_by_code(seat.code),
            stranger.view(seat.room),
            stranger.replay(seat.room),
            stranger.results(seat.room),
            stranger.delete(seat),
        ):
            with pytest.raises(Refused, match="not_allowed"):
                await request
        for room in (stranger.watch(seat.room), stranger.play(seat)):
            with pytest.raises(Closed) as closed:
                await room.__aenter__()
            assert closed.value.code == 4403
        assert list((await bob.view(seat.room)).room["seats"]) == ["1"]


def test_a_login_leads_back_only_to_the_site_itself(site):
    invite = "/games/#/room/a?invite=b"
    with httpx.Client(base_url=site.url, trust_env=False, timeout=30) as http:
        for asked in (invite, ELSEWHERE, "//elsewhere.example", "/\\elsewhere.example", "/\t/elsewhere.example", ""):
            answer = http.post("/login", data={"name": "Ann", "next": asked})
            assert answer.headers["Location"] == (invite if asked == invite else "/")
        assert 'value="/&quot;&gt;&lt;b&gt;"' in http.get("/login", params={"next": '/"><b>'}).text


async def test_the_same_member_gets_the_same_seat_on_another_device(site):
    async with site.device("Cy") as host, site.device("Di") as laptop, site.device("DI") as phone:
        made = await host.create("wordle", {"answer": "apple"}, mode="race")
        with pytest.raises(Refused, match="not_allowed"):
            await laptop.join(made.room)
        first = await laptop.join(made.room, made.invite, name="Someone else")
        async with host.play(made) as hosting, laptop.play(first) as before:
            await hosting.start(countdown_ms=0)
            await before.until(lambda: before.view.room["phase"] == "playing")
            await before.move({"kind": "guess", "word": "crane"})
            await hosting.lock()
            async with phone.play(await phone.join(made.room)) as after:
                assert (after.seat, after.board) == (first.seat, before.board)
                await after.move({"kind": "guess", "word": "apple"})
                assert [seat["name"] for seat in after.view.room["seats"].values()] == ["Cy", "Di"]
        assert (await host.join(made.room, made.invite)).seat == made.seat


async def test_a_page_of_another_site_cannot_use_a_members_cookie(site):
    cookie = site.log_in("Eve")
    async with Client(site.games, headers=cookie) as eve:
        seat = await eve.create("wordle")

    async def watch(origin):
        address = f"ws://127.0.0.1:{site.port}/games/ws/{seat.room}"
        async with connect(address, origin=origin, additional_headers=cookie, proxy=None) as socket:
            await socket.send('{"type": "hello", "protocol": 1}')
            return await socket.recv()

    assert "snapshot" in await watch(site.url)
    for origin in (ELSEWHERE, "null", "http://127.0.0.1:1"):
        with pytest.raises((InvalidStatus, ConnectionClosed), match="403"):
            await watch(origin)

    async with httpx.AsyncClient(base_url=site.games, headers=cookie, trust_env=False) as http:
        foreign = {"Origin": ELSEWHERE}
        asked = await http.options("/api/rooms", headers=foreign | {"Access-Control-Request-Method": "POST"})
        read = await http.get(f"/api/rooms/{seat.room}", headers=foreign)
        assert "access-control-allow-origin" not in [*asked.headers, *read.headers]
        # A browser sends a plain-text post, with its cookies, without asking first.
        for origin, status in [(ELSEWHERE, 403), (site.url, 201)]:
            headers = {"Origin": origin, "Content-Type": "text/plain"}
            assert (await http.post("/api/rooms", content='{"game": "wordle"}', headers=headers)).status_code == status


async def test_a_result_that_a_crash_held_up_arrives_after_the_restart(launch, tmp_path):
    site = launch(Site(tmp_path))
    with closing(sqlite3.connect(tmp_path / "club.db")) as database:
        # While the site's own table is locked, the hook cannot finish.
        database.execute("BEGIN EXCLUSIVE")
        async with site.device("Flo") as flo:
            await win_a_wordle(flo)
        site.kill()
        assert database.execute("SELECT * FROM results").fetchall() == []
    site.start()
    assert await until(lambda: site.results("Flo"), timeout=60) == ["wordle: won"]
