"""What a person does on Kibitz's pages, and what they see there."""

from contextlib import asynccontextmanager

import pytest
from playwright.async_api import expect

from support.browser import DESKTOP, PHONE
from support.processes import ROOT
from support.waiting import until

DEVICES = pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
# The browser lives as long as the session, and Playwright's objects belong to the loop that made them.
IN_BROWSER = pytest.mark.asyncio(loop_scope="session")


def seat_link(url, seat):
    return f"{url}/#/room/{seat.room}?seat={seat.seat}&token={seat.token}"


def room_of(page):
    return page.url.partition("#/room/")[2]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def carry_on(page):
    return page.get_by_role("list", name="Carry on").get_by_role("link")


def heading(page, name):
    return page.get_by_role("heading", name=name, exact=True)


def field(page, label):
    return page.get_by_label(label, exact=True)


def figure(page, label):
    return page.locator(f'.figures div:has(dt:text-is("{label}")) dd').last


def toast(page):
    return page.locator(".toasts p").last


_NOTE_TEXTS = """(selector) => {
  const texts = [];
  const note = () => {
    for (const each of document.querySelectorAll(selector)) if (each.checkVisibility()) texts.push(each.textContent);
  };
  new MutationObserver(note).observe(document.body, { childList: true, characterData: true, subtree: true });
  return texts;
}"""


@asynccontextmanager
async def briefly_showing(page, selector, text):
    """Waits for a text that the block causes and that soon goes again. The page notes it, as polling could miss it."""
    texts = await page.evaluate_handle(_NOTE_TEXTS, selector)
    yield
    await until(lambda: texts.evaluate("(texts, text) => texts.some((each) => each.includes(text))", text), timeout=30)


async def press(locator, device):
    await (locator.tap() if device is PHONE else locator.click())


async def tap_on(locator):
    """Whatever lies over it gets the tap, as with a finger."""
    box = await locator.bounding_box()
    await locator.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


async def guess(page, word, device=DESKTOP):
    await button(page, "Enter").wait_for()
    if device is PHONE:
        for letter in word:
            await page.locator(f'.wordle-keys button:text-is("{letter}")').tap()
        await button(page, "Enter").tap()
    else:
        await page.keyboard.type(f"{word}\n")


async def todays_word(client):
    """Someone with no player can learn it by losing."""
    async with client.play(await client.create("wordle", daily=True)) as probe:
        for _ in range(6):
            await probe.move({"kind": "guess", "word": "xxxxx"})
        return probe.board.fields["answer"]


def wordle_row(page, row):
    return page.get_by_role("group", name="Guesses").get_by_role("img").nth(row)


_READ_CELL = """(canvas, [row, col, cols]) => {
  if (!canvas.offsetWidth) return "unpainted"; // A new round has replaced it since it was found.
  const side = canvas.parentElement.offsetWidth / cols, scale = canvas.width / canvas.offsetWidth;
  const is = (name, x, y) => {
    const at = [(col + x) * side - canvas.offsetLeft, (row + y) * side - canvas.offsetTop].map((px) => px * scale);
    const pixel = canvas.getContext("2d").getImageData(...at, 1, 1).data;
    const bytes = getComputedStyle(canvas).getPropertyValue(`--mines-${name}`).match(/\\w\\w/g);
    return bytes.every((byte, index) => Math.abs(parseInt(byte, 16) - pixel[index]) < 4);
  };
  if (is("hidden", 0.7, 0.1)) return is("flag", 0.5, 0.33) ? "flag" : "hidden";
  if (is("blast", 0.7, 0.1)) return "exploded";
  if (!is("open", 0.7, 0.1)) return "unpainted";
  return is("shade", 0.5, 0.33) ? "wrong flag" : is("ink", 0.6, 0.55) ? "mine" : "open";
}"""


class Minefield:
    """The board's canvas, read from its pixels."""

    def __init__(self, page, cols=9, device=DESKTOP):
        self.page, self.cols, self.device = page, cols, device
        self.field = page.locator(".mines-field")

    async def point(self, row, col):
        box = await self.field.bounding_box()
        side = box["width"] / self.cols
        return {"x": box["x"] + (col + 0.5) * side, "y": box["y"] + (row + 0.5) * side}

    async def open(self, row, col):
        await (self.page.touchscreen.tap if self.device is PHONE else self.page.mouse.click)(
            **await self.point(row, col)
        )

    async def flag(self, row, col):
        if self.device is not PHONE:
            return await self.page.mouse.click(**await self.point(row, col), button="right")
        await button(self.page, "Flag mode").tap()
        await self.open(row, col)
        return await button(self.page, "Flag mode").tap()

    async def look(self, row, col):
        return await self.field.locator("canvas").evaluate(_READ_CELL, [row, col, self.cols])

    async def shows(self, row, col, look):
        async def seen():
            return await self.look(row, col) == look

        await until(seen, timeout=30)


class Fingers:
    """Touches as a screen reports them, so that the browser itself decides what pans and what glides."""

    def __init__(self, session):
        self.session = session

    @classmethod
    async def on(cls, page):
        return cls(await page.context.new_cdp_session(page))

    async def _send(self, kind, points, **more):
        points = [{**point, "id": number} for number, point in enumerate(points)]
        await self.session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, **more})

    async def down(self, *points, **more):
        await self._send("touchStart", points, **more)

    async def move(self, *points, **more):
        await self._send("touchMove", points, **more)

    async def up(self, **more):
        await self._send("touchEnd", [], **more)


async def in_view(locator):
    await expect(locator).to_be_in_viewport(ratio=0.99)


async def axe_faults(page):
    await page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8"))
    return await page.evaluate("async () => (await axe.run()).violations.map(({ id }) => id)")


async def first_visit(page, url, title):
    """Bytes on the wire, with headers and an empty cache: for the home page, and then up to a game."""
    sizes, network = [], await page.context.new_cdp_session(page)
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    await network.send("Network.enable")
    await page.goto(url, wait_until="networkidle")
    home = sum(sizes)
    await button(page, f"Play {title}").click()
    await page.locator(".stage").wait_for()
    return home, sum(sizes)


def mines_at(*places, rows=9, cols=9):
    return {"rows": rows, "cols": cols, "mine_positions": [{"row": row, "col": col} for row, col in places]}


# A wall of mines down column 4. One click clears each side, and the middle cell needs a third.
WALL = mines_at(*[(row, 4) for row in range(9) if row != 4])
