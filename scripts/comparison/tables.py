"""Each server's figures over several runs, and the first server's as multiples of the others', in Markdown."""

from statistics import median

from comparison.measuring import Figures

COLUMNS = {
    "CPU a move, µs": ",.0f",
    "p50, ms": ".1f",
    "p99, ms": ".1f",
    "KiB a viewer": ".1f",
    "Delivered": ".4f",
    "Ticks a viewer": ".1f",
    "Client's load": ".0%",
}
"""The heading and format of each field of `Figures`."""
RATIOS = ["CPU", "p50", "p99", "Memory"]
"""The headings of the first fields, which are the costs."""


def report(runs: dict[str, list[Figures]]) -> str:
    summaries = {name: _summary(its_runs) for name, its_runs in runs.items()}
    figures = [[name, *map(format, summary, COLUMNS.values())] for name, summary in summaries.items()]
    tables = [_table(["Server", *COLUMNS], figures)]
    (first, ours), *others = summaries.items()
    if others:
        ratios = [[name, *map(_ratio, ours[: len(RATIOS)], theirs)] for name, theirs in others]
        tables.append(_table([f"{first} as a multiple of", *RATIOS], ratios))
    return "\n\n".join(tables)


def _summary(runs: list[Figures]) -> Figures:
    """Medians, but the worst `delivered`, because a median would hide one run that lost diffs."""
    medians = Figures(*map(median, zip(*runs, strict=True)))
    return medians._replace(delivered=min(run.delivered for run in runs))


def _ratio(ours: float, theirs: float) -> str:
    return f"{ours / theirs:.2f}" if theirs > 0 else "-"


def _table(headings: list[str], rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    lines = [headings, ["-" * width for width in widths], *rows]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
