"""What the generic view makes of the fields and keys that have a meaning."""

import pytest

from kibitz_engines import Action, Game, Options, View
from support.terminal import terminals

HOSTILE = "[b]x\x1b]0;t\x07"


class Shown(Options):
    fields: dict = {}
    cells: list[dict] = []


class Note(Action):
    title: str
    body: str


class Mirror(Game[Shown, Note]):
    """Shows its options."""

    name = "mirror"
    modes = ("coop",)
    shown: Shown
    notes: list[Note] = []

    @classmethod
    def start(cls, options, turn):
        return cls(options)

    def apply(self, action, turn):
        self.notes.append(action)

    def view(self):
        return View({"status": "playing", "notes": self.notes, **self.shown.fields}, self.shown.cells)


def row_of(*cells):
    return {"cells": [{"row": 0, "col": col, **cell} for col, cell in enumerate(cells)]}


COLOURED = row_of(
    {"text": "bell (red)"},
    {"text": "sky", "color": "Navy"},
    {"text": "sun", "color": "#ff0"},
    {"text": "odd", "color": f"blink {HOSTILE}"},
    {"text": "leaf", "color": "#00800080"},
    {"color": "tan"},
)


async def test_only_a_cells_color_colours_it_and_its_text_stays_readable():
    async with terminals(Mirror, COLOURED, width=120, colours="truecolor") as (player, _):
        parts = [part for line in player.screen.frame(24).lines for part in line if part.style and part.style.bgcolor]
        assert [(part.text.strip(), str(part.style)) for part in parts] == [
            ("sky", "#ffffff on #000080"),
            ("sun", "#000000 on #ffff00"),
            ("leaf", "#ffffff on #008000"),
            ("", "#000000 on #d2b48c"),
        ]


async def test_without_colour_a_cell_says_its_own():
    async with terminals(Mirror, COLOURED, width=120) as (player, _):
        assert "sky (Navy) sun (#ff0) odd leaf (#00800080) (tan)" in " ".join(player.shown().split())
    pieces = row_of({"text": "●", "color": "red"}, {"text": "●", "color": "blue"}, {"text": "◆", "color": "gold"})
    async with terminals(Mirror, pieces) as (player, _):
        assert "● (red) ● (blue) ◆ ◆ is gold" in " ".join(player.shown().split())


async def test_seats_get_their_names_and_times_their_form_and_other_shapes_stay_fields():
    lines = {
        "Left: Player 1 1:01:01, Player 2 0.25 s": {"left_ms": {"1": 3_661_000, "2": 250}},
        "Best: lap 1:05, laps 3": {"best": {"lap_ms": 65_000, "laps": 3}},
        "Over: -0:30": {"over_ms": -30_000},
        "Dice: 1 4, 2 0, 3 1, 4 2, 5 7": {"dice": {"1": 4, "2": 0, "3": 1, "4": 2, "5": 7}},
        "Prompt: 7": {"prompt": 7},
        "Choices: 1, 2": {"choices": [1, 2]},
        "Help: yes": {"help": True},
        "Standings: Ann, Bob": {"standings": ["Ann", "Bob"]},
    }
    fields = {name: value for field in lines.values() for name, value in field.items()}
    async with terminals(Mirror, {"fields": fields}, seats=2) as (player, *_):
        assert set(lines) <= set(player.shown().splitlines())


@pytest.mark.parametrize("place", [1, HOSTILE])
async def test_a_prompt_choices_help_and_standings_stay_text(place):
    standings = [{"seat": "1", "place": place, "result": HOSTILE}]
    fields = {"prompt": HOSTILE, "choices": [HOSTILE], "help": HOSTILE, "standings": standings}
    async with terminals(Mirror, {"fields": fields}) as (player, _):
        assert (await player.enter("/help")).count("[b]x") >= 4
        assert "How to play: [b]x" in player.shown(height=3)


async def test_several_texts_are_asked_for_one_by_one_and_escape_starts_again():
    menu = [{"label": "Write", "action": {"kind": "note"}, "input": ["title", "body"]}]
    async with terminals(Mirror, {"fields": {"actions": menu}}) as (player, _):
        assert "Write: type the title, then the body." in player.shown()
        assert "(title: Route 66): type the body." in await player.enter("Route 66")
        await player.prompt.press("escape")
        for line in ("Don't go", "12"):
            await player.enter(line)
        assert player.room.board.fields["notes"] == [{"kind": "note", "title": "Don't go", "body": "12"}]
