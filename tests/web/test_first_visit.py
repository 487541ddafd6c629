import pytest

from support.pages import IN_BROWSER, button, first_visit

pytestmark = IN_BROWSER


@pytest.mark.parametrize("title", ["Minesweeper", "Wordle", "Homework Roguelike"])
async def test_the_home_page_and_a_game_take_under_150_kb_and_offer_how_to_play(visit, url, title):
    page = await visit("about:blank")
    home, with_game = await first_visit(page, url, title)
    assert 0 < home < with_game < 150_000
    assert await button(page, "How to play").inner_text() == "How to play"
