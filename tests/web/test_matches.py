"""Playing a stranger, from the button on the home page to the ladder."""

import asyncio
import json
import os
import re
from pathlib import Path

import pytest
from playwright.async_api import expect

from kibitz_client.bots import STRATEGIES
from kibitz_protocol import RoomView
from support.browser import SMALL_PHONE
from support.pages import IN_BROWSER, axe_faults, briefly_showing, button, field, guess, heading, in_view, room_of
from support.players import person
from support.processes import ROOT, Server
from support.waiting import until
from support.wire import get, playing, request

pytestmark = IN_BROWSER

FLAGS = ["--no-rate-limits", "--game=tictactoe:TicTacToe", "--game=support.seated_games:Plain"]
ENV = {"PYTHONPATH": os.pathsep.join([str(ROOT / "tests"), str(ROOT / "examples/tictactoe")])}
SIZES = [(844, 390), (1280, 720), (360, 640)]
NEVER_THE_ANSWER = ["books", "cards", "desks", "farms", "girls", "hills"]
IN_A_ROOM = re.compile("#/room/")


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("matches")
    server = Server(folder, folder / "kibitz.db", *FLAGS, "--match-away-seconds=1.5", env=ENV).start()
    yield server.url
    server.kill()


async def look(page, name):
    assert await axe_faults(page) == [], name
    assert await page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], name
    await picture(page, name)


async def picture(page, name):
    """Set KIBITZ_SCREENSHOTS to a folder to keep pictures at three sizes."""
    if folder := os.environ.get("KIBITZ_SCREENSHOTS"):
        for width, height in SIZES:
            await page.set_viewport_size({"width": width, "height": height})
            await page.screenshot(path=Path(folder) / f"match-{name}-{width}x{height}.png")


async def phone(visit, url, name):
    page = await visit(url, SMALL_PHONE)
    await field(page, "Your name").fill(name)
    return page


def stranger(page, title):
    return page.get_by_role("button", name=f"Play a stranger at {title}")


def text(page, words):
    return page.locator("#app").get_by_text(words).first


def result(page):
    return page.get_by_role("region", name="Result")


def is_poll(sent):
    return "/api/tickets/" in sent.url and sent.method == "GET"


async def queue_has(url, game, count):
    async def counted():
        return (await get(url, "/api/waiting"))["waiting"][game] == count

    await until(counted, timeout=15)


def followed_view(page):
    """What the page's own socket is told. A second socket would take its seat."""
    view = RoomView()

    def hear(frame):
        if (message := json.loads(frame))["type"] in ("snapshot", "diff"):
            view.apply(message)

    page.on("websocket", lambda socket: socket.on("framereceived", hear))
    return view


async def solve(page, view):
    await button(page, "Enter").wait_for()
    [seat] = [seat for seat, shown in view.room["seats"].items() if shown["name"] == "Ann"]
    while not view.boards[seat].finished:
        made = view.boards[seat].fields["guesses"]
        # From this first word the solver finds every answer. From its own it misses one.
        await guess(page, STRATEGIES["wordle"](view.boards[seat])["word"] if made else "crane")
        await until(lambda made=made: view.boards[seat].fields["guesses"] != made)


async def test_two_phones_race_see_their_ratings_change_and_have_a_rematch(visit, url):
    ann = await phone(visit, url, "Ann")
    view = followed_view(ann)
    await stranger(ann, "Wordle").tap()
    await queue_has(url, "wordle", 1)
    bo = await phone(visit, url, "Bo")
    await expect(stranger(bo, "Wordle")).to_contain_text("1 waiting")
    await look(bo, "home")
    await stranger(bo, "Wordle").tap()
    await expect(ann.get_by_role("list", name="Players")).to_contain_text(re.compile(r"Bo\s*Rating 1500"))
    await expect(text(ann, re.compile("^Rated$"))).to_be_visible()
    await picture(ann, "countdown")
    await in_view(button(bo, "Enter"))
    await picture(bo, "racing")
    assert not re.search("host|invite|code", await bo.locator("main").inner_text(), re.IGNORECASE)

    await solve(ann, view)
    await expect(text(ann, "Your result stands if you go")).to_be_visible()
    await picture(ann, "finished-first")
    await guess(bo, "\n".join(NEVER_THE_ANSWER))
    await expect(result(ann)).to_contain_text(re.compile(r"You win!.*Ann.*1605 \+105.*Bo.*1395 −105"))
    await expect(result(bo)).to_contain_text(re.compile("Ann. wins.*1395"))
    await in_view(result(bo))
    await button(bo, "Rematch").tap()
    await expect(text(ann, re.compile("Bo. wants a rematch"))).to_be_visible()
    await in_view(button(ann, "Rematch"))
    await look(ann, "result")
    await button(ann, "Rematch").tap()
    await expect(text(bo, "A rematch is not rated")).to_be_visible()

    # Not a tap, because the countdown's end could move the button from under it.
    await button(bo, "Leave the match").dispatch_event("click")
    await expect(bo.get_by_role("dialog")).to_contain_text("Leaving is last place.")
    await button(bo, "Leave").tap()
    await expect(heading(bo, "You left the match")).to_be_visible()
    await expect(result(ann)).to_contain_text(re.compile("You win!.Bo. left"))
    await expect(text(ann, "has gone, so there is no rematch")).to_be_visible()
    await expect(button(ann, "Rematch")).to_have_count(0)
    await picture(ann, "rival-left")

    room = room_of(ann)
    await ann.go_back()
    await expect(stranger(ann, "Wordle")).to_be_visible()
    await ann.goto(f"{url}/#/leaderboards/wordle")
    await ann.get_by_role("link", name="ladder").tap()
    await expect(ann.locator("tbody tr")).to_have_text([re.compile(r"1Ann \(you\)16051"), re.compile("2Bo13951")])
    await look(ann, "ladder")
    await ann.get_by_role("link", name="Bo", exact=True).tap()
    await expect(ann.get_by_role("table", name="Rated rounds")).to_contain_text(re.compile("Wordle.*Ann.*1395"))
    await look(ann, "player")
    await ann.goto(f"{url}/#/screen/{room}")
    await expect(text(ann, "too few players were left")).to_be_visible()
    await picture(ann, "screen")
    await ann.goto(f"{url}/#/replay/{room}?round=2&t=999")
    await expect(text(ann, "Replay · round 2")).to_be_visible()


async def test_someone_alone_is_offered_a_bot_and_plays_it(visit, url):
    page = await phone(visit, url, "Ann")
    await page.clock.install()
    await stranger(page, "Minesweeper").tap()
    await expect(page.get_by_role("timer")).to_be_visible()
    await expect(button(page, "Play a bot")).to_have_count(0)
    await page.clock.fast_forward(5000)
    await in_view(page.get_by_role("link", name="Invite a friend"))
    await look(page, "alone")
    await button(page, "Play a bot").tap()
    await expect(page.get_by_role("list", name="Players")).to_contain_text("Bot 1")
    await expect(text(page, "A round with a bot is not rated")).to_be_visible()
    await page.locator(".mines-field").tap()
    await expect(page.get_by_role("table", name="Standings").locator(".own .result")).not_to_have_text(
        re.compile("^(0|$)")
    )


async def test_a_versus_game_with_no_view_is_played_and_whoever_stays_away_is_told_that_they_lost(visit, url):
    pages = [await phone(visit, url, name) for name in ("Ann", "Bo")]
    for page in pages:
        await stranger(page, "Tic-tac-toe").tap()
    for page in pages:
        await page.locator(".stage").wait_for()
    first, second = pages if await heading(pages[0], "Your turn").count() else pages[::-1]
    await picture(first, "versus")
    for page, row, col in [(first, 1, 1), (second, 2, 1), (first, 1, 2), (second, 2, 2), (first, 1, 3)]:
        await expect(heading(page, "Your turn")).to_be_visible()
        await button(page, f"Row {row}, column {col}").tap()
    await expect(heading(first, "You win!")).to_be_visible()
    await expect(result(first).locator(".own")).to_contain_text("1605 +105")
    await look(second, "versus-result")

    for page in pages:
        await button(page, "New stranger").tap()
    for page in pages:
        await button(page, "Leave the match").wait_for()
        await page.locator(".stage").wait_for()
    async with briefly_showing(first, ".away-clock", "is away, and loses in"):
        await second.get_by_role("link", name="Kibitz").tap()
    await look(first, "away")
    await expect(result(first)).to_contain_text("was away too long")
    await second.go_back()
    await expect(result(second)).to_contain_text("You were away too long, which counts as last place.")
    await expect(result(second).locator(".own .change.down")).to_be_visible()
    await picture(second, "put-out")


async def test_after_a_no_show_one_player_waits_again_and_the_other_is_told(visit, serve):
    url = serve(*FLAGS, "--match-arrive-seconds=5", env=ENV).url
    ann, bo = [await phone(visit, url, name) for name in ("Ann", "Bo")]
    tickets, wake = [], asyncio.Event()
    ann.on("request", lambda sent: sent.url.endswith("/api/tickets") and tickets.append(sent))

    async def slowly(route):
        await wake.wait()
        await route.continue_()

    await bo.route("**/seats", slowly)
    await stranger(ann, "Tic-tac-toe").tap()
    await stranger(bo, "Tic-tac-toe").tap()
    await expect(text(ann, re.compile("Waiting for .Bo. to arrive: 0:0"))).to_be_visible()
    await picture(ann, "arriving")
    await expect(text(ann, re.compile("Bo. did not come. You are at the front"))).to_be_visible()
    wake.set()
    await expect(heading(bo, "You missed this match")).to_be_visible()
    await picture(ann, "no-show")
    await look(bo, "missed")
    missed = room_of(bo)
    await button(bo, "New stranger").tap()
    await ann.locator(".stage").wait_for()
    assert len(tickets) == 1
    for page in ("screen", "replay"):
        await bo.goto(f"{url}/#/{page}/{missed}")
        await expect(text(bo, "called off")).to_be_visible()


async def test_a_ticket_lasts_as_long_as_someone_is_looking_at_its_page(visit, url):
    visit.expected.append("status of 404")
    page = await phone(visit, url, "Ann")
    await stranger(page, "Homework Roguelike").dblclick()
    await queue_has(url, "roguelike", 1)
    async with page.expect_request(is_poll):
        await page.reload()
    await expect(heading(page, "Looking for a stranger")).to_be_visible()

    await page.clock.install()  # Not sooner, because it hides from the page that it was reloaded.
    await page.get_by_role("link", name="TV").tap()
    await expect(heading(page, "Nothing is on")).to_be_visible()
    await page.go_back()
    await expect(text(page, "You are not in the queue")).to_be_visible()
    async with page.expect_request(is_poll) as polled:
        await button(page, "Play a stranger").tap()

    # A phone sleeps, and its ticket is gone when it wakes.
    poll = await polled.value
    await page.clock.fast_forward(60_000)  # Its poll times out, so it also asks after the old ticket once more.
    async with page.expect_request(lambda sent: is_poll(sent) and sent.url != poll.url):
        await request(
            url, "DELETE", poll.url.removeprefix(url), headers={"Kibitz-Player": poll.headers["kibitz-player"]}
        )

    other = await page.context.new_page()
    await other.goto(page.url)
    await expect(heading(page, "You are waiting elsewhere")).to_be_visible()
    await queue_has(url, "roguelike", 1)
    await other.goto("about:blank")
    await queue_has(url, "roguelike", 0)


async def test_a_wait_outlasts_a_restart_and_a_cancel_that_comes_too_late_offers_the_match(visit, serve):
    visit.expected += ["ERR_", "status of 409", "status of 403"]
    server = serve(*FLAGS, env=ENV)
    page = await visit("about:blank", SMALL_PHONE)
    await page.route("**/api/waiting", lambda route: route.fulfill(status=403, json={}))
    await page.goto(server.url)
    await stranger(page, "Plain").wait_for()
    server.kill()
    await stranger(page, "Plain").tap()
    await expect(text(page, "this page waits for it")).to_be_visible()
    await asyncio.to_thread(server.start)
    await queue_has(server.url, "plain", 1)
    server.kill()
    await expect(text(page, "Still trying")).to_be_visible()
    await asyncio.to_thread(server.start)

    # The page's request for its seat is held up, so that it has yet to leave the queue when it cancels.
    held = []
    await page.route("**/seats", lambda route: held.append(route), times=1)
    rival = await person(server.url, "Bo")
    await rival.ticket("plain", "versus")
    async with playing(server.url, await rival.seat_in(await rival.matched())):
        await until(lambda: held)
        await button(page, "Cancel").tap()
        await expect(heading(page, "A rival has just been found")).to_be_visible()
        await held[0].abort()
        await button(page, "Play").tap()
        await expect(page).to_have_url(IN_A_ROOM)
        await page.locator(".stage").wait_for()
