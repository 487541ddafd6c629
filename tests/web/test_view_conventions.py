"""What the generic view makes of the fields and cells that have a meaning."""

from contextlib import asynccontextmanager

import pytest
from playwright.async_api import expect

from support.browser import SMALL_PHONE
from support.pages import IN_BROWSER, axe_faults, button, field, heading, seat_link, tap_on
from support.processes import Server

pytestmark = IN_BROWSER

SAY = {"label": "Say it", "action": {"kind": "say"}, "input": ["word", "count", "aloud"]}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("conventions")
    server = Server(folder, folder / "kibitz.db", "--game", "support.shown_games:Easel,support.shown_games:Chute")
    yield server.start().url
    server.kill()


@pytest.fixture
def easel(visit, client, url):
    """Ann's phone, and a function with which Bo sets the view."""

    @asynccontextmanager
    async def opened():
        ann = await client.create("easel", mode="coop", name="Ann")
        async with client.play(await client.join(ann.room, ann.invite, name="Bo")) as bo:
            yield await visit(seat_link(url, ann), SMALL_PHONE), lambda **view: bo.move({"kind": "show", **view})

    return opened


def in_a_row(*cells):
    return [{"row": 0, "col": col, **cell} for col, cell in enumerate(cells)]


def put(label, **place):
    return {"label": label, "action": {"kind": "put", **place}}


def squares(page, grid="Board"):
    return page.get_by_role("table", name=grid).locator("td > *")


def last_move(page):
    return expect(page.get_by_role("log").locator("p").last)


async def test_only_its_color_colours_a_cell_and_its_text_can_be_read(easel):
    async with easel() as (page, show):
        plain = [{"text": "bell (red)"}, {"text": "X"}, {"text": "O", "color": "url(x)"}, {"text": "O", "color": "nil"}]
        coloured = [{"text": "a", "color": "Navy"}, {"text": "b", "color": "#fe0"}, {"color": "red"}]
        await show(cells=in_a_row(*plain, *coloured))
        await expect(squares(page)).to_have_text(["bell (red)", "X", "O", "O", "a", "b", ""])
        read = "all => all.map(getComputedStyle).map((style) => [style.backgroundColor, style.color])"
        looks = await squares(page).evaluate_all(read)
        assert looks[:4] == [["rgb(237, 231, 218)", "rgb(23, 33, 30)"]] * 4
        white, black = "rgb(255, 255, 255)", "rgb(0, 0, 0)"
        assert looks[4:] == [["rgb(0, 0, 128)", white], ["rgb(255, 238, 0)", black], ["rgb(255, 0, 0)", black]]
        await expect(page.get_by_role("img", name="a, Navy")).to_be_visible()


async def test_words_fit_their_cells_on_a_phone(easel):
    async with easel() as (page, show):
        words = ["hammer", "WINDOW", "elephants", "snow leopard", "東京タワー"]
        await show(cells=[{"row": at // 4, "col": at % 4, "text": word} for at, word in enumerate(words)])
        await expect(squares(page)).to_have_text([*words, "", "", ""])
        measure = """all => all.slice(0, 5).map((cell) => {
          const text = document.createRange();
          text.selectNodeContents(cell);
          const fits = cell.scrollWidth <= cell.clientWidth && cell.scrollHeight <= cell.clientHeight;
          return [text.getClientRects().length, fits && parseFloat(getComputedStyle(cell).fontSize) >= 11];
        })"""
        assert await squares(page).evaluate_all(measure) == [[1, True]] * 3 + [[2, True], [1, True]]
        assert await page.evaluate("document.documentElement.scrollWidth") == 360


async def test_a_tap_plays_its_square_or_else_its_column_or_row_from_either_menu(easel):
    async with easel() as (page, show):
        size, own = {"rows": 3, "cols": 3}, {"actions": [put("Corner", row=0, col=2)]}
        await show(fields={**size, "actions": [put(f"Column {col}", col=col) for col in (0, 2)]}, hand=own)
        await button(page, "Corner").wait_for()
        for square, played in [(6, "row=None col=0"), (2, "row=0 col=2"), (5, "row=None col=2")]:
            await tap_on(squares(page).nth(square))
            await last_move(page).to_contain_text(played)
        await expect(page.get_by_role("group", name="Moves")).to_have_count(0)

        # A private grid of another shape keeps its own items.
        hand = {"actions": [put("Ace", row=0, col=0)]}
        await show(fields={**size, "actions": [put("Top", row=0)]}, hand=hand, hand_cells=in_a_row({"text": "A"}))
        await expect(squares(page, "Your hand")).to_have_text(["A"])
        await tap_on(squares(page).first)
        await last_move(page).to_contain_text("row=0 col=None")
        await button(page, "Ace").tap()
        await last_move(page).to_contain_text("row=0 col=0")

        await show(fields={**size, "actions": [put("Top", row=0), put("Left", col=0)]})
        await expect(page.get_by_role("group", name="Moves").get_by_role("button")).to_have_text(["Top", "Left"])


async def test_a_game_with_no_menu_is_played_by_column_too(visit, client, url):
    page = await visit(seat_link(url, await client.create("chute")), SMALL_PHONE)
    await button(page, "Column 2").wait_for()
    await tap_on(squares(page).nth(4))
    await last_move(page).to_have_text("col=1")


async def test_what_is_being_typed_into_several_inputs_survives_other_moves(easel):
    async with easel() as (page, show):
        await show(hand={"actions": [SAY]})
        await field(page, "Count").fill("2")
        await field(page, "Word").press_sequentially("ri")
        renamed = {**SAY, "label": "Say it now"}
        await show(fields={"rows": 1, "cols": 1}, hand={"score": 1, "actions": [put("Pass"), renamed]})
        await button(page, "Say it now").wait_for()
        await page.keyboard.type("v")
        await show(hand={"actions": [{**renamed, "action": {"kind": "say", "step": 1}}]})
        await expect(button(page, "Pass")).to_have_count(0)
        await page.keyboard.type("er")

        await show()
        await expect(field(page, "Word")).to_have_count(0)
        await show(hand={"actions": [{**renamed, "action": {"kind": "say", "step": 2}}]})
        await button(page, "Say it now").tap()
        await last_move(page).to_contain_text("word=river count=2 aloud=False step=2")
        await expect(field(page, "Word")).to_have_value("")


async def test_seats_times_a_question_help_and_standings(easel):
    async with easel() as (page, show):
        await heading(page, "In play").wait_for()
        await expect(button(page, "How to play")).to_have_count(0)
        fields = {
            "prompt": "Which <b>one</b>?",
            "choices": ["This", "That"],
            "help": "First this.\n\nThen that.",
            "used_ms": {"1": 1500, "2": 125_000},
            "best_ms": 250,
            "dice": {"1": 3, "6": 2},
            "standings": [{"seat": "2", "place": 1, "result": "9 pts"}, {"seat": "1", "place": 2, "result": "0 pts"}],
        }
        await show(fields=fields)
        await expect(heading(page, "Which <b>one</b>?")).to_be_visible()
        choices = page.get_by_role("list", name="Choices")
        await expect(choices.get_by_role("listitem")).to_have_text(["This", "That"])
        await expect(choices.get_by_role("button")).to_have_count(0)
        by_seat = page.get_by_role("table", name="Each player").locator("th, td")
        await expect(by_seat).to_have_text(["Name", "Used", "Ann (you)", "1.50 s", "Bo", "2:05"])
        await expect(page.get_by_role("term")).to_have_text(["Best", "Dice", "1", "6"])
        standings = page.get_by_role("table", name="Standings").locator("tbody :is(th, td)")
        await expect(standings).to_have_text(["1", "Bo", "9 pts", "2", "Ann", "0 pts"])

        await show(fields=fields, hand={"actions": [put("That", row=7), put("This", row=8)]})
        await button(page, "That").tap()
        await last_move(page).to_contain_text("row=7")
        await expect(page.get_by_text("That", exact=True)).to_have_count(1)
        assert await axe_faults(page) == []
        await button(page, "How to play").tap()
        await expect(page.get_by_role("dialog").locator("p")).to_have_text(["First this.", "Then that."])


async def test_a_field_with_such_a_name_and_another_kind_of_value_is_listed(easel):
    async with easel() as (page, show):
        await show(fields={"prompt": 3, "choices": 2, "help": True, "standings": ["Ann"], "left_ms": "soon"})
        await expect(page.get_by_role("definition")).to_have_count(5)
        assert set(await page.get_by_role("definition").all_inner_texts()) == {"3", "2", "Yes", "Ann", "soon"}
