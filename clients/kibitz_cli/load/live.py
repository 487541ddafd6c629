"""What a run is doing right now."""

from rich import box
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from kibitz_cli.load.tables import ms
from kibitz_cli.terminal.text import plain
from kibitz_client.load.samples import Key, now
from kibitz_client.load.scenario import Scenario
from kibitz_client.load.tally import Tally, by_name

REDRAW_S = 0.5
SPARK_STEPS = 16
SPARKS = "▁▂▃▄▅▆▇█"


class LiveDisplay:
    """Where the output is no terminal, it prints only the name of each stage as that begins."""

    def __init__(self, scenario: Scenario, console: Console) -> None:
        self.live = Live(console=console, auto_refresh=False, transient=True)
        self._scenario = scenario
        self._made = 0
        self._stage = ""
        self._drawn_at = 0.0

    def on_room_made(self) -> None:
        self._made += 1
        if self._is_due("Making rooms"):
            rooms = sum(group.rooms for group in self._scenario.groups if not group.matches)
            self.live.update(self._bar(self._made, rooms, f"{self._made:,} of {rooms:,}"), refresh=True)

    def on_progress(self, tally: Tally) -> None:
        schedule, time = tally.schedule, now()
        stage = "Connecting" if time < schedule.plays_at else "Playing" if time < schedule.ends_at else "Checking"
        if self._is_due(stage):
            gone, whole = time - schedule.began_at, schedule.ends_at - schedule.began_at
            note = f"{gone - whole:.0f} s" if stage == "Checking" else f"{whole - gone:.0f} s left. Ctrl-C ends early."
            errors = ", ".join(f"{code} × {count:,}" for code, count in by_name(tally.errors).most_common())
            cpu = " ".join(f"{effort.cpu_now:.0%}" for effort in tally.efforts)
            footer = Text.assemble(("Tester CPU ", "dim"), cpu, ("   Errors ", "dim"), plain(errors or "none"))
            self.live.update(Group(self._bar(gone, whole, note), self._table(tally), footer), refresh=True)

    def _is_due(self, stage: str) -> bool:
        changed, self._stage = stage != self._stage, stage
        if not self.live.console.is_terminal:
            if changed:
                self.live.console.print(stage)
            return False
        if changed or now() - self._drawn_at >= REDRAW_S:
            self._drawn_at = now()
            return True
        return False

    def _bar(self, done: float, whole: float, note: str) -> RenderableType:
        line = Table.grid(padding=(0, 2))
        line.add_row(Text(self._stage, "bold"), ProgressBar(whole, done, width=30), Text(note, "dim"))
        return line

    def _table(self, tally: Tally) -> Table:
        schedule = tally.schedule
        # The latest step for which every worker has reported.
        step = schedule.step(min(now() - REDRAW_S, schedule.ends_at)) - 1
        table = Table("", box=box.SIMPLE_HEAD, header_style="dim", pad_edge=False, collapse_padding=True)
        for column in ("clients", "moves/s", "ack p50", "ack p99", "view p99"):
            table.add_column(column, justify="right")
        table.add_column("ack p99 so far", style="cyan", no_wrap=True)
        for index, group in enumerate(self._scenario.groups):

            def time(name: str, percent: int, at: int, index: int = index) -> float | None:
                histogram = tally.times.get(Key(index, name, at))
                return histogram.percentile(percent) if histogram else None

            recent = [time("move_to_ack", 99, at) or 0 for at in range(step - SPARK_STEPS + 1, step + 1)]
            table.add_row(
                plain(group.name),
                f"{by_name(tally.counts, index)['connected']:,}/{group.clients:,}",
                f"{tally.counts[Key(index, 'acked', step)] / schedule.step_s:,.0f}",
                ms(time("move_to_ack", 50, step)),
                ms(time("move_to_ack", 99, step)),
                ms(time("move_to_viewer", 99, step)),
                "".join(SPARKS[round(value / max(recent) * 7)] if value else " " for value in recent),
            )
        return table
