"""Reads the keyboard a key at a time, or a pipe a line at a time, without blocking the event loop."""

import asyncio
import codecs
import os
import re
import sys
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from threading import Thread

UP, DOWN, LEFT, RIGHT, ENTER, BACKSPACE, ESCAPE = "up", "down", "left", "right", "enter", "backspace", "escape"
ARROWS = {UP: (-1, 0), DOWN: (1, 0), LEFT: (0, -1), RIGHT: (0, 1)}

_END = "\x04"
_NAMES = {"\r": ENTER, "\n": ENTER, "\r\n": ENTER, "\x7f": BACKSPACE, "\b": BACKSPACE, "\x1b": ESCAPE, "\x15": ESCAPE}
_NAMES |= {f"\x1b{lead}{end}": key for lead in "[O" for end, key in zip("ABCD", (UP, DOWN, RIGHT, LEFT), strict=True)}
_KEY = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|\r\n|.", re.DOTALL)

if sys.platform == "win32":
    from kibitz_cli.terminal.windows_console import input_records, text_of

    @contextmanager
    def key_by_key() -> Iterator[None]:
        yield

    def _typed() -> Iterator[str]:
        return text_of(input_records())

else:
    import termios
    import tty

    @contextmanager
    def key_by_key() -> Iterator[None]:
        before = termios.tcgetattr(0)
        tty.setcbreak(0)
        try:
            yield
        finally:
            termios.tcsetattr(0, termios.TCSAFLUSH, before)

    def _typed() -> Iterator[str]:
        return codecs.iterdecode(iter(lambda: os.read(0, 1024), b""), "utf-8", "ignore")


async def keys() -> AsyncIterator[str]:
    """Each is one printable character, or one of the names above. Ctrl-D ends them."""
    async for text in _from_thread(_typed()):
        for key in _KEY.findall(text):
            if key == _END:
                return
            if key in _NAMES or key.isprintable():
                yield _NAMES.get(key, key)


def lines(most: int | None = None) -> AsyncIterator[str]:
    # Not `sys.stdin`: Python cannot exit while a thread is inside that.
    return _from_thread(islice(open(0, encoding="utf-8-sig", errors="replace", closefd=False), most))


async def _from_thread(source: Iterable[str]) -> AsyncIterator[str]:
    loop, queue = asyncio.get_running_loop(), asyncio.Queue[str | None]()

    def read() -> None:
        with suppress(RuntimeError):  # The loop has closed.
            for text in source:
                loop.call_soon_threadsafe(queue.put_nowait, text)
            loop.call_soon_threadsafe(queue.put_nowait, None)

    Thread(target=read, daemon=True).start()
    while (text := await queue.get()) is not None:
        yield text
