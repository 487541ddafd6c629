"""A report as one HTML file."""

import json
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from html import escape
from importlib.resources import files
from math import log10

from kibitz_cli.load.plots import Points, bar_plot, line_plot, round_ticks
from kibitz_cli.load.tables import TIME_COLUMNS, facts, headline, ms, time_rows, verdicts
from kibitz_client.load.report import TIMES
from kibitz_protocol.views import Json

SHOWN_ROOMS = 10
CURVED = ("move_to_ack", "move_to_viewer", "poll_to_viewer")


def page(report: Json) -> str:
    verdict = "passed" if report["passed"] else "failed"
    started = datetime.fromtimestamp(report["started"], UTC).strftime("%Y-%m-%d %H:%M:%S UTC")
    about = f"{', '.join(report['scenario']['url'])} · {started} · {report['played_s']:g} s of play"
    checks = "".join(
        f'<li class="{"passed" if passed else "failed"}"><b>{escape(found)}</b>{escape(label)}'
        f"<em>{'ok' if passed else 'failed'}</em></li>"
        for passed, label, found in verdicts(report)
    )
    rooms = sorted(report["rooms"], key=lambda room: -room["longest_gap_ms"])[:SHOWN_ROOMS]
    gaps = [[room["id"], room["group"], ms(room["longest_gap_ms"])] for room in rooms]
    workers = [[str(n), f"{w['cpu']:.0%}", ms(w["lag_ms"]["p99"])] for n, w in enumerate(report["workers"], 1)]
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Kibitz load test: {verdict}</title>
<style>{files("kibitz_cli.load").joinpath("page.css").read_text("utf-8")}</style></head>
<body><main>
<h1>Kibitz load test <span class="{verdict}">{verdict}</span></h1>
<p>{escape(about)}<br>{escape(headline(report["total"]))}</p>
{"".join(f'<p class="notice">{escape(notice["text"])}</p>' for notice in report["notices"])}
<ul class="checks">{checks}</ul>
{"".join(f'<p class="failed">{escape(problem)}</p>' for problem in report["checks"]["problems"])}
{"".join(_group(name, figures) for name, figures in report["groups"].items())}
<h2>The longest gaps in play</h2>{_table(("room", "group", "ms"), gaps)}
<h2>The tester itself</h2>{_table(("worker", "CPU", "timer lag at p99, ms"), workers)}
<h2>Scenario</h2><details><summary>As run by Kibitz {escape(report["kibitz"])}</summary>
<pre>{escape(json.dumps(report["scenario"], indent=2, ensure_ascii=False))}</pre></details>
</main></body></html>
"""


def _table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head = "".join(f"<th>{column}</th>" for column in columns)
    body = "".join(f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in row)}</tr>" for row in rows)
    return f'<div class="scrolls"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'


def _group(name: str, figures: Json) -> str:
    timeline = figures["timeline"]
    seconds = {at: f"{at:g} s" for at in round_ticks(timeline[-1]["at_s"])}
    step_s = timeline[1]["at_s"] if len(timeline) > 1 else 1

    def over_time(metric: str) -> str:
        series = {key: [(p["at_s"], p[metric][key]) for p in timeline if metric in p] for key in ("p50", "p99", "max")}
        return line_plot(f"{TIMES[metric]}, ms", series, seconds)

    def curve(metric: str) -> Points:
        return [(_stretched(percent), value) for percent, value in figures["curves_ms"].get(metric, ())]

    percentiles = {_stretched(percent): f"p{percent:g}" for percent in (0, 50, 90, 99, 99.9, 99.99)}
    rates = {key: [(point["at_s"], point[key] / step_s) for point in timeline] for key in ("moves", "errors")}
    plots = [
        line_plot("Percentiles, ms", {TIMES[metric]: curve(metric) for metric in CURVED}, percentiles),
        *map(over_time, ("time_to_match", "move_to_ack", "move_to_viewer", "poll_to_viewer")),
        *map(over_time, ("connect", "reconnect", "tick_jitter")),
        line_plot("Moves and errors a second", rates, seconds),
        line_plot("Clients", {"connected": [(point["at_s"], point["connected"]) for point in timeline]}, seconds),
        bar_plot("Errors by code", figures["errors"]),
    ]
    lines = "<br>".join(f"{label}: {escape(text)}" for label, text in facts(figures))
    return (
        f"<h2>{escape(name)}</h2><p>{escape(headline(figures))}<br>{lines}</p>"
        f'{_table(TIME_COLUMNS, time_rows(figures))}<div class="plots">{"".join(plots)}</div>'
    )


def _stretched(percent: float) -> float:
    """Gives each further nine the same width, since the tail is what matters."""
    return -log10(1 - percent / 100)
