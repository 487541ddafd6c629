"""The page does what it shows, and leads back to what one has played."""

import re

from playwright.async_api import expect

from kibitz_client import Client
from kibitz_client.bots import STRATEGIES
from kibitz_server import Settings, create_app
from kibitz_testing.table import serving
from support.browser import SMALL_PHONE
from support.pages import (
    IN_BROWSER,
    WALL,
    button,
    carry_on,
    field,
    figure,
    guess,
    heading,
    in_view,
    room_of,
    seat_link,
    todays_word,
)
from support.waiting import until

pytestmark = IN_BROWSER


async def test_home_puts_unfinished_games_first_with_their_progress_and_drops_none(visit, client, url):
    page = await visit("about:blank", SMALL_PHONE)
    for rows in (9, 10, 11, 12):
        seat = await client.create("minesweeper", {**WALL, "rows": rows})
        async with client.play(seat) as room:
            await room.move({"kind": "reveal", "row": 4, "col": 4})
        await page.goto(seat_link(url, seat))
        await expect(figure(page, "Score")).to_have_text("1")
        await page.get_by_role("link", name="Kibitz").tap()
    await button(page, "Play Homework Roguelike").tap()
    await page.locator(".roguelike").wait_for()
    await page.get_by_role("link", name="Kibitz").tap()
    games = page.get_by_role("list", name="Carry on").get_by_role("link")
    await in_view(games.last)
    await button(page, "Show all 5").tap()
    await expect(games).to_contain_text([*(f"9 × {rows}, 1% open" for rows in (12, 11, 10, 9)), "Not started"])


async def test_home_says_that_a_race_is_in_play_before_ones_first_move(visit, client, url):
    seat = await client.create("wordle", mode="race")
    async with client.play(seat) as room:
        await room.move({"kind": "room.start", "countdown_ms": 0})
    page = await visit(seat_link(url, seat))
    await button(page, "Enter").wait_for()
    await page.get_by_role("link", name="Kibitz").click()
    await expect(carry_on(page)).to_contain_text("In play")


async def test_the_form_of_a_new_game_follows_settings_and_the_host_can_unlist_the_room(visit, client, url):
    page = await visit(f"{url}/#/new/minesweeper")
    await button(page, "Settings").click()
    await field(page, "List my games publicly").check()
    await page.get_by_role("dialog").get_by_label("Your name").press_sequentially("Ann Lee")
    await button(page, "Close").click()
    await expect(field(page, "List publicly")).to_be_checked()
    await expect(field(page, "Your name")).to_have_value("Ann Lee")
    await button(page, "Play").click()
    await expect(page.get_by_text("Public", exact=True)).to_be_visible()
    assert (await client.view(room_of(page))).room["seats"]["1"]["name"] == "Ann Lee"

    async def listed():
        return room_of(page) in [room["id"] for room in (await client.lobby("minesweeper"))["rooms"]]

    async def unlisted():
        return not await listed()

    assert await listed()
    await field(page, "List this room").uncheck()
    await expect(page.get_by_text("Public", exact=True)).to_be_hidden()
    await until(unlisted)


async def test_an_earlier_round_is_listed_and_its_replay_is_shared_at_a_moment(visit, client, url):
    seat = await client.create("minesweeper", WALL)
    async with client.play(seat) as room:
        await room.move({"kind": "reveal", "row": 0, "col": 0})
        await room.restart()
    page = await visit(f"{url}/#/room/{seat.room}", permissions=["clipboard-read", "clipboard-write"])
    await page.get_by_role("link", name="Replay of round 1").click()
    await field(page, "Position").fill("300")
    await button(page, "Copy a link to this moment").click()
    await expect(page.locator(".announcements")).to_contain_text("Copied")
    friend = await visit(await page.evaluate("navigator.clipboard.readText()"))
    await expect(button(friend, "Play")).to_be_visible()
    await expect(field(friend, "Position")).to_have_value("300")


async def test_a_daily_won_after_show_answer_is_no_win(visit, client, url):
    answer = await todays_word(client)
    page = await visit(f"{url}/#/daily")
    await button(page, "Play today's Wordle").click()
    await guess(page, "\n".join(letter * 5 for letter in "wxyz"))
    await button(page, "Show Answer").click()
    await button(page, "Show it").click()
    await expect(page.get_by_test_id("answer")).to_have_text(answer)
    await guess(page, answer)
    for label, value in {"Played": "1", "Won": "0%", "Streak": "0"}.items():
        await expect(figure(page, label)).to_have_text(value)


async def test_a_daily_that_is_won_after_midnight_says_that_it_is_not_ranked(
    visit, tmp_path, midnight_far, skip_to_midnight
):
    app = create_app(Settings(store=str(tmp_path / "kibitz.db"), time_zone=midnight_far))
    async with serving(app) as url, Client(url) as client:
        seat, day = await client.create("wordle", daily=True), (await client.server())["today"]
        word = await todays_word(client)
        page = await visit(seat_link(url, seat))

        async def the_day_is_over():
            return (await client.server())["today"] != day

        skip_to_midnight()
        await until(the_day_is_over)
        await guess(page, word)
        await expect(page.get_by_text("not ranked, because the puzzle's day ended")).to_be_visible()
        await page.close()


async def test_an_ordinary_wordle_won_under_the_name_given_at_home_is_marked_on_its_leaderboard(visit, serve, tmp_path):
    (tmp_path / "answers.txt").write_text("apple")
    server = serve("--answers", tmp_path / "answers.txt")
    async with Client(server.url) as client, client.play(await client.create("wordle", daily=True)) as daily:
        await daily.move({"kind": "guess", "word": "apple"})
    page = await visit(server.url)
    await field(page, "Your name").fill("Ann")
    await button(page, "Play Wordle").click()
    await guess(page, "apple")
    await page.get_by_role("link", name="Leaderboard", exact=True).click()
    await expect(page.locator("tbody tr")).to_have_text([re.compile(r"Ann \(you\)1/6")])


async def test_todays_leaderboard_moves_on_at_midnight(visit, url):
    page = await visit("about:blank")
    await page.clock.install()
    await page.goto(f"{url}/#/daily")
    await page.get_by_role("link", name="Today's best").first.click()
    await field(page, "Day").wait_for()

    async def tomorrow(route):
        await route.fulfill(json={**await (await route.fetch()).json(), "today": "2099-01-01"})

    await page.route("**/api/server", tomorrow)
    await expect(page.locator(".loading")).to_have_count(0)
    async with page.expect_request(re.compile("leaderboards.*day=2099-01-01")):
        await page.clock.fast_forward(11_000)
    await expect(field(page, "Day")).to_have_value("2099-01-01")


async def test_live_now_leaves_out_a_room_that_its_player_has_left(visit, serve):
    server = serve("--heartbeat-seconds", "0.5")
    async with Client(server.url) as client:
        left, stayed = [await client.create("minesweeper", name=name, public=True) for name in ("Left", "Stayed")]
        async with client.play(left) as room:
            await room.move({"kind": "flag", "row": 0, "col": 0, "on": True})
        async with client.play(stayed):
            page = await visit(server.url)
            await expect(heading(page, "Live now")).to_be_visible()
            await expect(page.get_by_role("list", name="Live games").get_by_role("link")).to_have_text(
                [re.compile("Stayed")]
            )


async def test_a_nameless_winner_signs_and_finds_their_row_marked_in_the_right_category(visit, serve):
    server = serve("--no-rate-limits")
    async with Client(server.url) as client:
        for difficulty in ("beginner", "intermediate"):
            seat = await client.create("minesweeper", {"difficulty": difficulty, "no_guess": True})
            async with client.play(seat) as room:
                while room.board.status != "won":
                    await (room.restart() if room.board.finished else room.move(STRATEGIES["minesweeper"](room.board)))
    page = await visit(seat_link(server.url, seat))
    await button(page, "Use this name").click()
    await expect(page.get_by_role("alert")).to_have_text("Type a name that others can read.")
    await field(page, "Your name").fill("Ann")
    await button(page, "Use this name").click()
    await expect(button(page, "Use this name")).to_be_hidden()
    await page.get_by_role("link", name="Leaderboard", exact=True).click()
    await expect(page.get_by_role("radio", name="Intermediate, no guessing")).to_be_checked()
    await expect(page.locator("tr.own")).to_contain_text("Ann (you)")


async def test_a_challenges_list_shows_ties_whole_and_gives_a_peek_no_medal(visit, client, url):
    challenge = await client.create_challenge("wordle", {"answer": "apple"})
    wrong, right = {"kind": "guess", "word": "crane"}, {"kind": "guess", "word": "apple"}
    plays = {
        "Peek": [*[wrong] * 4, {"kind": "peek"}, right],
        "Fair": [*[wrong] * 5, right],
        "X": [wrong] * 6,
        "Y": [wrong] * 6,
    }
    for name, moves in plays.items():
        seat = await client.create("wordle", challenge=challenge, name=name)
        async with client.play(seat) as room:
            for move in moves:
                await room.move(move)
        await client.results(seat.room)
    page = await visit(f"{url}/#/challenge/{challenge}")
    await expect(page.locator("tbody tr")).to_have_text([re.compile(row) for row in ["^1Fair", "^2Peek", "^2X", "^2Y"]])
    await expect(page.locator(".place[data-place=false]")).to_have_text(["2", "2", "2"])
