from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from kibitz_cli.terminal.games.menu import MenuView
from kibitz_cli.terminal.games.view import Scene
from kibitz_cli.terminal.parts import bar, dotted
from kibitz_cli.terminal.text import plain
from kibitz_protocol.views import Json

STAGES = 10
SKILLS = {
    "philosophy": "take half your willpower",
    "maths": "ask you a question",
    "english": "give you a free attack",
    "korean": "take a quarter of your willpower",
    "pe": "raise your willpower",
}
CAUSES = {
    "won": "All the homework is done",
    "hp": "Your willpower ran out",
    "due_date": "The book fell due",
    "term": "The term ended",
}


def _meter(label: str, value: int, most: int, colour: str) -> Text:
    return Text.assemble(f"{label:<10}", bar(value, most, colour), plain(f" {value}/{most}"))


def _health(player: Json) -> str:
    share = player["hp"] / max(1, player["max_hp"])
    return "green" if share > 0.5 else "yellow" if share > 0.25 else "red"


def _span(ends: list[int], extra: int = 0) -> str:
    return f"{ends[0] + extra}–{ends[1] + extra}"


def _weapon(label: str, weapon: Json) -> Text:
    numbers = f" ({weapon['grade']}) +{weapon['damage']} focus, +{weapon['heal']} sleep"
    return Text.assemble(f"{label:<10}", plain(weapon["name"], "magenta"), plain(numbers))


def _intent(book: Json) -> Text:
    what, style = {
        "attack": (f"attack for {_span(book['damage'])}", "red"),
        "heal": (f"grow by {_span(book['heal'])} pages", "yellow"),
        "shield": ("shield itself", "cyan"),
        "skill": (SKILLS.get(book["subject"], "use its skill"), "magenta"),
    }[book["intent"]]
    return Text.assemble(f"{'Next':<10}", plain(f"It will {what}.", f"bold {style}"))


def _menu(fields: Json) -> Table:
    table = Table("", "", "Gives", "Costs", box=None, header_style="dim", pad_edge=False, padding=(0, 1, 0, 0))
    for number, item in enumerate(fields["actions"], 1):
        terms, name = fields["choices"][item["action"]["kind"]], item["label"].partition(" (")[0]
        table.add_row(Text(str(number), "bold cyan"), plain(name, "bold"), plain(terms["gives"]), plain(terms["costs"]))
    return table


class RoguelikeView(MenuView):
    def draw(self, scene: Scene) -> RenderableType:
        fields = scene.board.fields
        # A player's menu is beside the prompt. A watcher gets it here.
        menu = [_menu(fields)] if not scene.seat and fields.get("actions") and "choices" in fields else []
        return Group(*self._lines(fields), *menu)

    def ask(self, scene: Scene) -> RenderableType:
        fields = scene.board.fields
        return _menu(fields) if "choices" in fields and "question" not in fields else super().ask(scene)

    def progress(self, scene: Scene) -> Text:
        player = scene.board.fields["player"]
        return bar(player["hp"], player["max_hp"], _health(player), 10)

    def _lines(self, fields: Json) -> Iterator[Text]:
        player = fields["player"]
        days = f"{fields['days_used']} of {fields['term_days']} days used"
        yield dotted([plain(f"Stage {fields['stage']} of {STAGES}", "bold"), plain(days)])
        yield _meter("Willpower", player["hp"], player["max_hp"], _health(player))
        if "weapon" not in fields:  # It is masked.
            return
        weapon, book = fields["weapon"], fields["book"]
        focus, sleep = _span(player["damage"], weapon["damage"]), _span(player["heal"], weapon["heal"])
        figures = map(plain, (f"Understanding {player['level']}", f"Focus {focus}", f"Sleep {sleep}"))
        yield Text(" " * 10) + dotted([*figures, Text("reviewed" * player["reviewed"], "green")])
        yield _weapon("Holding", weapon)
        if "offer" in fields:
            yield _weapon("On offer", fields["offer"])
        notes = fields.get("notes", {})
        if fields["phase"] in ("reward", "offer") and notes:
            yield plain(notes.get("offer", notes["weapon"]), "dim")
        if summary := fields.get("summary"):
            totals = f"{summary['days']} days, {summary['pages']} pages, peak understanding {summary['peak_level']}"
            yield plain(f"{CAUSES.get(summary['cause'], 'The run ended')}: {totals}.", "bold")
        elif fields["phase"] in ("battle", "question"):
            due = plain(f"due in {book['days_left']} days", "bold red" if book["days_left"] <= 5 else "")
            yield Text()
            yield dotted([plain(book["title"], "bold"), plain(book["subject"]), due])
            yield _meter("Pages", book["pages"], book["max_pages"], "blue")
            yield plain(fields["question"]["text"], "bold yellow") if "question" in fields else _intent(book)
            yield plain(notes.get("book", ""), "dim")
