#!/usr/bin/env python3
"""Measures the browser client in Chromium: the bytes of a first visit, and the time to draw the largest board."""

import asyncio
import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from kibitz_client import Client
from support.browser import DESKTOP, PHONE, Visitors, chromium
from support.pages import Minefield, first_visit, mines_at, seat_link
from support.processes import Server

RUNS = 11
SIDE = 128
# A page paints only the cells near its window, so the last screen is one that holds the whole board.
SCREENS = {
    "1280×800": DESKTOP,
    "360×720 at 2×": PHONE,
    "3200×3400, every cell in view": {"viewport": {"width": 3200, "height": 3400}},
}

# From the diff's arrival, before it is parsed, until the frame that shows it has been produced.
TIME_THE_DIFF = """
window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    this.addEventListener("message", ({ data }) => {
      if (data.length < 100000) return;
      const start = performance.now();
      requestAnimationFrame(() => {
        const score = document.querySelector(".mines-toolbar").textContent;
        setTimeout(() => { window.drawn = { ms: performance.now() - start, score } });
      });
    });
  }
};"""


async def draw_once(browser, client, device):
    seat = await client.create("minesweeper", mines_at((0, 0), rows=SIDE, cols=SIDE))
    async with Visitors(browser) as visit:
        page = await visit("about:blank", device)
        await page.add_init_script(TIME_THE_DIFF)
        await page.goto(seat_link(client.url, seat), wait_until="networkidle")
        if device["viewport"]["width"] > 3000:
            await page.evaluate("document.querySelector('main').style.maxWidth = 'none'")
            await page.evaluate("document.querySelector('.room').style.display = 'block'")
        await Minefield(page, SIDE, device).open(SIDE // 2, SIDE // 2)
        drawn = await (await page.wait_for_function("() => window.drawn")).json_value()
    assert str(SIDE * SIDE - 1) in drawn["score"], "the timed frame did not show the open board"
    return drawn["ms"]


async def main(url):
    async with chromium() as browser, Client(url) as client:
        print(f"Chromium {browser.version}")
        for game in await client.games():
            async with Visitors(browser) as visit:
                home, with_game = await first_visit(await visit("about:blank"), url, game["title"])
            print(f"home {home / 1000:.0f} KB, with a game of {game['title']} {with_game / 1000:.0f} KB")
        for name, device in SCREENS.items():
            times = [await draw_once(browser, client, device) for _ in range(RUNS)]
            print(f"{SIDE}×{SIDE} on {name}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        server = Server(folder, Path(folder) / "kibitz.db").start()
        try:
            asyncio.run(main(server.url))
        finally:
            server.kill()
