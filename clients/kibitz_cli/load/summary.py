from collections.abc import Iterator

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from kibitz_cli.load.tables import TIME_COLUMNS, facts, headline, time_rows, verdicts
from kibitz_cli.terminal.text import plain
from kibitz_protocol.views import Json

SHOWN_PROBLEMS = 5


def summary(report: Json) -> Iterator[RenderableType]:
    for name, figures in report["groups"].items():
        yield Text.assemble(plain(name, "bold cyan"), ": ", headline(figures))
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, header_style="dim")
        for column in TIME_COLUMNS:
            table.add_column(column, justify="left" if column == "ms" else "right", style="bold" * (column == "p99"))
        for row in time_rows(figures):
            table.add_row(*row)
        yield table
        for label, text in facts(figures):
            yield Text.assemble((f" {label}: ", "dim"), plain(text))
        yield ""

    checks = Table.grid(padding=(0, 2))
    for passed, label, found in verdicts(report):
        checks.add_row(Text("ok", "green") if passed else Text("FAIL", "bold red"), label, found)
    yield checks
    for problem in report["checks"]["problems"][:SHOWN_PROBLEMS]:
        yield plain(problem, "red")
    for notice in report["notices"]:
        yield plain(notice["text"], "yellow")
    yield Text("Passed", "bold green") if report["passed"] else Text("Failed", "bold red")
