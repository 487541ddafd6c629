"""A game that runs for ever in whichever method it is told to."""

import os
import time

from kibitz_engines import Action, Game, Options, Standing, View

MENDED = bool(os.environ.get("MENDED"))


class Where(Options):
    loops_in: str = ""

    def __post_init__(self):
        loop_if(self.loops_in == "options")


class Go(Action):
    loops_in: str = ""
    busy_ms: int = 0

    def __post_init__(self):
        loop_if(self.loops_in == "action")


def loop_if(asked):
    while asked and not MENDED:
        pass


class Looping(Game[Where, Go]):
    name = "looping"
    modes = ("solo", "coop", "race")
    reports_cells = True
    loops_in: str = ""
    moves: int = 0

    @classmethod
    def start(cls, options, turn):
        loop_if(options.loops_in == "start")
        return cls()

    @classmethod
    def cell_count(cls, options):
        loop_if(options.loops_in == "cell_count")
        return 0

    @classmethod
    def category(cls, options):
        loop_if(options.loops_in == "category")

    @classmethod
    async def prepare(cls, options, prep):
        await prep.pause()
        loop_if(options.loops_in == "prepare")
        return options

    def needs_look_up(self, action):
        loop_if(action.loops_in == "needs_look_up")
        return action.loops_in == "look_up"

    async def look_up(self, action, prep):
        loop_if(True)

    def apply(self, action, turn):
        self.loops_in, self.moves = action.loops_in, self.moves + 1
        busy_until = time.thread_time() + action.busy_ms / 1000
        while time.thread_time() < busy_until:
            pass
        while self.loops_in == "sleep":
            time.sleep(0.01)
        if self.loops_in == "catching":
            try:
                loop_if(True)
            except BaseException:
                return
        if self.loops_in == "on_deadline":
            turn.deadline = turn.now + 1
        loop_if(self.loops_in == "apply")

    def on_deadline(self, turn):
        loop_if(True)

    def on_round_end(self):
        loop_if(self.loops_in == "on_round_end")

    def view(self):
        loop_if(self.loops_in == "view")
        return View({"status": "playing", "moves": self.moves}, self.cells())

    def cells(self):
        loop_if(self.loops_in == "cells")
        yield from ()

    def masked_view(self):
        loop_if(self.loops_in == "masked_view")
        return View({"status": "playing"})

    def private_view(self, seat):
        loop_if(self.loops_in == "private_view")

    def standing(self, elapsed_ms):
        loop_if(self.loops_in == "standing")
        return Standing((0,), "")


def go(loops_in="", **more):
    return {"kind": "go", "loops_in": loops_in, **more}
