"""`kibitz serve`, which writes down each file of Kibitz that it enters between SIGUSR1 and SIGUSR2."""

import asyncio
import re
import signal
import sys

from kibitz_cli.main import main

entered = []


def note(frame, event, _):
    if event == "call" and (
        found := re.search(r"kibitz_(?:server/|(?=engines/|protocol/))(.*)", frame.f_code.co_filename)
    ):
        entered.append(found[1])


def begin():
    entered.clear()
    print("tracing", flush=True)
    sys.setprofile(note)


def end():
    sys.setprofile(None)
    print("entered", *entered, flush=True)


# Through the event loop, so that neither cuts into a callback.
signal.signal(signal.SIGUSR1, lambda *_: asyncio.get_running_loop().call_soon_threadsafe(begin))
signal.signal(signal.SIGUSR2, lambda *_: asyncio.get_running_loop().call_soon_threadsafe(end))
main()
